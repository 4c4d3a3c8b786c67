//! Finding the width that a text is wrapped at.

use super::headings;
use super::line::{Line, PROSE, WIDEST, particle_share, run};
use super::page::{Page, leads_to_respect};
use crate::document::glyphs::is_imperial;

/// The lengths of whole poems and of couplets, which a wrap must be told from.
const VERSE_WIDTHS: [usize; 12] = [8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56];
/// The length of a column where the page has none to go by, and the longest that a woodblock has.
pub const USUAL_COLUMN: usize = 16;
const LONGEST_COLUMN: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    /// The width from which a line counts as full.
    full: usize,
    /// The text had its marks when it was wrapped.
    counts_marks: bool,
}

impl Wrap {
    pub fn fills(self, line: &Line) -> bool {
        !line.is_long() && self.shortfall(line) == 0
    }

    /// The columns that are left between the line and the margin.
    pub fn shortfall(self, line: &Line) -> usize {
        // Some of the marks may be older than the wrap, and a line that breaks off is no last line.
        let width = if self.counts_marks || !line.ends_sentence { line.printed } else { line.bare };
        self.full.saturating_sub(line.indent + width)
    }

    /// The wrap of a page that is known to have one.
    pub fn known(page: Page, earlier: Option<Self>) -> Self {
        // A table of contents says nothing of the columns, and small type fills them unevenly.
        let mode = Mode::of(page, |line| {
            line.widest_space < 2 && !(line.has_small_type && (line.has_note || line.length < 9))
        });
        let usual = Self { full: USUAL_COLUMN, counts_marks: false };
        earlier.filter(|_| mode.count < 3).unwrap_or(if mode.count == 0 { usual } else { mode.wrap(page) })
    }

    /// The wrap, if the page shows one.
    pub fn find(page: Page, earlier: Option<Self>) -> Option<Self> {
        Self::of_equal_lines(page, earlier)
            .or_else(|| has_raised_lines(page).then(|| Self::known(page, earlier)))
    }

    fn of_equal_lines(page: Page, earlier: Option<Self>) -> Option<Self> {
        let mode = Mode::of(page, |line| line.printed >= 6);
        let (width, slack, wrap) = (mode.width, mode.slack(), mode.wrap(page));
        if width < 8 {
            return None;
        }
        let (lines, window) = (page.lines().filter(|line| line.printed > 0), page.window);
        let total = lines.clone().filter(|line| line.length > 7 || mode.measure(line) >= width).count();
        let wider = lines.clone().filter(|line| line.is_long() || mode.measure(line) > width + slack).count();
        let full = lines.filter(|line| wrap.fills(line));
        let count = full.clone().count();
        // In a punctuated text, a wrap seldom falls at the end of a sentence.
        if full.clone().filter(|line| line.ends_sentence).count() * 4 > count * 3 && earlier.is_none() {
            return None;
        }

        let spacing = page.spacing();
        let goes_on = |pair: &[Line]| wrap.fills(&pair[0]) && pair[1].spacing <= spacing;
        let ends = |pair: &[Line]| goes_on(pair) && !wrap.fills(&pair[1]);
        let has_tail = window.windows(2).any(ends);
        let has_run = window.windows(2).any(|pair| goes_on(pair) && wrap.fills(&pair[1]));
        let is_indented = window.windows(2).any(|pair| ends(pair) && pair[0].indent > pair[1].indent);
        let ends_in_runover = |lines: &[Line]| {
            ends(lines)
                && lines[1].length > 7
                && !VERSE_WIDTHS.contains(&lines[1].length)
                && lines[2].spacing > spacing
        };
        let is_spaced = window.windows(3).any(ends_in_runover);
        let is_prose = particle_share(full) >= PROSE;
        let could_be_verse = VERSE_WIDTHS.contains(&width) || (window[0].widest_space > 0 && !is_prose);
        let follows_heading = page.behind.back().is_some_and(headings::is_evident);
        let is_wrapped = match count {
            _ if wider > 0 => is_prose && mode.count >= 8 && wider * 4 <= mode.count,
            2.. if earlier.is_some_and(|earlier| earlier.full.abs_diff(wrap.full) <= slack) => true,
            1 => {
                has_tail
                    && total <= 2
                    && !could_be_verse
                    && (is_indented || (follows_heading && spacing == 0))
            }
            _ if count * 5 < total * 2 => false,
            _ if (is_indented || is_spaced) && !has_run => true,
            _ if could_be_verse => is_prose && has_run && (has_tail || (width > 14 && count > 2)),
            _ if has_tail => is_prose || is_indented || (has_run && width < 40),
            _ => is_prose && count > 2,
        };
        is_wrapped.then_some(wrap)
    }
}

/// Whether the first line could be a full column, among too few to show a width.
pub fn may_be_wrapped(page: Page) -> bool {
    let line = &page.window[0];
    let is_narrower = |other: &Line| other.indent + other.printed <= line.indent + line.printed + 1;
    (USUAL_COLUMN..=LONGEST_COLUMN).contains(&line.bare)
        && !line.ends_sentence
        && (2..=3).contains(&run(page.window, 0).len())
        && page.lines().all(is_narrower)
        && !(VERSE_WIDTHS.contains(&line.length) && particle_share([line]) < PROSE)
}

/// Whether the page is the columns of an official document, too few of which are full to show a width.
fn has_raised_lines(page: Page) -> bool {
    // One sign could be chance.
    let signs = |(line, next): (&Line, &Line)| {
        usize::from(leads_to_respect(line, next))
            + usize::from(!line.has_stop && next.words.starts_with(is_imperial))
    };
    page.lines().all(|line| line.bare <= LONGEST_COLUMN)
        && page.pairs().any(|(line, next)| leads_to_respect(line, next))
        && (page.pairs().map(signs).sum::<usize>() >= 2 || page.lines().count() == 2)
}

/// The commonest width on a page.
#[derive(Clone, Copy)]
struct Mode {
    width: usize,
    count: usize,
    counts_marks: bool,
}

impl Mode {
    fn of(page: Page, is_evidence: impl Fn(&Line) -> bool) -> Self {
        let [bare, printed] = [false, true].map(|counts_marks| {
            // An indent may or may not have counted towards the width, so a line votes for both.
            let (mut votes, mut without_indent) = ([0u8; WIDEST], [0u8; WIDEST]);
            let mut widest = 0;
            for line in page.lines().filter(|line| line.length > 0 && !line.is_long() && is_evidence(line)) {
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
            Self { width, count: votes[width].into(), counts_marks }
        });
        if printed.count > bare.count { printed } else { bare }
    }

    fn measure(self, line: &Line) -> usize {
        if self.counts_marks { line.printed } else { line.bare }
    }

    /// How far the lines of a ragged page stray from its width.
    fn slack(self) -> usize {
        if self.width >= 12 { (self.width / 8).min(3) } else { 0 }
    }

    fn wrap(self, page: Page) -> Wrap {
        let is_near = |line: &&Line| (line.indent + self.measure(line)).abs_diff(self.width) <= self.slack();
        let near = page.lines().filter(is_near).count();
        // OCR drops and adds characters, so its columns are only nearly equal.
        let is_ragged = near >= 4 && near * 3 > self.count * 4;
        Wrap { full: self.width - if is_ragged { self.slack() } else { 0 }, counts_marks: self.counts_marks }
    }
}
