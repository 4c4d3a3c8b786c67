//! The loss at one character, given what its editor's marks can be trusted to mean.

use std::ops::Range;

use crate::model::Closing;
use crate::model::tagger::outputs::{self, CLOSING, LOGITS, STOP, YES_OR_NO};
use crate::text::{Marks, Stop};
use crate::train::corpus::Habits;

/// The right answers at one character; `None` where nothing is known or the answer was shown.
#[derive(Clone, Copy)]
pub struct Target {
    /// One bit for each class that is right.
    pub stop: Option<u8>,
    closing: Option<u8>,
    yes_or_no: [Option<bool>; 3],
}

impl Target {
    /// `taught` has a bit for each class that the model may write. Were another allowed as a reading,
    /// the model could put all its probability on a mark that never appears.
    pub fn new(gold: Marks, shown: Marks, habits: &Habits, taught: u8) -> Self {
        let class = Stop::class(gold.stop);
        Self {
            stop: shown.stop.is_none().then_some(habits.readings[class] & (taught | 1 << class)),
            closing: (habits.quotes && shown.close_quotes == 0).then_some(1 << Closing::of(gold) as u8),
            yes_or_no: [
                (habits.quotes && shown.open_quotes == 0).then_some(gold.open_quotes > 0),
                (habits.titles && !shown.open_title).then_some(gold.open_title),
                (habits.titles && !shown.close_title).then_some(gold.close_title),
            ],
        }
    }

    /// The negative log-likelihood, and its gradient by each logit.
    pub fn loss(&self, logits: &[f32]) -> (f32, [f32; LOGITS]) {
        let probabilities = outputs::probabilities(logits);
        let (mut likelihood, mut gradient) = (1.0f64, [0.0; LOGITS]);
        let mut choice = |range: Range<usize>, right: u8| {
            let if_right =
                |index: usize| probabilities[index] * f32::from(right >> (index - range.start) & 1);
            let total: f32 = range.clone().map(if_right).sum();
            range.clone().for_each(|index| gradient[index] = probabilities[index] - if_right(index) / total);
            likelihood *= f64::from(total);
        };
        self.stop.into_iter().for_each(|right| choice(STOP, right));
        self.closing.into_iter().for_each(|right| choice(CLOSING, right));
        for (index, yes) in YES_OR_NO.zip(self.yes_or_no).filter_map(|(index, yes)| Some((index, yes?))) {
            gradient[index] = probabilities[index] - f32::from(yes);
            likelihood *= f64::from(1.0 - gradient[index].abs()).max(1e-9);
        }
        (-likelihood.ln() as f32, gradient)
    }
}
