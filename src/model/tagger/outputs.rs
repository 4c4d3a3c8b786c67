//! What the network's logits mean.

use std::ops::Range;

use crate::kernel::math::softmax;
use crate::model::{Closing, Scores};
use crate::text::Stop;

/// The logits of each choice that the network makes at a character.
pub const STOP: Range<usize> = 0..Stop::CLASSES;
pub const CLOSING: Range<usize> = STOP.end..STOP.end + Closing::ALL.len();
/// The log-odds of an opening quote, an opening title mark and a closing one.
pub const YES_OR_NO: Range<usize> = CLOSING.end..CLOSING.end + 3;
pub const LOGITS: usize = YES_OR_NO.end;

pub type Logits = [f32; LOGITS];

/// Turns a row of logits into probabilities.
pub fn probabilities(logits: &[f32]) -> [f32; LOGITS] {
    let mut row: [f32; LOGITS] = logits.try_into().expect("a row of logits");
    softmax(&mut row[STOP]);
    softmax(&mut row[CLOSING]);
    row[YES_OR_NO].iter_mut().for_each(|value| *value = (1.0 + (-*value).exp()).recip());
    row
}

pub fn scores(logits: &[f32]) -> Scores {
    let row = probabilities(logits);
    Scores {
        stop: std::array::from_fn(|class| row[STOP.start + class]),
        closing: std::array::from_fn(|class| row[CLOSING.start + class]),
        open_quote: row[YES_OR_NO.start],
        open_title: row[YES_OR_NO.start + 1],
        close_title: row[YES_OR_NO.start + 2],
    }
}
