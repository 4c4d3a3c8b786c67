//! What the line breaks of a plain text mean: paragraphs, a hard wrap, verse or headings.

use std::collections::VecDeque;

use super::Lines;
use super::headings::{self, could_be_title, is_author};
use super::line::{Line, PROSE, particle_share};
use super::wrap::{Page, Wrap};

/// How many lines are weighed ahead of the one in question, and how many behind it.
const AHEAD: usize = 32;
const BEHIND: usize = 12;
const LONGEST_VERSE_LINE: usize = 11;
const SHORTEST_LONE_TEXT: usize = 4;

/// How a line's text meets the next line's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    #[default]
    End,
    Wrap,
    Pause,
}

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub is_heading: bool,
    pub join: Join,
}

const HEADING: Verdict = Verdict { is_heading: true, join: Join::End };

fn text(join: Join) -> Verdict {
    Verdict { is_heading: false, join }
}

/// Judges lines one after another. It sees only lines that are text or blank.
#[derive(Default)]
pub struct Layout {
    lines: Lines,
    kanripo: bool,
    behind: VecDeque<Line>,
    /// How the last line joined this one.
    pub joined: Join,
    after_heading: bool,
    wrap: Option<Wrap>,
    /// The indents of a paragraph's first line and of its others.
    indents: Option<(usize, usize)>,
    /// The lines of the poem so far, and their length if they have one.
    verse: (usize, Option<usize>),
    /// The poem has a blank line after each of its lines.
    double_spaced: bool,
}

impl Layout {
    pub fn new(lines: Lines, kanripo: bool) -> Self {
        Self { lines, kanripo, ..Self::default() }
    }

    /// Whether `window`, which begins with the line to judge, reaches far enough.
    pub fn sees_enough(&self, window: &[Line]) -> bool {
        window.last().is_some_and(|last| match self.lines {
            _ if last.unfinished || window.len() >= AHEAD || !window[0].is_text() => true,
            Lines::Paragraph | Lines::Verse => true,
            Lines::Auto if !self.kanripo => last.is_long(),
            _ => false,
        })
    }

    pub fn judge(&mut self, window: &[Line]) -> Verdict {
        let line = &window[0];
        let verdict = match self.lines {
            _ if !line.is_text() && self.double_spaced && self.joined == Join::Pause => text(Join::Pause),
            _ if !line.is_text() => Verdict { is_heading: self.after_heading, join: Join::End },
            _ if line.unfinished => text(Join::Wrap),
            Lines::Paragraph => text(Join::End),
            Lines::Verse => text(Join::Pause),
            _ if self.is_alone(window) => text(Join::End),
            Lines::Auto if !self.kanripo => self.guess(window),
            Lines::Auto | Lines::Wrapped => {
                if self.joined == Join::End || self.wrap.is_none() {
                    self.wrap =
                        Some(Page { behind: &self.behind, window }.known_wrap(self.wrap, self.kanripo));
                }
                self.wrapped(window)
            }
        };
        (self.joined, self.after_heading) = (verdict.join, verdict.is_heading);
        verdict
    }

    /// Whether the first line is all the text there is, and so heads nothing.
    fn is_alone(&self, window: &[Line]) -> bool {
        !self.kanripo
            && self.behind.is_empty()
            && window[0].length >= SHORTEST_LONE_TEXT
            && next_text(window).is_empty()
    }

    /// Remembers a line that has been judged.
    pub fn pass(&mut self, line: Line) {
        if line.is_text() {
            if self.behind.len() == BEHIND {
                self.behind.pop_front();
            }
            self.behind.push_back(line);
        }
    }

