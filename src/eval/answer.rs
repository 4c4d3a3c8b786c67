//! One punctuation of one gold passage.

use std::ops::Range;

use super::punctuation::Punctuation;
use super::tally::Rules;
use super::transcript::Transcript;
use crate::punctuator::Reading;
use crate::text::{Mark, Stop};

/// Gold characters, and what a tool wrote in their place. Either may be empty.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub gold: Range<usize>,
    pub written: String,
}

#[derive(Default)]
pub(super) struct Answer {
    pub punctuation: Punctuation,
    pub changes: Vec<Change>,
    /// From a model: the confidence of each scored mark, and whether it is right.
    pub inserted: Vec<(f32, bool)>,
    /// From a model: after each character, the probability of what the gold text has there.
    pub gold_probabilities: Vec<f32>,
}

impl Answer {
    pub fn of_model(passage: &Transcript, reading: &Reading, rules: Rules) -> Self {
        let gold = &passage.punctuation.gaps;
        let mut answer = Self { punctuation: Punctuation::of(&reading.marks), ..Self::default() };
        for (i, (marks, scores)) in reading.marks.iter().zip(&reading.scores).enumerate() {
            // Stops that the rules read alike pool their probability.
            let probability = |stop: Option<Stop>| -> f32 {
                let alike = |&class: &usize| rules.read(Stop::from_class(class)) == rules.read(stop);
                (0..Stop::CLASSES).filter(alike).map(|class| scores.stop[class]).sum()
            };
            answer.gold_probabilities.push(probability(gold[i + 1].stop));
            for mark in marks.before().chain(marks.after()) {
                let gap = &gold[if mark.opens() { i } else { i + 1 }];
                answer.inserted.push(match mark {
                    Mark::Stop(_) if !rules.counts(i + 1, passage.text.len()) => continue,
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
