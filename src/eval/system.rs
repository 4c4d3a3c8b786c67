//! What a model or another tool made of the gold text.

use std::sync::Arc;

use rayon::prelude::*;

use super::Error;
use super::align::Change;
use super::gold::Gold;
use super::passage::Passage;
use super::punctuation::Punctuation;
use super::tally::Rules;
use crate::model::Model;
use crate::punctuator::{Punctuator, Reading};
use crate::text::{Mark, Stop};

/// About how many characters each core scores before the scores are reduced to answers.
const ROUND: usize = 90_000;

/// One punctuation of every passage of a [`Gold`] text.
pub struct System {
    pub name: String,
    pub(super) answers: Vec<Answer>,
}

/// One punctuation of one passage.
#[derive(Default)]
pub(super) struct Answer {
    pub punctuation: Punctuation,
    pub changes: Vec<Change>,
    /// From a model: the confidence of each scored mark, and whether it is right.
    pub inserted: Vec<(f32, bool)>,
    /// From a model: after each character, the probability of what the gold text has there.
    pub gold_probabilities: Vec<f32>,
}

impl System {
    /// Has `model` punctuate the gold text's bare characters, on all cores.
    /// `advance` is told the number of characters in each round that is done.
    pub fn from_model(
        name: &str,
        model: Arc<dyn Model>,
        gold: &Gold,
        mut advance: impl FnMut(usize),
    ) -> Result<Self, Error> {
        let punctuator = Punctuator::new(model);
        let mut filled = 0;
        let is_full = |passage: &Passage| {
            filled += passage.chars.len();
            let is_full = filled >= ROUND * rayon::current_num_threads();
            filled = if is_full { 0 } else { filled };
            is_full
        };
        let mut answers = Vec::new();
        for round in gold.passages.split_inclusive(is_full) {
            let pieces: Vec<_> = round.iter().flat_map(|passage| &passage.pieces).collect();
            let mut readings = punctuator.read(&pieces)?.into_iter();
            let own = |passage: &Passage| readings.by_ref().take(passage.pieces.len()).collect();
            let readings: Vec<Vec<_>> = round.iter().map(own).collect();
            let pairs = round.par_iter().zip(readings);
            answers.par_extend(pairs.map(|(passage, own)| Answer::of_model(passage, &own, gold.rules)));
            advance(round.iter().map(|passage| passage.chars.len()).sum());
        }
        Ok(Self { name: name.into(), answers })
    }
}

impl Answer {
    fn of_model(passage: &Passage, readings: &[Reading], rules: Rules) -> Self {
        let pieces = || passage.pieces.iter().zip(readings);
        let marks: Vec<_> =
            pieces().flat_map(|(piece, reading)| &reading.marks[piece.body()]).copied().collect();
        let scores = pieces().flat_map(|(piece, reading)| &reading.scores[piece.body()]);
        let gold = &passage.punctuation.gaps;
        let mut answer = Self { punctuation: Punctuation::of(&marks), ..Self::default() };
        for (i, (marks, scores)) in marks.iter().zip(scores).enumerate() {
            // Stops that the rules read alike pool their probability.
            let probability = |stop: Option<Stop>| -> f32 {
                let alike = |&class: &usize| rules.read(Stop::from_class(class)) == rules.read(stop);
                (0..Stop::CLASSES).filter(alike).map(|class| scores.stop[class]).sum()
            };
            answer.gold_probabilities.push(probability(gold[i + 1].stop));
            for mark in marks.before().chain(marks.after()) {
                let gap = &gold[if mark.opens() { i } else { i + 1 }];
                answer.inserted.push(match mark {
                    Mark::Stop(_) if !rules.counts(i + 1, passage.chars.len()) => continue,
                    Mark::Stop(_) => {
                        (probability(marks.stop), rules.read(gap.stop) == rules.read(marks.stop))
                    }
                    _ => (scores.confidence(mark), gap.has(mark)),
                });
            }
        }
        answer
    }
}