    fn guess(&mut self, window: &[Line]) -> Verdict {
        let line = &window[0];
        match self.joined {
            _ if line.is_long() => return text(Join::End),
            Join::Pause => return self.verse_line(window),
            Join::Wrap => return self.wrapped(window),
            Join::End => {}
        }
        let regular = regular_verse(window);
        if headings::is_evident(line) && regular.is_none() {
            return HEADING;
        }
        self.wrap = Page { behind: &self.behind, window }.find_wrap(self.wrap);
        if self.wrap.is_some_and(|wrap| wrap.fills(line)) {
            return self.wrapped(window);
        }
        self.double_spaced = is_double_spaced(window);
        if !self.double_spaced && self.is_title(window, regular) {
            HEADING
        } else if regular.is_some() || self.double_spaced || is_irregular_verse(window, self.after_heading) {
            self.verse = (0, (regular.is_some() || self.double_spaced).then_some(line.length));
            self.verse_line(window)
        } else if is_short_heading(window) {
            HEADING
        } else {
            text(Join::End)
        }
    }

    /// Whether the first line is the title or the author of a poem.
    fn is_title(&self, window: &[Line], regular: Option<usize>) -> bool {
        let line = &window[0];
        if let Some(count) = regular {
            // A title as long as the lines makes their number odd.
            return count % 2 == 1
                && count < AHEAD - 1
                && line.length <= 7
                && !self.after_heading
                && window.get(count).is_none_or(|next| !is_author(next))
                && could_be_title(line, 7);
        }
        let rest = next_text(window);
        let Some(next) = rest.first() else { return false };
        let is_whole_poem = |line: &Line| [20, 28, 40, 56].contains(&line.length) && line.particles < 3;
        (self.after_heading && is_author(line))
            || (could_be_title(line, 19)
                && (regular_verse(rest).is_some()
                    || is_double_spaced(rest)
                    || (is_author(next) && rest.len() > 1)))
            || (could_be_title(line, 13) && is_whole_poem(next) && headings::names_an_occasion(line))
            || (!self.after_heading
                && could_be_title(line, 12)
                && (headings::names_a_tune(line) || (line.printed > line.length && line.widest_space == 0))
                && is_irregular_verse(rest, true))
    }

    fn verse_line(&mut self, window: &[Line]) -> Verdict {
        self.verse.0 += 1;
        let (count, length) = self.verse;
        let is_verse = |next: &Line| {
            next.is_text()
                && !next.is_item
                && length.map_or(next.length <= LONGEST_VERSE_LINE, |length| next.length == length)
        };
        let window =
            &window[usize::from(self.double_spaced && window.get(1).is_some_and(|next| !next.is_text()))..];
        let title_follows = window.get(2).is_some_and(is_author) && (length.is_none() || count % 2 == 0);
        text(if window.get(1).is_some_and(is_verse) && !title_follows { Join::Pause } else { Join::End })
    }

    fn wrapped(&mut self, window: &[Line]) -> Verdict {
        let (line, is_first) = (&window[0], self.joined == Join::End);
        // A woodblock column may end early in small type, or where the next one is plainly a runover.
        let runs_over =
            |next: &Line| self.indents.is_some_and(|(first, rest)| next.indent == rest && rest != first);
        let is_loose = self.kanripo && (line.has_note || window.get(1).is_some_and(runs_over));
        let is_full = self.wrap.is_some_and(|wrap| wrap.fills_but_for(line, if is_loose { 3 } else { 0 }));
        if is_first && self.is_printed_heading(window, is_full) {
            return HEADING;
        }
        let next = window.get(1).filter(|next| is_full && next.is_text() && !next.is_item && !next.is_long());
        // A last line may hold anything, but is not indented further than the line before.
        let is_heading =
            |next: &Line| next.widest_space >= 3 || (headings::is_evident(next) && next.length > 1);
        let Some(next) =
            next.filter(|next| !(is_heading(next) && (next.indent != line.indent || !self.kanripo)))
        else {
            return text(Join::End);
        };
        let goes_on = if is_first {
            let indents_differ =
                self.indents.is_some_and(|(first, rest)| first == line.indent && rest != first);
            let style_changed = window.iter().take(4).all(|line| line.indent == next.indent)
                && self.wrap.is_some_and(|wrap| window.iter().take(3).all(|line| wrap.fills(line)));
            next.indent != line.indent || !indents_differ || style_changed
        } else {
            // A line raised above the margin for respect goes on with the sentence.
            let is_raised =
                self.indents.is_some_and(|(first, rest)| next.indent.min(line.indent) < first.min(rest));
            next.indent == line.indent || is_raised
        };
        if is_first && goes_on {
            self.indents = Some((line.indent, next.indent));
        }
        text(if goes_on { Join::Wrap } else { Join::End })
    }

