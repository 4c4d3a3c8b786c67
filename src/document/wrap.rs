//! Finding the width that a text is wrapped at.

use std::collections::VecDeque;

use super::headings;
use super::line::{Line, PROSE, WIDEST, particle_share};

/// The lengths of whole poems and of couplets, which a wrap must be told from.
const VERSE_WIDTHS: [usize; 12] = [8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56];

#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    /// The width from which a line counts as full.
    full: usize,
    /// The text had its marks when it was wrapped.
    counts_marks: bool,
}

impl Wrap {
    pub fn fills(self, line: &Line) -> bool {
        self.fills_but_for(line, 0)
    }

    pub fn fills_but_for(self, line: &Line, columns: usize) -> bool {
        // Some of the marks may be older than the wrap, and a line that breaks off is no last line.
        let width = if self.counts_marks || !line.ends_sentence { line.printed } else { line.bare };
        !line.is_long() && line.indent + width + columns >= self.full
    }
}

/// The commonest width on a page.
#[derive(Clone, Copy, Default)]
struct Mode {
    width: usize,
    count: usize,
    counts_marks: bool,
}

/// The lines that have been judged, and the window that begins with the next one.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub behind: &'a VecDeque<Line>,
    pub window: &'a [Line],
}

impl<'a> Page<'a> {
    fn lines(self) -> impl Iterator<Item = &'a Line> + Clone {
        self.behind.iter().chain(self.window).filter(|line| line.is_text() && line.length > 0)
    }

    fn mode(self, is_evidence: impl Fn(&Line) -> bool) -> Mode {
        let [bare, printed] = [false, true].map(|counts_marks| {
            // An indent may or may not have counted towards the width, so a line votes for both.
            let (mut votes, mut without_indent) = ([0u8; WIDEST], [0u8; WIDEST]);
            let mut widest = 0;
            for line in self.lines().filter(|line| !line.is_long() && is_evidence(line)) {
                let width = if counts_marks { line.printed } else { line.bare };
                if width + line.indent < WIDEST {
                    votes[width] += 1;
                    without_indent[width] += 1;
                    votes[width + line.indent] += u8::from(line.indent > 0);
                    widest = widest.max(width + line.indent);
                }
            }
            // Headings are many and alike, so narrow lines weigh less.
            let merit = |&width: &usize| (usize::from(votes[width]) * width.min(12), without_indent[width]);
            let width = (0..=widest).max_by_key(merit).unwrap_or(0);
            Mode { width, count: votes[width].into(), counts_marks }
        });
        if printed.count > bare.count { printed } else { bare }
    }

    /// The wrap of a text that is known to have one.
    pub fn known_wrap(self, earlier: Option<Wrap>, kanripo: bool) -> Wrap {
        // A table of contents says nothing of the columns, and small type fills them unevenly.
        let mode =
            self.mode(|line| !kanripo || (line.length >= 9 && !line.has_note && line.widest_space < 2));
        let slack = if kanripo { 1 } else { mode.width / 6 };
        let full = if mode.count == 0 { 16 } else { mode.width - slack };
        earlier
            .filter(|_| mode.count < 3)
            .unwrap_or(Wrap { full, counts_marks: mode.counts_marks && !kanripo })
    }

    /// The wrap, if the page shows one.
    pub fn find_wrap(self, earlier: Option<Wrap>) -> Option<Wrap> {
        let Mode { width, count: exact, counts_marks } = self.mode(|line| line.printed >= 6);
        if width < 8 {
            return None;
        }
        let (lines, window) = (self.lines(), self.window);
        let measure = |line: &Line| if counts_marks { line.printed } else { line.bare };
        let slack = if width >= 12 { (width / 8).min(3) } else { 0 };
        let total = lines.clone().filter(|line| line.length > 7 || measure(line) >= width).count();
        let wider = lines.clone().filter(|line| line.is_long() || measure(line) > width + slack).count();
        let near =
            lines.clone().filter(|line| (line.indent + measure(line)).abs_diff(width) <= slack).count();
        // OCR drops and adds characters, so its columns are only nearly equal.
        let is_ragged = near >= 4 && near * 3 > exact * 4;
        let wrap = Wrap { full: if is_ragged { width - slack } else { width }, counts_marks };
        let full = lines.filter(|line| wrap.fills(line));
        let count = full.clone().count();
        // In a punctuated text, a wrap seldom falls at the end of a sentence.
        if full.clone().filter(|line| line.ends_sentence).count() * 4 > count * 3 && earlier.is_none() {
            return None;
        }

        let ends = |pair: &[Line]| wrap.fills(&pair[0]) && pair[1].is_text() && !wrap.fills(&pair[1]);
        let has_tail = window.windows(2).any(ends);
        let has_run =
            window.windows(2).any(|pair| pair.iter().all(|line| line.is_text() && wrap.fills(line)));
        let is_indented = window.windows(2).any(|pair| ends(pair) && pair[0].indent > pair[1].indent);
        let ends_in_runover = |lines: &[Line]| {
            ends(lines)
                && lines[1].length > 7
                && !VERSE_WIDTHS.contains(&lines[1].length)
                && !lines[2].is_text()
        };
        let is_spaced = window.windows(3).any(ends_in_runover);
        let is_prose = particle_share(full) >= PROSE;
        let could_be_verse = VERSE_WIDTHS.contains(&width) || (window[0].widest_space > 0 && !is_prose);
        let follows_heading = self.behind.back().is_some_and(headings::is_evident);
        let is_wrapped = match count {
            _ if wider > 0 => is_prose && exact >= 8 && wider * 4 <= exact,
            2.. if earlier.is_some_and(|earlier| earlier.full.abs_diff(wrap.full) <= slack) => true,
            1 => has_tail && total <= 2 && !could_be_verse && (is_indented || follows_heading),
            _ if count * 5 < total * 2 => false,
            _ if (is_indented || is_spaced) && !has_run => true,
            _ if could_be_verse => is_prose && has_run && (has_tail || (width > 14 && count > 2)),
            _ if has_tail => is_prose || is_indented || (has_run && width < 40),
            _ => is_prose && count > 2,
        };
        is_wrapped.then_some(wrap)
    }
}
