//! From scores to marks.

mod evidence;
mod pairs;
mod palette;
mod restraint;
mod stops;

use std::borrow::Cow;

pub(crate) use evidence::score;
pub use palette::MarkSet;
pub(crate) use palette::Palette;
pub(crate) use restraint::has_only_circles;

use crate::model::{Scores, Thresholds};
use crate::text::{Marks, Text};

/// The marks of every character: those that `text` has, and new ones from `set` within its body.
pub(crate) fn decode(text: &Text, scores: &[Scores], thresholds: &Thresholds, set: MarkSet) -> Vec<Marks> {
    decode_with(text, scores, thresholds, Palette::new(set, Palette::default(), ""))
}

/// The marks of every character: those that `text` has, and new ones from `palette` within its body.
///
/// New quotation and title marks pair with each other, never with marks that `text` has.
pub(crate) fn decode_with(
    text: &Text,
    scores: &[Scores],
    thresholds: &Thresholds,
    palette: Palette,
) -> Vec<Marks> {
    let mut scores = Cow::from(scores);
    for clause in restraint::finished_clauses(text, &scores) {
        scores.to_mut()[clause].iter_mut().for_each(|scores| scores.stop[0] = 1.0);
    }
    let mut marks = text.marks.clone();
    stops::insert(text, &scores, thresholds, palette, &mut marks);
    pairs::insert(text, &scores, thresholds, palette, &mut marks);
    restraint::withdraw_pairs(text, &mut marks);
    marks
}
