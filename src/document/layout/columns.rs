//! What the end of a line suggests in wrapped text, and which of its lines are headings.

use super::headings::{self, could_be_title};
use super::line::{Line, PARTED, run};
use super::markup::Setting;
use super::page::{Page, leads_to_respect};
use super::verse::is_poem;
use super::wrap::Wrap;
use crate::document::glyphs::is_respected;
use crate::text::{Cue, Gap};

/// A line that ends this near the margin may only have lost characters.
const RAGGED: usize = 2;
/// The most lines that a title takes.
const TITLE_LINES: usize = 4;
/// A line indented this far is a signature, unless the text is set there.
const SIGNATURE_INDENT: usize = 6;

/// A page whose width is known. The line in question is the first of its window.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub page: Page<'a>,
    pub wrap: Wrap,
    /// The book breaks lines to raise words out of respect.
    pub is_reverent: bool,
}

impl Columns<'_> {
    /// The gap between the line and the next, or `None` if the paragraph ends for certain.
    pub fn join(self) -> Option<Gap> {
        let line = &self.page.window[0];
        let next = self.page.window.get(1).filter(|next| !next.is_long() && next.spacing != PARTED)?;
        let is_apart = next.spacing > self.page.spacing();
        let shortfall = if line.setting == Setting::RestOfColumn { 0 } else { self.shortfall(line, next) };
        let is_short = shortfall > RAGGED + usize::from(line.has_note);
        let cue = if (shortfall > 0 || next.indent < line.indent) && leads_to_respect(line, next) {
            Cue::Raised
        } else if (is_short && (is_apart || next.indent > line.indent)) || (is_apart && next.spacing > 1) {
            return None;
        } else if (shortfall > 0 || next.indent < line.indent) && self.may_be_raised(line, next) {
            Cue::Respect
        } else if is_short {
            Cue::ShortLine
        } else if is_apart || self.opens_paragraph(line, next) {
            Cue::FirstLine
        } else if shortfall > 0 {
            Cue::RaggedLine
        } else {
            return Some(Gap::Free);
        };
        // Where an editor has ended the sentence, nothing is left to weigh.
        Some(Gap::Hint(cue)).filter(|gap| !(line.ends_sentence && gap.suggests_paragraph()))
    }

    /// How far the line ends from the margin of its own block, which may be narrower than the page.
    fn shortfall(self, line: &Line, next: &Line) -> usize {
        let shortfall = self.wrap.shortfall(line);
        let is_alike = |other: &Line| other.indent == line.indent && other.bare == line.bare;
        match shortfall {
            1 if line.indent > 0 && next.indent == line.indent => 0,
            _ if line.bare < 10 || !(is_alike(next) || self.page.behind.back().is_some_and(is_alike)) => {
                shortfall
            }
            _ => usize::from(shortfall > RAGGED),
        }
    }

    /// Whether `next` has a typist's indent, or most of the other lines with its indent follow a short one.
    fn opens_paragraph(self, line: &Line, next: &Line) -> bool {
        if line.setting == Setting::Unknown && (line.indent, next.indent) == (0, 2) {
            return true;
        }
        // It takes more to show that a paragraph begins where the indent does not change.
        let (mut first, mut other) = (0, 2 * usize::from(next.indent == line.indent));
        for (before, line) in self.page.pairs() {
            if line.indent == next.indent && !std::ptr::eq(next, line) {
                *(if self.wrap.fills(before) { &mut other } else { &mut first }) += 1;
            }
        }
        first > other
    }

    /// Whether the page raises words out of respect, and `next` could begin with one.
    fn may_be_raised(self, line: &Line, next: &Line) -> bool {
        (next.indent < line.indent || next.words.starts_with(is_respected)) && self.is_reverent
    }

    /// Whether `line` leads into a raised word, as the date of an edict does, rather than heading a poem.
    fn leads_in(self, line: &Line, next: &Line) -> bool {
        leads_to_respect(line, next)
            || (self.is_reverent
                && next.indent < line.indent
                && next.words.starts_with(is_respected)
                && !headings::names_a_genre(line)
                && !is_poem(self.paragraph(&self.page.window[1..])))
    }

    /// Whether running text is set at this indent.
    fn is_body(self, indent: usize) -> bool {
        let is_full = |line: &&Line| line.indent == indent && line.widest_space < 2 && self.wrap.fills(line);
        self.page.lines().filter(is_full).count() >= 3
    }

    /// The number of lines in the heading that the line begins, given the gap before it.
    pub fn heading(self, before: Option<Gap>, after_heading: bool) -> usize {
        let (window, line) = (self.page.window, &self.page.window[0]);
        let is_title = match before {
            _ if line.length == 0 => false,
            Some(Gap::Hint(Cue::Raised | Cue::Space)) => false,
            Some(Gap::Free | Gap::Hint(Cue::RaggedLine | Cue::FirstLine)) => self.interrupts(line, before),
            _ => self.stands_alone(line, after_heading),
        };
        let lines = match before {
            _ if is_title => 1,
            Some(Gap::Free | Gap::Hint(Cue::Raised | Cue::Space)) => 0,
            Some(Gap::Hint(Cue::FirstLine)) if self.is_body(line.indent) => 0,
            _ => self.long_title(after_heading),
        };
        // Text that follows a note of the heading's, on the same line, shows that it was none.
        let goes_on = |pair: &&[Line]| pair[1].spacing == 0 && self.note_goes_on(&pair[0], &pair[1]);
        let mut note = window[lines.saturating_sub(1)..].windows(2).take_while(|pair| goes_on(&&pair[..]));
        if note.any(|pair| pair[1].length > 0) { 0 } else { lines }
    }

    /// Whether a note in small type runs from `line` into `next`, closed and opened again or not.
    pub fn note_goes_on(self, line: &Line, next: &Line) -> bool {
        let is_reopened = line.has_small_type && line.closes_with_note && next.opens_with_note;
        line.ends_in_note || (is_reopened && self.wrap.shortfall(line) <= RAGGED + 1)
    }

    /// Whether the line is a heading although the one before it is full.
    fn interrupts(self, line: &Line, before: Option<Gap>) -> bool {
        let last = self.page.behind.back();
        let indent = last.map_or(0, |last| last.indent);
        let follows_label = last.is_some_and(|last| last.length == 0 && !last.opens_with_note);
        // The rest of a hanging paragraph is set in too, and so is what follows a raised line.
        let may_run_on = line.indent <= indent + usize::from(!headings::names_a_genre(line))
            || (self.is_reverent && last.is_some_and(|last| last.words.starts_with(is_respected)));
        let is_evident = headings::is_evident(line) && line.length > 1;
        (line.widest_space >= 3 && !headings::is_spaced_verse(line) && (line.indent != indent || is_evident))
            || (is_evident && (line.indent != indent || line.setting == Setting::Unknown || follows_label))
            || headings::is_list(line, false)
            || (before != Some(Gap::Free) && !may_run_on && self.stands_alone(line, false))
    }

    /// Whether the line, which follows a short one, is a heading.
    fn stands_alone(self, line: &Line, after_heading: bool) -> bool {
        let window = self.page.window;
        let next = window.get(1).filter(|next| next.spacing <= self.page.spacing());
        if headings::is_evident(line) || headings::is_list(line, after_heading) {
            return true;
        }
        if line.has_stop
            || headings::is_spaced_verse(line)
            || next.is_some_and(|next| self.leads_in(line, next))
        {
            return false;
        }
        if line.setting == Setting::RestOfColumn && line.indent == 0 {
            return next.is_none() && (could_be_title(line, 6) || headings::names_a_genre(line));
        }
        // A note may fill the rest of a title's line.
        let is_full =
            self.wrap.fills(line) && next.is_some() && !(line.closes_with_note || line.ends_in_note);
        if line.widest_space >= 2 || (line.indent >= SIGNATURE_INDENT && !self.is_body(line.indent)) {
            return could_be_title(line, if is_full && line.indent == 0 { 16 } else { 24 });
        }
        if is_full || line.runs.len() > 2 {
            return false;
        }
        let is_set_in = window[1..].iter().take(8).any(|below| below.indent < line.indent);
        let is_over_text = next.is_some_and(|next| next.indent + 2 <= line.indent);
        // In annals, a summary stands over a report that is set further in.
        let is_summary = self.is_reverent
            && next.is_some_and(|next| next.indent > line.indent && self.is_body(next.indent));
        if is_set_in && line.indent >= 2 && !self.is_body(line.indent) && !is_summary {
            could_be_title(line, 24)
                || (headings::names_an_occasion(line) && !line.words.contains('曰'))
                || (is_over_text && headings::is_name(&line.words))
        } else if is_over_text && could_be_title(line, 24) && headings::names_a_genre(line) {
            true
        } else if self.wrap.fills(line) && next.is_some() {
            line.indent > 0 && could_be_title(line, 12) && headings::names_a_genre(line)
        } else if self.is_reverent {
            could_be_title(line, 12) && headings::names_a_genre(line)
        } else if line.setting == Setting::Unknown {
            headings::is_short_heading(window)
        } else {
            could_be_title(line, if line.indent > 0 || headings::names_a_genre(line) { 12 } else { 6 })
        }
    }

    /// The lines of an indented block that is too long for the signs of a title, but stands over a poem.
    fn long_title(self, after_heading: bool) -> usize {
        let (window, first) = (run(self.page.window, 0), &self.page.window[0]);
        let above = self.page.behind.back();
        // What stands between a title and its poem is a preface.
        if first.indent < 2
            || (after_heading && above.is_some_and(|above| above.indent <= first.indent && above.has_note))
        {
            return 0;
        }
        let count = self.paragraph(window).len();
        let (title, below) = window.split_at(count);
        let is_plain = |line: &Line| line.length > 0 && !line.has_stop && line.indent >= first.indent;
        // In typed text, a full line that is set in begins a paragraph.
        let is_first_line = count == 1 && first.setting == Setting::Unknown && self.wrap.fills(first);
        if count > TITLE_LINES
            || is_first_line
            || !title.iter().all(is_plain)
            || below.first().is_none_or(|next| next.indent >= first.indent)
        {
            return 0;
        }
        let is_named =
            count <= 2 && headings::names_a_genre(&title[count - 1]) && !self.is_body(first.indent);
        if is_named || is_poem(self.paragraph(below)) { count } else { 0 }
    }

    /// The first of `lines`, up to one that is short or that a line further out or in follows.
    fn paragraph(self, lines: &[Line]) -> &[Line] {
        let ends = |pair: &[Line]| {
            self.wrap.shortfall(&pair[0]) > 1
                || pair[1].indent < pair[0].indent
                || pair[1].indent > pair[0].indent + 1
        };
        &lines[..lines.windows(2).position(ends).map_or(lines.len(), |last| last + 1)]
    }
}
