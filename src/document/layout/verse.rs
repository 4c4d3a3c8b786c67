//! Poems that are set a line or a couplet a line, and their titles.

use super::headings::{self, could_be_title, is_author};
use super::line::{Line, PROSE, particle_share, run};

const LONGEST_LINE: usize = 11;
/// A run of equal lines this long may go on beyond what is seen of it.
const UNCOUNTED: usize = 31;

/// A poem that is being read.
#[derive(Clone, Copy)]
pub struct Poem {
    /// The length of its lines, if they have one.
    length: Option<usize>,
    /// The blank lines between them.
    spacing: usize,
    read: usize,
}

impl Poem {
    /// The poem that `window` begins with.
    pub fn find(window: &[Line], has_title: bool) -> Option<Self> {
        let spacing = usize::from(is_double_spaced(window));
        let length = (spacing > 0 || regular_lines(window).is_some()).then_some(window[0].length);
        (length.is_some() || is_irregular(window, has_title)).then_some(Self { length, spacing, read: 0 })
    }

    /// The poem after the first line of `window`, if it goes on.
    pub fn after(self, window: &[Line]) -> Option<Self> {
        let (lines, read) = (run(window, self.spacing), self.read + 1);
        let next = lines.get(1)?;
        let is_verse = self.length.map_or(next.length <= LONGEST_LINE, |length| next.length == length);
        let title_follows = lines.get(2).is_some_and(is_author) && (self.length.is_none() || read % 2 == 0);
        (is_verse && !title_follows).then_some(Self { read, ..self })
    }
}

/// Whether the first line is the title or the author of a poem.
pub fn is_title(window: &[Line], after_heading: bool) -> bool {
    let (line, rest) = (&window[0], &window[1..]);
    if is_double_spaced(window) {
        return false;
    }
    if let Some(count) = regular_lines(window) {
        // A title as long as the lines makes their number odd.
        return count % 2 == 1
            && count < UNCOUNTED
            && !after_heading
            && run(window, 0).get(count).is_none_or(|next| !is_author(next))
            && could_be_title(line, 7);
    }
    let Some(next) = rest.first() else { return false };
    let is_whole_poem = [20, 28, 40, 56].contains(&next.length) && next.particles < 3;
    let has_poem = |lines| regular_lines(lines).is_some() || is_double_spaced(lines);
    let poem_follows_author = || has_poem(&rest[1..]) || is_poem(rest.get(1..2).unwrap_or_default());
    let below = &rest[..run(rest, 0).iter().take_while(|line| line.indent == next.indent).count()];
    let is_marked = line.indent > next.indent || line.has_note;
    (after_heading && is_author(line))
        || (could_be_title(line, if is_marked { 100 } else { 19 }) && has_poem(rest))
        || (could_be_title(line, if poem_follows_author() { 100 } else { 19 })
            && is_author(next)
            && rest.len() > 1)
        || (could_be_title(line, 13) && is_whole_poem && headings::names_an_occasion(line))
        || (could_be_title(line, 100)
            && line.indent >= next.indent + 2
            && (is_poem(below) || is_poem(&rest[..1]) || (line.has_note && particle_share(below) < PROSE)))
        || (!after_heading
            && could_be_title(line, 12)
            && (headings::names_a_tune(line) || (line.printed > line.length && line.widest_space == 0))
            && is_irregular(rest, true))
}

/// Whether the lines together have the length and the words of a poem.
pub fn is_poem(lines: &[Line]) -> bool {
    let length: usize = lines.iter().map(|line| line.length).sum();
    length >= 20
        && (length.is_multiple_of(10) || length.is_multiple_of(14))
        && particle_share(lines) < PROSE
        && lines.iter().all(|line| line.widest_space == 0 || headings::is_spaced_verse(line))
}

/// The number of lines, if the window begins with verse lines or couplets of one length.
pub fn regular_lines(window: &[Line]) -> Option<usize> {
    let (length, lines) = (window.first()?.length, run(window, 0));
    let (equal, rest) = lines.split_at(lines.iter().take_while(|line| line.length == length).count());
    let count = equal.len();
    let least = match length {
        10 | 14 => 2,
        5 | 7 if rest.is_empty() => 2,
        3..=7 => 4,
        8 | 12 if window[0].widest_space > 0 || window[0].has_stop => 2,
        8 | 12 if particle_share(equal) < PROSE => 4,
        _ => return None,
    };
    let is_contents = equal.iter().filter(|line| headings::is_evident(line)).count() * 2 > count;
    // Short paragraphs are now and then as long as couplets, but they speak, or have longer neighbours.
    let is_prose = length >= 8
        && (particle_share(equal) >= 3 * PROSE
            || equal.iter().any(|line| line.words.contains('曰'))
            || (count < 4 && rest.first().is_some_and(|next| next.length > length)));
    (count >= least && !is_contents && !is_prose).then_some(count)
}

/// Whether the window begins with lines of five or seven characters, each followed by a blank line.
fn is_double_spaced(window: &[Line]) -> bool {
    window.len() >= 4
        && matches!(window[0].length, 5 | 7)
        && window[1..4].iter().all(|line| line.length == window[0].length && line.spacing == 1)
}

/// Whether the window begins with the short, uneven lines of a ci or a ballad.
fn is_irregular(window: &[Line], has_title: bool) -> bool {
    let short = run(window, 0).iter().take_while(|line| (1..=LONGEST_LINE).contains(&line.length));
    let (count, length) = short.fold((0, 0), |sum, line| (sum.0 + 1, sum.1 + line.length));
    count >= 4 && length > 3 * count && length <= count * if has_title { 9 } else { 7 }
}
