//! From scores to marks.

mod evidence;
mod pairs;

use serde::{Deserialize, Serialize};

pub(crate) use evidence::weigh;

use crate::model::{Scores, Thresholds};
use crate::text::{Gap, Marks, Stop, Text};

/// Which marks to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum MarkSet {
    /// ，。、；：？！, quotation marks and 《》
    #[default]
    Full,
    /// ，。、；：？！
    Stops,
    /// A 。 at every pause
    Breaks,
}

/// The marks of every character: those that `text` has, and new ones within its body.
///
/// New quotation and title marks pair with each other, never with marks that `text` has.
pub fn decode(text: &Text, scores: &[Scores], thresholds: &Thresholds, set: MarkSet) -> Vec<Marks> {
    let mut marks = text.marks.clone();
    for i in text.body() {
        if marks[i].stop.is_none() && text.gaps[i] != Gap::Settled {
            let stop = choose_stop(text, i, &scores[i], thresholds);
            marks[i].stop = stop.map(|stop| if set == MarkSet::Breaks { Stop::Period } else { stop });
            marks[i].stop_outside =
                marks[i].close_quotes > 0 && stop.is_some_and(|stop| !stays_inside(stop, &scores[i]));
        }
    }
    if set == MarkSet::Full {
        pairs::insert(text, scores, thresholds, &mut marks);
    }
    marks
}

fn choose_stop(text: &Text, i: usize, scores: &Scores, thresholds: &Thresholds) -> Option<Stop> {
    let is_end = i + 1 == text.len() && text.is_complete();
    // A language model rules a headline's final stop out altogether.
    if is_end && scores.stop[1..].iter().all(|&p| p == 0.0) {
        return None;
    }
    if !is_end && text.gaps[i] != Gap::Pause && scores.pause() <= thresholds.pause {
        return None;
    }
    let merit = |stop: &Stop| scores.stop[*stop as usize] * thresholds.stop_weights[*stop as usize - 1];
    let allowed = Stop::ALL.into_iter().filter(|stop| !is_end || stop.ends_sentence());
    // Reversed, so that a tie goes to the commoner stop.
    allowed.rev().max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

/// Whether `stop` goes before a closing quotation mark in the same gap.
fn stays_inside(stop: Stop, scores: &Scores) -> bool {
    let [_, after_stop, before_stop, double] = scores.closing;
    stop.ends_sentence() && after_stop + double >= before_stop
}
