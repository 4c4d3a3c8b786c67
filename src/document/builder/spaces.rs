//! What the spaces and the other hints of a whole passage come to.

use crate::document::glyphs::{asks_respect, is_respected};
use crate::document::lists::{is_list, is_spell};
use crate::text::{Cue, Gap, Text};

/// A longer stretch without a stop is one that the editor has not punctuated.
const LONGEST_CLAUSE: usize = 20;
const LONGEST_COUPLET: usize = 14;
const FEWEST_NAMES: usize = 4;

/// What a space between two characters suggests.
pub fn cue(before: char, after: char) -> Cue {
    match (asks_respect(before), is_respected(after)) {
        (true, true) => Cue::Raised,
        (false, false) => Cue::Space,
        _ => Cue::Honorific,
    }
}

/// Decides the hints that the passage as a whole explains.
pub fn resolve(text: &mut Text) {
    if text.gaps.iter().any(|gap| matches!(gap, Gap::Hint(_))) {
        let is_bare = text.marks.iter().all(|marks| marks.stop.is_none());
        let mut chars = &text.chars[..];
        for gaps in text.gaps.split_inclusive_mut(|gap| gap.suggests_paragraph()) {
            let paragraph = chars.split_off(..gaps.len()).expect("each character has a gap");
            if gaps.iter().any(|gap| gap.is_space()) {
                resolve_spaces(paragraph, gaps, is_bare);
            }
        }
        yield_to_editor(text);
    }
}

fn resolve_spaces(chars: &[char], gaps: &mut [Gap], is_bare: bool) {
    let runs: Vec<_> =
        gaps.split_inclusive(|gap| gap.is_space() || *gap == Gap::Pause).map(<[Gap]>::len).collect();
    let spaces = gaps.iter().filter(|gap| gap.is_space()).count();
    // Two runs are equal now and then by chance.
    let is_even = (3..=LONGEST_COUPLET).contains(&runs[0])
        && runs.iter().all(|&run| run == runs[0])
        && (runs.len() > 2 || matches!(runs[0], 5 | 7) || !gaps.contains(&Gap::Hint(Cue::Honorific)));

    let meaning = if spaces >= 3 && spaces * 3 > chars.len() * 2 {
        // Spaces between nearly all the characters are the typist's habit.
        Gap::Free
    } else if is_bare && runs.len() >= FEWEST_NAMES && (is_list(chars, &runs) || is_spell(chars)) {
        let end = gaps.last().copied().filter(|gap| gap.suggests_paragraph());
        gaps.fill(Gap::Settled);
        return gaps[chars.len() - 1] = end.unwrap_or(Gap::Settled);
    } else if is_even {
        Gap::Pause
    } else {
        return;
    };
    gaps.iter_mut().filter(|gap| gap.is_space()).for_each(|gap| *gap = meaning);
}

/// Drops the hints inside the clauses that an editor has closed, who saw them too.
fn yield_to_editor(text: &mut Text) {
    let mut start = 0;
    for end in (0..text.marks.len()).filter(|&at| text.marks[at].stop.is_some()) {
        if end - start < LONGEST_CLAUSE {
            let hints = text.gaps[start..end].iter_mut().filter(|gap| matches!(gap, Gap::Hint(_)));
            hints.for_each(|gap| *gap = Gap::Free);
        }
        start = end + 1;
    }
}
