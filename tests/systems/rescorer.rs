//! A tagger and a language model together.

use std::sync::Arc;

use judou::model::rescore::{Rescorer, Weights};
use judou::model::{Error, Info, Model, Scores};
use judou::text::{Stop, Text};

use crate::language_model::{self, RUN};
use crate::{assert_refused, judou, stdout};

/// A tagger with a set probability of a colon at each gap.
struct Fixed(Vec<f32>, Info);

impl Model for Fixed {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let scores = |&p: &f32| Scores {
            open_quote: 0.3,
            ..Scores::of_stops([1.0 - p, 0.0, 0.0, 0.0, 0.0, p, 0.0, 0.0])
        };
        Ok(vec![self.0.iter().map(scores).collect(); texts.len()])
    }

    fn info(&self) -> &Info {
        &self.1
    }
}

#[test]
fn only_unsure_gaps_move_and_by_the_language_models_evidence() {
    let tagger = Arc::new(Fixed(vec![0.01, 0.4, 0.01, 0.01, 0.99], Info::default()));
    let mut model = language_model::open();
    model.fitted.rescoring = Weights { tagger: 1.0, language_model: 1.0, bias: 0.0 };
    let likelihood = |line| model.log_probability(&Text::parse(line)).unwrap();
    let evidence = likelihood("子曰。不患人。") - likelihood("子曰不患人。");
    let (text, rescorer) = (Text::parse("子曰不患人"), Rescorer::new(tagger.clone(), model));

    let (before, after) =
        (tagger.score(&[&text]).unwrap().remove(0), rescorer.score(&[&text]).unwrap().remove(0));
    assert!([0, 2, 3, 4].iter().all(|&gap| before[gap] == after[gap]));
    // The search gives the language model half the tagger's weight.
    let odds = 0.4 / 0.6 * (evidence / 2.0).exp();
    assert!(
        evidence > 0.5 && (after[1].pause() - odds / (1.0 + odds)).abs() < 5e-3,
        "{evidence} {:?}",
        after[1]
    );
    assert!((after[1].stop[Stop::Colon as usize] - after[1].pause()).abs() < 1e-6);
    assert_eq!(after[1].open_quote, 0.3);

    let marked = Text::parse("子曰，不患人");
    assert_eq!(rescorer.score(&[&marked]).unwrap()[0], before);
}

#[test]
fn tagging_with_a_language_model_keeps_the_marks_and_balances_the_pairs() {
    let text = "孟子见梁惠王王曰叟不远千、里而来亦将有以利吾国乎孟子对曰王何必曰利亦有仁义而已矣";
    let tagged = stdout(judou().args(["tag", "--text", text, "--lm"]).arg(&*RUN));
    assert_eq!(Text::parse(tagged.trim()).chars, Text::parse(text).chars);
    assert!(tagged.contains("千、里") && tagged.chars().count() > text.chars().count() + 3, "{tagged}");
    assert_eq!(tagged.matches(['“', '‘', '《']).count(), tagged.matches(['”', '’', '》']).count());
}

#[test]
fn a_tagger_is_no_language_model() {
    assert_refused(judou().args(["tag", "--text", "学而", "--lm", "builtin"]), "not a language model");
}
