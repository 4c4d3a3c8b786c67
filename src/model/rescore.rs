//! A tagger and a language model together.

use std::sync::Arc;

use super::lm::{Beam, Choices, FORBIDDEN, LanguageModel};
use super::{Error, Info, Model, Scores};
use crate::text::{Stop, Text};

const BEAM: Beam = Beam { width: 8, margin: 6.0, lag: 6, sums: true, weight: 0.5 };
/// A gap is searched when the tagger's log-odds of a pause are within this of 0 (8% to 92%).
const UNSURE: f32 = 2.5;
/// Bounds the log-odds of a gap at which the beam kept only one choice.
const CERTAIN: f32 = 7.0;

/// What the two models say about one unsure gap.
pub(crate) struct Doubt {
    pub gap: usize,
    /// What each of the [`Weights`](super::lm::Weights) multiplies.
    pub features: [f32; 3],
}

/// Adjusts a tagger's probability of a pause where it is unsure. The kinds of stop and the paired
/// marks stay the tagger's, and the usual decoder chooses among them.
pub struct Rescorer {
    tagger: Arc<dyn Model>,
    language_model: LanguageModel,
    info: Info,
}

impl Rescorer {
    pub fn new(tagger: Arc<dyn Model>, language_model: LanguageModel) -> Self {
        let mut info = tagger.info().clone();
        info.architecture += &format!("; rescored by {}", language_model.info().architecture);
        info.parameters += language_model.info().parameters;
        Self { tagger, language_model, info }
    }
}

impl Model for Rescorer {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let mut scores = self.tagger.score(texts)?;
        let weights = self.language_model.fitted.rescoring;
        let by_text = doubts(&self.language_model, texts, &scores)?.into_iter().enumerate();
        for (text, doubt) in
            by_text.flat_map(|(text, doubts)| doubts.into_iter().map(move |doubt| (text, doubt)))
        {
            let Doubt { gap, features: [tagger, evidence, _] } = doubt;
            let pause = sigmoid(weights.tagger * tagger + weights.language_model * evidence + weights.bias);
            let scores = &mut scores[text][gap];
            let scale = pause / scores.pause();
            scores.stop = scores.stop.map(|p| p * scale);
            scores.stop[0] = 1.0 - pause;
        }
        Ok(scores)
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

/// Searches the gaps at which a tagger's `scores` are unsure, with the others held at its choice.
pub(crate) fn doubts(
    model: &LanguageModel,
    texts: &[&Text],
    scores: &[Vec<Scores>],
) -> Result<Vec<Vec<Doubt>>, Error> {
    let choices = |scores: &Scores| {
        let likeliest = scores.runner_up(None).0.unwrap_or(Stop::Period);
        let odds = log_odds(scores.pause());
        let mut choices: Choices = [FORBIDDEN; Stop::CLASSES];
        if odds < UNSURE {
            choices[0] = 0.0;
        }
        if odds > -UNSURE {
            choices[model.config.stops.merge(likeliest) as usize] = odds;
        }
        choices
    };
    let lattice = |(text, scores): (&&Text, &Vec<Scores>)| model.lattice(text, |gap| choices(&scores[gap]));
    let lattices: Vec<_> = texts.iter().zip(scores).map(lattice).collect();
    let outcomes = BEAM.search(&model.network, &lattices)?;
    let by_text = outcomes.iter().zip(&lattices).zip(scores).map(|((outcome, lattice), scores)| {
        let is_open =
            |&gap: &usize| lattice.choices[gap].iter().filter(|&&prior| prior != FORBIDDEN).count() > 1;
        let doubt = |gap: usize| {
            let tagger = log_odds(scores[gap].pause());
            Doubt { gap, features: [tagger, log_odds(1.0 - outcome[gap][0]) - tagger, 1.0] }
        };
        (0..scores.len()).filter(is_open).map(doubt).collect()
    });
    Ok(by_text.collect())
}

fn log_odds(p: f32) -> f32 {
    let p = p.clamp(sigmoid(-CERTAIN), sigmoid(CERTAIN));
    (p / (1.0 - p)).ln()
}

pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
