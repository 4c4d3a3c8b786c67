//! Fitting λ and the rescoring weights on the development split.

use std::collections::BTreeMap;

use crate::decode::MarkSet;
use crate::eval::svg;
use crate::model::lm::{LanguageModel, Weights};
use crate::model::rescore::{self, sigmoid};
use crate::model::{Model, Thresholds};
use crate::train::development::{Development, rounded};
use crate::train::folder::SWEEP;
use crate::train::{Error, Folder};

const LENGTH_BONUSES: [f32; 8] = [0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0];
const MEASURES: [&str; 3] = ["precision", "recall", "f1"];
/// Draws the rescoring weights towards leaving the tagger alone, as strongly as some dozens of gaps would.
const PRIOR: f64 = 10.0;
const ROUNDS: usize = 60;

/// Gives `model` the λ with the best break F1, writes the sweep to `folder`, and returns the scores there.
pub fn length_bonus(
    model: &mut LanguageModel,
    development: &Development,
    folder: &Folder,
) -> Result<BTreeMap<String, f64>, Error> {
    model.fitted.sums_paths = true;
    if development.passages.is_empty() {
        return Ok(BTreeMap::new());
    }
    let (mut sweep, mut best, thresholds) = (Vec::new(), (-1.0, 0.0), Thresholds::default());
    for bonus in LENGTH_BONUSES {
        model.fitted.length_bonus = bonus;
        let scores = development.map(|texts| model.score(texts))?;
        let breaks = development.tally(&scores, &thresholds, MarkSet::Stops, None).two_classes().micro();
        sweep.push((f64::from(bonus), [breaks.precision(), breaks.recall(), breaks.f1()].map(rounded)));
        if breaks.f1() > best.0 {
            best = (breaks.f1(), bonus);
        }
    }
    let rows =
        sweep.iter().map(|(bonus, [precision, recall, f1])| format!("{bonus},{precision},{recall},{f1}\n"));
    folder
        .write(SWEEP[0], format!("lambda,{}\n{}", MEASURES.join(","), String::from_iter(rows)).as_bytes())?;
    let series =
        [0, 1, 2].map(|i| (MEASURES[i], sweep.iter().map(|(bonus, row)| (*bonus, row[i])).collect()));
    folder
        .write(SWEEP[1], svg::line_chart("Breaks on the development split", "λ", "%", &series).as_bytes())?;

    model.fitted.length_bonus = best.1;
    Ok(development.is_enough_to_score().then(|| ("break".into(), rounded(best.0))).into_iter().collect())
}

/// A logistic regression over the gaps at which `tagger` is unsure.
pub fn rescoring(
    model: &LanguageModel,
    tagger: &dyn Model,
    development: &Development,
) -> Result<Weights, Error> {
    let doubts = development.map(|texts| rescore::doubts(model, texts, &tagger.score(texts)?))?;
    let samples = development.passages.iter().zip(&doubts).flat_map(|(passage, doubts)| {
        doubts.iter().map(|doubt| (doubt.features, f32::from(passage.gold[doubt.gap].stop.is_some())))
    });
    let samples: Vec<_> = samples.collect();
    let Weights { tagger, language_model, bias } = Weights::default();
    let neutral = [tagger, language_model, bias];
    let mut weights = neutral;
    // One weight at a time, with the bound 1/4 on the curvature, so that no step overshoots.
    for index in (0..ROUNDS).flat_map(|_| 0..neutral.len()) {
        let (mut slope, mut curvature) = (PRIOR * f64::from(weights[index] - neutral[index]), PRIOR);
        for (features, is_pause) in &samples {
            let pause = sigmoid(features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum());
            slope += f64::from((pause - is_pause) * features[index]);
            curvature += f64::from(features[index].powi(2) / 4.0);
        }
        weights[index] -= (slope / curvature) as f32;
    }
    let [tagger, language_model, bias] = weights;
    Ok(Weights { tagger, language_model, bias })
}
