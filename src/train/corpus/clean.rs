//! Deciding whether a passage's marks can be trusted as labels.

use unicode_script::{Script, UnicodeScript};

use super::sample::Sample;
use super::summary::Reason;
use super::{Genre, Unit};
use crate::text::Stop;

const SHORTEST: usize = 4;
/// The shortest poem.
const SHORTEST_BARE: usize = 20;
/// Classical clauses average five or six characters, and those of novels seven or eight.
const LONGEST_CLAUSE: usize = 32;
const LONGEST_MEAN_CLAUSE: usize = 12;

/// Trims what is left unpunctuated at the end of a paragraph, or says why the passage is of no use.
pub fn clean(sample: &mut Sample, unit: Unit, is_vernacular: bool) -> Result<(), Reason> {
    let len = sample.len();
    if len < SHORTEST {
        return Err(Reason::Empty);
    }
    if is_illegible(sample) {
        return Err(Reason::Illegible);
    }
    let closes = |stop: Stop| stop.ends_sentence() || stop == Stop::Colon || unit == Unit::Line;
    let Some(last) = sample.cells.iter().rposition(|cell| cell.stop().is_some_and(closes)) else {
        return Err(if sample.stops().count() < 2 { Reason::Unpunctuated } else { Reason::Unfinished });
    };
    if sample.clauses().any(|clause| clause > LONGEST_CLAUSE)
        || (len > 2 * LONGEST_MEAN_CLAUSE && len > LONGEST_MEAN_CLAUSE * sample.stops().count())
    {
        return Err(Reason::HalfPunctuated);
    }
    if last + 1 < len && (sample.genre != Genre::Prose || 2 * last < len) {
        return Err(Reason::Unfinished);
    }
    sample.truncate(last + 1);
    if sample.genre == Genre::Prose && !is_vernacular && is_modern(sample) {
        return Err(Reason::Modern);
    }
    Ok(())
}

/// Whether this is running text without stops, and no heading.
pub fn is_bare_text(sample: &Sample) -> bool {
    sample.len() >= SHORTEST_BARE && sample.stops().next().is_none() && !is_illegible(sample)
}

fn is_illegible(sample: &Sample) -> bool {
    5 * sample.count(|c| !is_han(c)) > sample.len()
}

fn is_han(c: char) -> bool {
    ('\u{3400}'..='\u{9FFF}').contains(&c) || c.script() == Script::Han
}

/// In classical prose 的 is the rare word for a target; in a translation or an editor's preface it is everywhere.
fn is_modern(sample: &Sample) -> bool {
    let uses = sample.count(|c| c == '的');
    uses >= 2 && 70 * uses > sample.len()
}
