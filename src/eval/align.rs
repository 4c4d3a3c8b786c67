//! Laying another tool's marks on the gold text, even where the tool altered the characters.

use std::ops::Range;
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::gap::GapMarks;

/// Gold characters, and what the tool wrote in their place. Either may be empty.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub gold: Range<usize>,
    pub written: String,
}

pub(super) struct Alignment {
    /// The tool's marks, in the gaps of the gold text.
    pub gaps: Vec<GapMarks>,
    pub changes: Vec<Change>,
    /// How many gold characters the tool kept, in either script.
    pub kept: usize,
}

/// Characters that `fold` makes equal are aligned with each other, though they count as changed.
/// `None` if the texts are too unlike to align by `deadline`.
pub(super) fn align(
    gold: &[char],
    written: &[char],
    written_gaps: &[GapMarks],
    fold: impl Fn(char) -> char,
    deadline: Instant,
) -> Option<Alignment> {
    if gold == written {
        return Some(Alignment { gaps: written_gaps.into(), changes: Vec::new(), kept: gold.len() });
    }
    let folded = |chars: &[char]| chars.iter().map(|&c| fold(c)).collect::<Vec<_>>();
    let edits =
        capture_diff_slices_deadline(Algorithm::Myers, &folded(gold), &folded(written), Some(deadline));
    if Instant::now() > deadline {
        return None;
    }

    let (mut changes, mut kept) = (Vec::new(), 0);
    let mut gold_gap_of = vec![0; written_gaps.len()];
    for (tag, old, new) in edits.iter().map(|edit| edit.as_tag_tuple()) {
        for passed in 1..=new.len() {
            let is_inside = passed < new.len().min(old.len());
            gold_gap_of[new.start + passed] = if is_inside { old.start + passed } else { old.end };
        }
        if tag == DiffTag::Equal {
            kept += old.len();
            let respelt = old.zip(new).filter(|&(i, j)| gold[i] != written[j]);
            changes.extend(respelt.map(|(i, j)| Change { gold: i..i + 1, written: written[j].into() }));
        } else {
            changes.push(Change { gold: old, written: written[new].iter().collect() });
        }
    }
    // The final stop stays final though the characters before it were dropped.
    gold_gap_of[written.len()] = gold.len();

    let mut gaps = vec![GapMarks::default(); gold.len() + 1];
    for (marks, gap) in written_gaps.iter().zip(gold_gap_of) {
        marks.glyphs().for_each(|glyph| gaps[gap].add(glyph));
    }
    Some(Alignment { gaps, changes, kept })
}
