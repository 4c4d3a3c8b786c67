//! What the spaces and the other hints of a whole passage come to.

use crate::document::glyphs::{asks_respect, is_respected};
use crate::text::{Cue, Gap, Text};

/// A longer stretch without a stop is one that the editor has not punctuated.
const LONGEST_CLAUSE: usize = 20;
const LONGEST_NAME: usize = 6;
const LONGEST_COUPLET: usize = 14;
/// The mean length of the lines of a ci is less than this.
const LONG_LINE: usize = 9;
/// Characters that stand for the sounds of Sanskrit.
const SOUNDS: &str = "阿唵那娜南謨無婆伽迦跋帝諦鉢缽喇囉羅波弭蜜密多哆曳伊利唎哩底室輸盧嚧馱陀毘毗舍耶莎娑薩訶摩麼尼吽呢吒提悉怛他咤夜嚩曩地隸嚕";

/// Whether runs of characters of these lengths are names: shorter and less even than lines of verse.
pub fn is_list_of_names(runs: &[usize]) -> bool {
    let (total, short) = (runs.iter().sum::<usize>(), runs.iter().filter(|&&run| run <= 2).count());
    runs.iter().all(|&run| run <= LONGEST_NAME)
        && short * 4 >= runs.len()
        && (runs.len() * 3..=runs.len() * 7).contains(&(total * 2))
}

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
        if text.gaps.iter().copied().any(is_space) {
            resolve_spaces(text);
        }
        yield_to_editor(text);
    }
}

fn is_space(gap: Gap) -> bool {
    matches!(gap, Gap::Hint(Cue::Space | Cue::Honorific))
}

fn resolve_spaces(text: &mut Text) {
    let is_break = |gap: &Gap| is_space(*gap) || *gap == Gap::Pause || gap.suggests_paragraph();
    let runs: Vec<usize> = text.gaps.split_inclusive(is_break).map(<[Gap]>::len).collect();
    let spaces = text.gaps.iter().filter(|gap| is_space(**gap)).count();
    let honorific = text.gaps.iter().filter(|gap| **gap == Gap::Hint(Cue::Honorific)).count();
    let is_bare = text.marks.iter().all(|marks| marks.stop.is_none());
    let is_spell = || text.chars.iter().filter(|&&c| SOUNDS.contains(c)).count() * 3 > text.len() * 2;
    // Two runs are equal now and then by chance.
    let is_even = (3..=LONGEST_COUPLET).contains(&runs[0])
        && runs.iter().all(|&run| run == runs[0])
        && (honorific == 0 || runs.len() > 2 || matches!(runs[0], 5 | 7));
    let is_dense = runs.len() >= 4 && text.len() < runs.len() * LONG_LINE;

    let meaning = if spaces >= 3 && spaces * 3 > text.len() * 2 {
        // Spaces between nearly all the characters are the typist's habit.
        Gap::Free
    } else if is_bare && is_dense && (is_list_of_names(&runs) || is_spell()) {
        return text.gaps.fill(Gap::Settled);
    } else if is_even || (is_dense && honorific * 2 < spaces) {
        Gap::Pause
    } else {
        return;
    };
    text.gaps.iter_mut().filter(|gap| is_space(**gap)).for_each(|gap| *gap = meaning);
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