    /// Whether the first line of a paragraph in wrapped text is a heading instead.
    fn is_printed_heading(&self, window: &[Line], is_full: bool) -> bool {
        let line = &window[0];
        let is_apart = !is_full || window.get(1).is_none_or(|next| !next.is_text());
        let longest = if line.indent > 0 { 12 } else { 6 };
        headings::is_evident(line)
            || (line.indent >= 6 && line.widest_space > 0 && could_be_title(line, 12))
            || (line.widest_space >= 2 && could_be_title(line, if is_apart { 24 } else { 16 }))
            || (!is_full
                && if self.kanripo { could_be_title(line, longest) } else { is_short_heading(window) })
    }
}

/// The window from the next line of text on.
fn next_text(window: &[Line]) -> &[Line] {
    &window[window.iter().skip(1).position(Line::is_text).map_or(window.len(), |blanks| blanks + 1)..]
}

/// The number of lines, if the window begins with verse lines or couplets of one length.
fn regular_verse(window: &[Line]) -> Option<usize> {
    let length = window.first()?.length;
    let count =
        window.iter().take_while(|line| line.is_text() && !line.is_item && line.length == length).count();
    let least = match length {
        10 | 14 => 2,
        5 | 7 if window.get(count).is_none_or(|next| !next.is_text()) => 2,
        3..=7 => 4,
        8 | 12 if window[0].widest_space > 0 || window[0].has_stop => 2,
        8 | 12 if particle_share(window[..count].iter()) < PROSE => 4,
        _ => return None,
    };
    let is_contents = window[..count].iter().filter(|line| headings::is_evident(line)).count() * 2 > count;
    // Short paragraphs are now and then as long as couplets, but they speak, or have longer neighbours.
    let is_prose = length >= 8
        && (particle_share(window[..count].iter()) >= 3 * PROSE
            || window[..count].iter().any(|line| line.words.contains('曰'))
            || (count < 4 && window.get(count).is_some_and(|next| next.length > length)));
    (count >= least && !is_contents && !is_prose).then_some(count)
}

/// Whether the window begins with lines of five or seven characters, each followed by a blank line.
fn is_double_spaced(window: &[Line]) -> bool {
    let is_spaced =
        |pair: &[Line]| pair[0].length == window[0].length && pair.get(1).is_none_or(|next| !next.is_text());
    window.len() >= 7 && matches!(window[0].length, 5 | 7) && window.chunks(2).take(4).all(is_spaced)
}

/// Whether the window begins with the short, uneven lines of a ci or a ballad.
fn is_irregular_verse(window: &[Line], has_title: bool) -> bool {
    let is_short =
        |line: &&Line| line.is_text() && !line.is_item && (1..=LONGEST_VERSE_LINE).contains(&line.length);
    let (count, length) =
        window.iter().take_while(is_short).fold((0, 0), |sum, line| (sum.0 + 1, sum.1 + line.length));
    count >= 4 && length > 3 * count && length <= count * if has_title { 9 } else { 7 }
}

/// Whether the first line is a short heading over a longer text.
fn is_short_heading(window: &[Line]) -> bool {
    let line = &window[0];
    let below = window[1..].iter().filter(|next| next.is_text());
    could_be_title(line, if headings::names_a_genre(line) { 14 } else { 7 })
        && below.take(4).any(|next| next.length > (2 * line.length).clamp(7, 16))
}
