//! Leaving alone a text that an editor has finished.

use std::borrow::Cow;

use crate::model::Scores;
use crate::text::Text;

/// A text counts as punctuated with this many stops, and one for every so many characters.
const FEWEST_STOPS: usize = 4;
const MEAN_CLAUSE: usize = 8;
/// A longer stretch without a stop is a patch that the editor left.
const LONGEST_CLAUSE: usize = 15;
/// How likely a pause must be to split a clause that the editor left whole.
const SURE: f32 = 0.85;

/// The scores, without the doubtful pauses inside the clauses of a punctuated text.
pub fn temper<'a>(text: &Text, scores: &'a [Scores]) -> Cow<'a, [Scores]> {
    let stops = text.marks.iter().filter(|marks| marks.stop.is_some()).count();
    if stops < FEWEST_STOPS || stops * MEAN_CLAUSE < text.len() {
        return scores.into();
    }
    let (mut tempered, mut start) = (scores.to_vec(), 0);
    for end in (0..text.len()).filter(|&i| text.marks[i].stop.is_some()) {
        if end - start < LONGEST_CLAUSE {
            let doubtful = tempered[start..end].iter_mut().filter(|scores| scores.pause() < SURE);
            doubtful.for_each(|scores| scores.stop[0] = 1.0);
        }
        start = end + 1;
    }
    tempered.into()
}
