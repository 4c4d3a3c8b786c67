//! What each line of a text is: a paragraph, a column of one, a line of verse or a heading.

use std::collections::VecDeque;

use super::columns::Columns;
use super::headings;
use super::line::{Line, run};
use super::markup::{Block, Setting};
use super::page::{Page, leads_to_respect};
use super::verse::{self, Poem};
use super::wrap::{USUAL_COLUMN, Wrap, may_be_wrapped};
use crate::document::Lines;
use crate::text::{Cue, Gap};

/// How many lines are weighed ahead of the one in question, and how many behind it.
const AHEAD: usize = 32;
const BEHIND: usize = 12;
/// For how many lines after a raised word the book is expected to raise more.
const REVERENT_LINES: usize = 300;
const SHORTEST_LONE_TEXT: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// The line begins a paragraph, whatever the last one suggested.
    pub begins: bool,
    pub is_heading: bool,
    /// The gap between the line and the next, unless the paragraph ends there.
    pub join: Option<Gap>,
    /// A note runs on into the next line.
    pub note_goes_on: bool,
}

const HEADING: Verdict = Verdict { begins: true, is_heading: true, join: None, note_goes_on: false };

fn text(join: Option<Gap>) -> Verdict {
    Verdict { join, ..Verdict::default() }
}

/// Judges the lines of a text one after another.
#[derive(Default)]
pub struct Judge {
    lines: Lines,
    behind: VecDeque<Line>,
    last: Verdict,
    wrap: Option<Wrap>,
    poem: Option<Poem>,
    /// The lines that are left of a heading.
    heading_lines: usize,
    reverent_lines: usize,
    /// The last line was an entry in a table of contents.
    in_contents: bool,
}

impl Judge {
    pub fn new(lines: Lines) -> Self {
        Self { lines, ..Self::default() }
    }

    /// Whether `window`, which begins with the line to judge, reaches far enough.
    pub fn sees_enough(&self, window: &[Line]) -> bool {
        window.last().is_some_and(|last| match self.lines {
            _ if last.unfinished || window.len() >= AHEAD => true,
            Lines::Paragraph | Lines::Verse => true,
            Lines::Auto => last.setting == Setting::Unknown && last.is_long(),
            Lines::Wrapped => false,
        })
    }

    /// Judges the first line of `window`, which must then be given to [`Self::pass`].
    pub fn judge(&mut self, window: &[Line]) -> Verdict {
        let line = &window[0];
        self.last = match (self.lines, line.setting) {
            _ if line.unfinished => text(Some(Gap::Free)),
            (Lines::Paragraph, _) => text(None),
            (Lines::Verse, _) => text(Some(Gap::Pause)),
            (_, Setting::Marked(block)) => {
                let goes_on =
                    window.get(1).is_some_and(|next| next.spacing == 0 && next.setting == line.setting);
                let gap = if block == Block::Verse { Gap::Pause } else { Gap::Free };
                Verdict { is_heading: block == Block::Heading, ..text(goes_on.then_some(gap)) }
            }
            (_, Setting::Phrase)
                if line.bare < USUAL_COLUMN && run(window, 0).len() > 1 && !headings::is_evident(line) =>
            {
                text(Some(Gap::Hint(Cue::Space)))
            }
            (_, Setting::Unknown) if self.is_alone(window) => text(None),
            (Lines::Auto, Setting::Unknown) => self.guess(window),
            _ => {
                let page = Page { behind: &self.behind, window };
                let wrap = self.wrap.filter(|_| self.last.join == Some(Gap::Free));
                self.column(window, wrap.unwrap_or_else(|| Wrap::known(page, self.wrap)))
            }
        };
        self.last
    }

    /// Remembers a line that has been judged.
    pub fn pass(&mut self, line: Line) {
        if self.behind.len() == BEHIND {
            self.behind.pop_front();
        }
        self.behind.push_back(line);
    }

