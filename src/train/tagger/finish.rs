//! After the last step: what is fitted on the development split, and the scores that a model records.

use std::collections::BTreeMap;

use bytes::Bytes;
use candle_core::Device;
use rayon::prelude::*;

use super::calibration::Calibration;
use super::loss::Target;
use super::{Tagging, reopen, rhyming};
use crate::decode::MarkSet;
use crate::kernel::{Lanes, Rows};
use crate::model::tagger::Tagger;
use crate::model::tagger::network::{Network, OUTPUT_LAYER};
use crate::model::tagger::outputs::{self, LOGITS};
use crate::model::{Model, Scores, TrainingRecord};
use crate::text::Marks;
use crate::train::corpus::Split;
use crate::train::development::{Development, MOST_TO_FIT, rounded};
use crate::train::graph::{Graph, Kernels};
use crate::train::{Error, Leaves, Parameters};

/// On fewer characters, what a fine-tuned model inherits is better than anything fitted anew.
const ENOUGH_TO_REFIT: usize = 10_000;
const SHRINKING_FACTOR: f32 = 0.75;
const SHRINKING_STEPS: usize = 5;

impl Tagging<'_> {
    pub(super) fn fit_and_export(
        &self,
        mut parameters: Parameters,
        record: TrainingRecord,
    ) -> Result<Bytes, Error> {
        let development = self.sample(Split::Development, MOST_TO_FIT);
        let mut info = self.inherited.clone();
        let (tagger, scores) = if self.job.from.is_some() && development.size(None) < ENOUGH_TO_REFIT {
            let tagger = self.snapshot(&parameters)?;
            let scores = development.map(|texts| tagger.score(texts))?;
            (tagger, scores)
        } else {
            self.shrink_pairs(&mut parameters, &development)?;
            let (tagger, scores) = self.calibrate(&mut parameters, &development)?;
            info.thresholds = development.fit(&scores, info.thresholds);
            (tagger, scores)
        };
        info.scores = development.report(&scores, &info.thresholds);
        info.training.push(record);

        if self.job.config.train.score_f32 {
            let exact = refined(&tagger, &development, self.in_f32(&tagger, &parameters, &development)?);
            let report = development.report(&exact, &info.thresholds).into_iter();
            info.scores.extend(report.map(|(name, score)| (format!("unrounded {name}"), score)));
        }
        let rhyme_weights = tagger.rhymes.map(|rhymes| rhymes.weights).unwrap_or_default();
        let test = self.sample(Split::Test, MOST_TO_FIT);
        if test.is_enough_to_score() {
            let saved = reopen(self.export(&parameters, info.clone(), &rhyme_weights))?;
            info.scores.extend(test_scores(&saved, &test)?);
        }
        Ok(self.export(&parameters, info, &rhyme_weights))
    }

    /// Calibrates the output layer. Returns the tagger with its rhymes weighed, and its scores.
    fn calibrate(
        &self,
        parameters: &mut Parameters,
        development: &Development,
    ) -> Result<(Tagger, Vec<Vec<Scores>>), Error> {
        let mut tagger = self.snapshot(parameters)?;
        let logits = development
            .map(|texts| tagger.run(texts, |row| <[f32; LOGITS]>::try_from(row).expect("a row of logits")))?;
        let samples = development.passages.iter().zip(&logits).flat_map(|(passage, logits)| {
            let targets = passage
                .gold
                .iter()
                .map(|&gold| Target::new(gold, Marks::default(), &passage.habits, self.taught_stops));
            logits.iter().copied().zip(targets)
        });
        let calibration = Calibration::fit(&samples.collect::<Vec<_>>());
        let output = parameters.layers.iter_mut().filter(|layer| layer.name == OUTPUT_LAYER);
        output.for_each(|layer| calibration.fold_into(layer));

        let calibrated = |rows: &Vec<[f32; LOGITS]>| {
            rows.iter().map(|row| outputs::scores(&calibration.apply(row))).collect()
        };
        let scores: Vec<Vec<_>> = logits.par_iter().map(calibrated).collect();
        rhyming::fit(&mut tagger, development, &scores);
        let scores = refined(&tagger, development, scores);
        Ok((tagger, scores))
    }

    /// Pair embeddings learn the training text by heart, so the network trusts them more than they
    /// deserve on new text. This scales them down as far as the development split gains by it.
    fn shrink_pairs(&self, parameters: &mut Parameters, development: &Development) -> Result<(), Error> {
        if parameters.tables[1].1.values.is_empty() {
            return Ok(());
        }
        let merit = |parameters: &Parameters| -> Result<f64, Error> {
            let tagger = self.snapshot(parameters)?;
            let scores = development.map(|texts| tagger.score(texts))?;
            let tally = development.tally(&scores, &tagger.info().thresholds, MarkSet::Stops, None);
            Ok(tally.break_f1() + tally.mark_f1())
        };
        let (mut best, mut kept) = (merit(parameters)?, parameters.tables[1].1.clone());
        for _ in 0..SHRINKING_STEPS {
            parameters.shrink_pairs(SHRINKING_FACTOR);
            let reached = merit(parameters)?;
            if reached > best + development.noise() {
                (best, kept) = (reached, parameters.tables[1].1.clone());
            } else if reached < best - development.noise() {
                break;
            }
        }
        parameters.tables[1].1 = kept;
        Ok(())
    }

    /// The network's scores with nothing rounded: neither weights, embeddings nor activations.
    fn in_f32(
        &self,
        tagger: &Tagger,
        parameters: &Parameters,
        development: &Development,
    ) -> Result<Vec<Vec<Scores>>, Error> {
        let leaves = Leaves::on_host(parameters)?;
        let network = Network::new(&self.config, |name, shape| leaves.weights(name, shape))?;
        let forward = |lanes: &Lanes, _: &[u16], rows: Rows| {
            let graph = Graph::new(lanes.clone(), Kernels::F32, 0.0, 0);
            Rows::from_tensor(&network.forward(&graph, rows.into_tensor(&Device::Cpu)?)?)
        };
        let (characters, pairs) = (Some(&parameters.tables[0].1), &parameters.tables[1].1);
        Ok(development
            .map(|texts| Ok(tagger.run_with(characters, pairs, forward, texts, outputs::scores)?))?)
    }
}

fn test_scores(tagger: &Tagger, test: &Development) -> Result<BTreeMap<String, f64>, Error> {
    let tally =
        test.tally(&test.map(|texts| tagger.score(texts))?, &tagger.info().thresholds, MarkSet::Stops, None);
    let named = [
        ("break", tally.break_f1()),
        ("mark", tally.mark_f1()),
        ("macro4", tally.macro4()),
        ("weighted4", tally.weighted4()),
    ];
    Ok(named.map(|(name, score)| (format!("test split {name}"), rounded(score))).into())
}

fn refined(tagger: &Tagger, development: &Development, mut scores: Vec<Vec<Scores>>) -> Vec<Vec<Scores>> {
    let passages = scores.par_iter_mut().zip(&development.passages);
    passages.for_each(|(scores, passage)| tagger.refine(&passage.text, scores));
    scores
}
