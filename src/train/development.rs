//! The development split: scoring a model on it, and fitting the decoder's thresholds to it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::decode::{MarkSet, decode};
use crate::eval::{Rules, Tally};
use crate::model::{self, Model, Scores, Thresholds};
use crate::text::{Gap, Marks, Stop, Text};
use crate::train::corpus::{Corpus, Genre, Habits, Split, Unit};

/// A score on fewer characters than this is mostly luck.
pub const ENOUGH_TO_SCORE: usize = 1_000;
/// The most characters that anything is fitted on.
pub const MOST_TO_FIT: usize = 1_000_000;
/// Passages given to a model at once.
const BATCH: usize = 96;
/// Gains smaller than this many points on 10,000 gaps are taken for noise.
const NOISE: f64 = 0.1;

/// A held-out passage.
pub struct Example {
    /// Without its marks.
    pub text: Text,
    pub gold: Vec<Marks>,
    pub habits: Habits,
    pub genre: Genre,
}

impl Example {
    /// The marks that `scores` lead to, with the editor's stop wherever that may stand for ours.
    fn predict(&self, scores: &[Scores], thresholds: &Thresholds, set: MarkSet) -> Vec<Marks> {
        let mut predicted = decode(&self.text, scores, thresholds, set);
        for (predicted, gold) in predicted.iter_mut().zip(&self.gold) {
            if gold.stop.zip(predicted.stop).is_some_and(|(written, ours)| self.habits.allows(written, ours))
            {
                predicted.stop = gold.stop;
            }
        }
        predicted
    }
}

pub struct Development {
    pub passages: Vec<Example>,
    rules: Rules,
}

impl Development {
    /// An even sample of `split`, of about `characters` at most.
    pub fn sample(corpus: &Corpus, split: Split, unit: Unit, characters: usize) -> Self {
        let entries = || corpus.passages.iter().filter(|entry| entry.split == split);
        let stride = entries().map(|entry| entry.range.len()).sum::<usize>().div_ceil(characters);
        let passages = entries().step_by(stride.max(1)).map(|entry| {
            let (chars, len) = (corpus.chars[entry.range.clone()].to_vec(), entry.range.len());
            let gold = corpus.marks[entry.range.clone()].to_vec();
            // A single line of a poem need not end a sentence.
            let fragment = unit == Unit::Line;
            let text = Text {
                chars,
                marks: vec![Marks::default(); len],
                gaps: vec![Gap::Free; len],
                context: (0, 0),
                fragment,
            };
            Example { text, gold, habits: entry.habits, genre: corpus.books[entry.book].genre }
        });
        Self { passages: passages.collect(), rules: Rules { count_end: unit == Unit::Line, verse: false } }
    }

