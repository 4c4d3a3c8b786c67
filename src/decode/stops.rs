//! Where stops go, and which.

use super::palette::Palette;
use crate::model::{Scores, Thresholds};
use crate::text::{Gap, Marks, Stop, Text};

/// Gives a stop to each gap of the body that needs one and has none.
pub fn insert(
    text: &Text,
    scores: &[Scores],
    thresholds: &Thresholds,
    palette: Palette,
    marks: &mut [Marks],
) {
    for i in text.body() {
        if marks[i].stop.is_none() && text.gaps[i] != Gap::Settled {
            let stop = choose(text, i, &scores[i], thresholds, palette);
            marks[i].stop = stop;
            marks[i].stop_outside =
                marks[i].close_quotes > 0 && stop.is_some_and(|stop| !stays_inside(stop, &scores[i]));
        }
    }
}

fn choose(text: &Text, i: usize, scores: &Scores, thresholds: &Thresholds, palette: Palette) -> Option<Stop> {
    let is_end = i + 1 == text.len() && text.is_complete();
    // A language model rules a headline's final stop out altogether.
    if is_end && text.gaps[i] != Gap::Pause && scores.stop[1..].iter().all(|&p| p == 0.0) {
        return None;
    }
    if !is_end && text.gaps[i] != Gap::Pause && scores.pause() <= thresholds.pause {
        return None;
    }
    let merit = |stop: &Stop| {
        let weight = thresholds.stop_weights[*stop as usize - 1];
        (is_end && stop.ends_sentence(), scores.stop[*stop as usize] * weight)
    };
    // Reversed, so that a tie goes to the commoner stop.
    palette.stops().rev().max_by(|a, b| merit(a).partial_cmp(&merit(b)).unwrap_or(std::cmp::Ordering::Equal))
}

/// Whether `stop` goes before a closing quotation mark in the same gap.
pub fn stays_inside(stop: Stop, scores: &Scores) -> bool {
    let [_, after_stop, before_stop, double] = scores.closing;
    stop.ends_sentence() && after_stop + double >= before_stop
}
