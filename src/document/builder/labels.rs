//! Stretches that are no sentences: names, dates, spellings of sounds and closing titles.

use crate::document::glyphs::is_numeral;
use crate::text::{Gap, Text, UNKNOWN};

/// The longest note that is taken for a name, in bare text and where an editor has left it without a stop.
const LONGEST_NAME: usize = 5;
const LONGEST_LABEL: usize = 12;
const SHORTEST_SUTRA: usize = 6;

/// Settles those gaps of a note which are to gain no mark.
pub fn settle_note(note: &mut Text, in_punctuated_text: bool) {
    if is_label(note, in_punctuated_text) {
        return note.gaps.fill(Gap::Settled);
    }
    settle_spellings(note);
    // An editor who punctuates an aside often leaves out its last stop.
    let (last, stop) = (note.len() - 1, note.marks.iter().rposition(|marks| marks.stop.is_some()));
    if stop.is_some_and(|stop| (1..=LONGEST_LABEL).contains(&(last - stop))) {
        note.gaps[last] = Gap::Settled;
    }
}

/// Whether the note is a name, a date or the like.
fn is_label(note: &Text, in_punctuated_text: bool) -> bool {
    let chars = &note.chars[..];
    let is_sentence = chars.contains(&'曰') || chars.last().is_some_and(|&c| "也矣乎哉焉耳".contains(c));
    let is_figure = |c: char| is_numeral(c) || c == UNKNOWN;
    let is_date = chars.iter().all(|&c| is_figure(c) || "公元西前後后約约年月日至".contains(c))
        || matches!(chars, [.., number, '年' | '月' | '日'] if is_figure(*number) || *number == '元');
    let longest = if in_punctuated_text || is_date { LONGEST_LABEL } else { LONGEST_NAME };
    chars.len() == 1
        || (chars.len() <= longest && !is_sentence && note.marks.iter().all(|m| m.stop.is_none()))
}

/// Keeps whole a fanqie spelling, such as 七小反: at either end of a note, or anywhere in one on sounds.
fn settle_spellings(note: &mut Text) {
    let ends: Vec<_> = (2..note.len()).filter(|&at| matches!(note.chars[at], '反' | '切' | '翻')).collect();
    // 反 is a verb too, but seldom twice in a few words.
    let is_on_sounds =
        note.chars.contains(&'音') || (ends.len() > 1 && ends.len() * LONGEST_LABEL >= note.len());
    for last in ends.into_iter().filter(|&at| is_on_sounds || at == 2 || at + 1 == note.chars.len()) {
        for at in (last - 2..last).filter(|&at| note.marks[at].stop.is_none()) {
            note.gaps[at] = Gap::Settled;
        }
    }
}

/// Leaves unmarked the name of a sutra or a scroll that follows the last sentence of a punctuated text.
pub fn settle_closing_title(text: &mut Text) {
    let mut last = text.marks.iter().rev().take(2 * LONGEST_LABEL).enumerate();
    let Some((length @ 3.., stop)) = last.find_map(|(at, marks)| Some((at, marks.stop?))) else { return };
    let start = text.len() - length;
    let tail = String::from_iter(&text.chars[start..]);
    let name = tail.trim_end_matches(|c| is_numeral(c) || "第上中下終终".contains(c));
    let is_scroll = name.len() < tail.len() && name.ends_with(['卷', '巻']);
    let is_sutra = length >= SHORTEST_SUTRA
        && tail.ends_with(['經', '经'])
        && !tail.contains(|c| "之而曰此是".contains(c));
    if stop.ends_sentence() && text.is_complete() && (is_scroll || is_sutra) {
        text.gaps[start..].fill(Gap::Settled);
    }
}