    /// Whether the first line is all the text there is, and so heads nothing unless its spacing says so.
    fn is_alone(&self, window: &[Line]) -> bool {
        matches!(window, [line] if self.behind.is_empty()
            && line.length >= SHORTEST_LONE_TEXT
            && !(line.widest_space > 0 && (headings::is_evident(line) || headings::is_list(line, false))))
    }

    /// Judges a line of which nothing is known.
    fn guess(&mut self, window: &[Line]) -> Verdict {
        let (line, after_heading) = (&window[0], self.last.is_heading);
        let in_contents = std::mem::take(&mut self.in_contents)
            && line.spacing == 0
            && self.behind.back().is_some_and(|last| (1..=line.indent).contains(&last.indent))
            && headings::could_be_title(line, 16);
        if line.is_long() {
            self.poem = None;
            return text(None);
        }
        if let Some(poem) = self.poem {
            return self.verse(window, poem);
        }
        if let Some(wrap) = self.wrap.filter(|_| self.last.join == Some(Gap::Free)) {
            return self.column(window, wrap);
        }
        let is_regular = verse::regular_lines(window).is_some();
        if !is_regular && (headings::is_evident(line) || headings::is_list(line, after_heading)) {
            return HEADING;
        }
        let earlier = self.wrap;
        self.wrap = Wrap::find(Page { behind: &self.behind, window }, earlier);
        let goes_on = self.last.join.is_some_and(|gap| !gap.suggests_paragraph());
        let is_raised = !is_regular && window.get(1).is_some_and(|next| leads_to_respect(line, next));
        let wrap = self.wrap.or(earlier.filter(|_| goes_on));
        if let Some(wrap) = wrap.filter(|wrap| goes_on || is_raised || wrap.fills(line)) {
            self.column(window, wrap)
        } else if headings::is_in_contents(window, after_heading) || (in_contents && !is_regular) {
            self.in_contents = true;
            HEADING
        } else if verse::is_title(window, after_heading) {
            HEADING
        } else if let Some(poem) = Poem::find(window, after_heading) {
            Verdict { begins: true, ..self.verse(window, poem) }
        } else if let Some(wrap) = wrap {
            self.column(window, wrap)
        } else if headings::is_short_heading(window) || headings::is_signature(line) {
            HEADING
        } else {
            text(may_be_wrapped(Page { behind: &self.behind, window }).then_some(Gap::Hint(Cue::ShortLine)))
        }
    }

    fn verse(&mut self, window: &[Line], poem: Poem) -> Verdict {
        self.poem = poem.after(window);
        text(self.poem.map(|_| Gap::Pause))
    }

    fn column(&mut self, window: &[Line], wrap: Wrap) -> Verdict {
        self.wrap = Some(wrap);
        let page = Page { behind: &self.behind, window };
        self.reverent_lines = self.reverent_lines.saturating_sub(1);
        if self.reverent_lines <= REVERENT_LINES - BEHIND
            && page.pairs().any(|(line, next)| !wrap.fills(line) && leads_to_respect(line, next))
        {
            self.reverent_lines = REVERENT_LINES;
        }
        let columns = Columns { page, wrap, is_reverent: self.reverent_lines > 0 };
        let next = window.get(1).filter(|next| next.spacing == 0);
        let note_goes_on = next.is_some_and(|next| columns.note_goes_on(&window[0], next));
        let begins = self.heading_lines == 0 && !self.last.note_goes_on;
        if begins {
            self.heading_lines = columns.heading(self.last.join, self.last.is_heading);
        }
        let is_heading = self.heading_lines > 0 || (self.last.is_heading && self.last.note_goes_on);
        self.heading_lines = self.heading_lines.saturating_sub(1);
        let join = match is_heading {
            _ if note_goes_on || self.heading_lines > 0 => Some(Gap::Free),
            true => None,
            false => columns.join(),
        };
        Verdict { begins: begins && is_heading, is_heading, join, note_goes_on }
    }
}