    /// Runs `score` over the passages in batches, on all cores.
    pub fn map<T: Send>(
        &self,
        score: impl Fn(&[&Text]) -> Result<Vec<T>, model::Error> + Sync,
    ) -> Result<Vec<T>, model::Error> {
        let batches = self
            .passages
            .par_chunks(BATCH)
            .map(|batch| score(&batch.iter().map(|passage| &passage.text).collect::<Vec<_>>()));
        Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// The break F1 of `model`, unless there are no passages.
    pub fn break_f1(&self, model: &dyn Model) -> Result<Option<f64>, model::Error> {
        let tally = self.tally(
            &self.map(|texts| model.score(texts))?,
            &model.info().thresholds,
            MarkSet::Stops,
            None,
        );
        Ok((!self.passages.is_empty()).then(|| tally.break_f1()))
    }

    /// For each gap, 0 if `model` writes the right stop, 1 for the wrong kind, and 2 if it is wrong to pause or not to.
    pub fn mistakes(&self, model: &dyn Model) -> Result<Vec<u8>, model::Error> {
        let scores = self.map(|texts| model.score(texts))?;
        let mistakes = self.passages.iter().zip(&scores).flat_map(|(passage, scores)| {
            let predicted = passage.predict(scores, &model.info().thresholds, MarkSet::Stops);
            predicted.into_iter().zip(&passage.gold).map(|(ours, gold)| {
                u8::from(ours.stop != gold.stop) + u8::from(ours.stop.is_some() != gold.stop.is_some())
            })
        });
        Ok(mistakes.collect())
    }

    /// The number of characters, of one genre or of all.
    pub fn size(&self, genre: Option<Genre>) -> usize {
        let passages =
            self.passages.iter().filter(|passage| genre.is_none_or(|genre| passage.genre == genre));
        passages.map(|passage| passage.text.len()).sum()
    }

    pub fn is_enough_to_score(&self) -> bool {
        self.size(None) >= ENOUGH_TO_SCORE
    }

    /// A mark that the passage's editor never used is not counted as a mistake.
    pub fn tally(
        &self,
        scores: &[Vec<Scores>],
        thresholds: &Thresholds,
        set: MarkSet,
        genre: Option<Genre>,
    ) -> Tally {
        let passages = self
            .passages
            .par_iter()
            .zip(scores)
            .filter(|(passage, _)| genre.is_none_or(|genre| passage.genre == genre));
        let tallies = passages.fold(Tally::default, |mut tally, (passage, scores)| {
            let predicted = passage.predict(scores, thresholds, set);
            let mut own = Tally::default();
            own.add(&passage.gold, &predicted, self.rules);
            own.quotes = if passage.habits.quotes { own.quotes } else { Default::default() };
            own.titles = if passage.habits.titles { own.titles } else { Default::default() };
            tally.merge(&own);
            tally
        });
        tallies.reduce(Tally::default, |mut all, part| {
            all.merge(&part);
            all
        })
    }

    /// The gain in F1 that is too small to believe.
    pub fn noise(&self) -> f64 {
        NOISE * (10_000.0 / self.size(None).max(1) as f64).sqrt()
    }

    /// Tries each threshold in turn, starting from `best`.
    pub fn fit(&self, scores: &[Vec<Scores>], mut best: Thresholds) -> Thresholds {
        let noise = self.noise();
        let mut tune =
            |set, values: &[f32], knob: &dyn Fn(&mut Thresholds) -> &mut f32, merit: fn(&Tally) -> f64| {
                let mut to_beat = merit(&self.tally(scores, &best, set, None)) + noise;
                for &value in values {
                    let mut tried = best.clone();
                    *knob(&mut tried) = value;
                    let reached = merit(&self.tally(scores, &tried, set, None));
                    if reached > to_beat {
                        (best, to_beat) = (tried, reached);
                    }
                }
            };
        tune(MarkSet::Stops, &[0.36, 0.39, 0.42, 0.45, 0.48, 0.53], &|all| &mut all.pause, |tally| {
            tally.break_f1() + tally.mark_f1()
        });
        for stop in 1..Stop::ALL.len() {
            // Mark F1 weighs most, so that rare stops gain only where they cost little.
            let merit = |tally: &Tally| tally.mark_f1() + 0.3 * tally.macro7();
            tune(
                MarkSet::Stops,
                &[0.85, 1.15, 1.35, 1.6, 2.0, 2.5],
                &|all| &mut all.stop_weights[stop],
                merit,
            );
        }
        let bonuses = [-0.3, 0.3, 0.6, 0.9, 1.3];
        tune(MarkSet::Full, &bonuses, &|all| &mut all.quote_bonus, Tally::quote_f1);
        tune(MarkSet::Full, &bonuses, &|all| &mut all.title_bonus, Tally::title_f1);
        best
    }

    /// The scores that a checkpoint records, for each genre that has enough text.
    pub fn report(&self, scores: &[Vec<Scores>], thresholds: &Thresholds) -> BTreeMap<String, f64> {
        let mut report = BTreeMap::new();
        for genre in Genre::ALL.into_iter().filter(|&genre| self.size(Some(genre)) >= ENOUGH_TO_SCORE) {
            let tally = self.tally(scores, thresholds, MarkSet::Full, Some(genre));
            let mut named = vec![("break", tally.break_f1()), ("mark", tally.mark_f1())];
            if genre == Genre::Prose {
                named.extend([
                    ("macro7", tally.macro7()),
                    ("quote", tally.quote_f1()),
                    ("title", tally.title_f1()),
                ]);
            }
            report.extend(
                named
                    .into_iter()
                    .map(|(name, score)| (format!("{genre:?} {name}").to_lowercase(), rounded(score))),
            );
        }
        report
    }
}

pub fn rounded(score: f64) -> f64 {
    (100.0 * score).round() / 100.0
}
