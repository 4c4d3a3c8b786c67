use std::sync::Arc;

use judou::Punctuator;
use judou::decode::MarkSet;
use judou::model::{Error, Info, Model, Scores};
use judou::text::{Gap, Marks, QuoteStyle, Stop, Text};
use proptest::prelude::*;

use crate::support::seeded;

/// Gives the same scores to any text.
struct Fixed(Vec<Scores>, Info);

impl Model for Fixed {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        Ok(vec![self.0.clone(); texts.len()])
    }

    fn info(&self) -> &Info {
        &self.1
    }
}

fn rendered(punctuator: &Punctuator, text: &Text) -> String {
    text.render(&punctuator.read(&[text]).unwrap()[0].marks, QuoteStyle::Corner)
}

fn decoded(text: &Text, scores: &[Scores], set: MarkSet) -> String {
    rendered(&Punctuator::new(Arc::new(Fixed(scores.into(), Info::default()))).with_marks(set), text)
}

/// The scores of a model that is 90% sure of the marks in `line`.
fn sure_of(line: &str) -> Vec<Scores> {
    let likely = |yes: bool| if yes { 0.9 } else { 0.01 };
    let scores = |&marks: &Marks| Scores {
        stop: std::array::from_fn(|class| likely(class == Stop::class(marks.stop))),
        closing: judou::model::Closing::ALL
            .map(|closing| likely(closing == judou::model::Closing::of(marks))),
        open_quote: likely(marks.open_quotes > 0),
        open_title: likely(marks.open_title),
        close_title: likely(marks.close_title),
    };
    Text::parse(line).marks.iter().map(scores).collect()
}

fn is_balanced(line: &str) -> bool {
    let mut open = Vec::new();
    let closes_right = |c| match c {
        '「' | '『' | '《' => {
            open.push(c);
            true
        }
        '」' => open.pop() == Some('「'),
        '』' => open.pop() == Some('『'),
        '》' => open.pop() == Some('《'),
        _ => true,
    };
    line.chars().all(closes_right) && open.is_empty()
}

#[test]
fn nested_quotes_and_titles_stand_in_order_beside_stops() {
    let line = "子曰：「《詩》三百，一言以蔽之，曰：『思無邪。』」所謂「無邪」，正也。";
    let (text, scores) = (Text::parse(line).bare(), sure_of(line));
    assert_eq!(decoded(&text, &scores, MarkSet::Full), line);
    assert_eq!(
        decoded(&text, &scores, MarkSet::Stops),
        "子曰：詩三百，一言以蔽之，曰：思無邪。所謂無邪，正也。"
    );
    assert_eq!(
        decoded(&text, &scores, MarkSet::Breaks),
        "子曰。詩三百。一言以蔽之。曰。思無邪。所謂無邪。正也。"
    );
}

#[test]
fn a_quote_that_the_user_left_open_stays_open() {
    let scores = sure_of("客曰：「善哉。」遂去。");
    assert_eq!(decoded(&Text::parse("客曰「善哉遂去"), &scores, MarkSet::Full), "客曰：「善哉。遂去。");
}

#[test]
fn settled_gaps_gain_nothing_and_pauses_gain_a_stop() {
    let mut text = Text::parse("雨止風來客登舟");
    (text.gaps[1], text.gaps[3]) = (Gap::Settled, Gap::Pause);
    assert_eq!(decoded(&text, &sure_of("雨止，風來客登舟。"), MarkSet::Full), "雨止風來，客登舟。");
}

#[test]
fn a_model_writes_no_mark_that_it_was_not_taught() {
    let line = "客曰：「《易》可學乎？」";
    let taught = |marks: &str| {
        let info = Info { marks: marks.into(), ..Info::default() };
        rendered(&Punctuator::new(Arc::new(Fixed(sure_of(line), info))), &Text::parse(line).bare())
    };
    assert_eq!(taught("，。"), "客曰，易可學乎。");
    assert_eq!(taught("，。：？《》"), "客曰：《易》可學乎？");
}

fn any_scores() -> impl Strategy<Value = Scores> {
    fn shares<const N: usize>(weights: [f32; N]) -> [f32; N] {
        weights.map(|weight| weight.powi(4) / weights.iter().map(|weight| weight.powi(4)).sum::<f32>())
    }
    let unit = || 0.01f32..0.99;
    let parts = (prop::array::uniform8(unit()), prop::array::uniform4(unit()), prop::array::uniform3(unit()));
    parts.prop_map(|(stop, closing, [open_quote, open_title, close_title])| Scores {
        stop: shares(stop),
        closing: shares(closing),
        open_quote,
        open_title,
        close_title,
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_scores_give_balanced_pairs_and_keep_the_users_marks(
        line in prop::sample::select(vec!["之之之之之之之之之之之之", "之之「之之之。之之」之之之之之", "之《之之》之之，之「之『之之』之」之之"]),
        scores in prop::collection::vec(any_scores(), 12),
    ) {
        let text = Text::parse(line);
        let result = decoded(&text, &scores, MarkSet::Full);
        prop_assert!(is_balanced(&result), "{result}");
        let mut rest = result.chars();
        prop_assert!(line.chars().all(|c| rest.any(|found| found == c)), "{result}");
        prop_assert!(Text::parse(&result).marks[11].stop.is_some_and(Stop::ends_sentence));
    }
}
