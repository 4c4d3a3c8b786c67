//! Reads the forms that are made of lines: plain text, masked Markdown and Kanripo.

use std::collections::VecDeque;

use super::Lines;
use super::builder::Builder;
use super::glyphs::is_han;
use super::layout::{Join, Layout};
use super::line::{Kind, Line, break_ends};
use super::scan::{Located, scan};
use crate::text::Gap;

/// A longer line is read in parts of about this many bytes.
const PART: usize = 16 << 10;

/// Takes a text line by line, as far as it has arrived. Offsets count from the start of that text.
pub struct LineReader {
    layout: Layout,
    kanripo: bool,
    /// Lines that are measured but not yet read.
    window: VecDeque<Line>,
    measured: usize,
    /// The kind of the last line measured, and whether it goes on.
    last: (Kind, bool),
    /// A note is open after the last line measured.
    in_note: bool,
    /// The last line left its note open, because the next one begins by reopening it.
    note_goes_on: bool,
    /// Everything before this offset has been read.
    pub read: usize,
}

impl LineReader {
    pub fn new(lines: Lines, kanripo: bool) -> Self {
        Self {
            layout: Layout::new(lines, kanripo),
            kanripo,
            window: VecDeque::new(),
            measured: 0,
            last: (Kind::Blank, false),
            in_note: false,
            note_goes_on: false,
            read: 0,
        }
    }

    /// Reads a whole text that is one field of a record.
    pub fn read_field(builder: &mut Builder, source: Located, lines: Lines) {
        if memchr::memchr2(b'\n', b'\r', source.text.as_bytes()).is_some() {
            let mut reader = Self::new(lines, false);
            while reader.step(builder, source, 0, true) {}
        } else {
            scan(builder, source, 0..source.text.len());
        }
        builder.end();
    }

    /// Reads one line if enough has arrived. `source` holds the text from offset `base` on.
    pub fn step(&mut self, builder: &mut Builder, source: Located, base: usize, ended: bool) -> bool {
        while !self.layout.sees_enough(self.window.make_contiguous()) {
            match self.measure(&source.text[self.measured - base..], ended) {
                Some(line) if line.kind == Kind::Transparent => {
                    // With nothing waiting, it must not pile up unread.
                    if self.window.is_empty() {
                        self.read = line.next;
                        return true;
                    }
                }
                Some(line) => {
                    builder.style.used = builder.style.used.or(line.quotes);
                    self.window.push_back(line);
                }
                None if ended && !self.window.is_empty() => break,
                None => return false,
            }
        }
        let verdict = self.layout.judge(self.window.make_contiguous());
        let line = self.window.pop_front().expect("a line was judged");
        let next = self.window.front().filter(|next| next.is_text());
        let mut join = verdict.join;
        builder.circles_part = self.kanripo;
        if line.is_text() {
            builder.in_heading |= verdict.is_heading && !builder.in_note();
            let mut content = line.content.start - base..line.content.end - base;
            // Kanripo closes a long note at the foot of each column and reopens it in the next.
            content.start += usize::from(self.note_goes_on);
            self.note_goes_on = self.kanripo
                && join == Join::Wrap
                && source.text[content.clone()].ends_with(')')
                && next.is_some_and(|next| next.opens_with_note);
            content.end -= usize::from(self.note_goes_on);
            scan(builder, source, content);
            if self.kanripo && builder.in_note() && next.is_some() {
                (join, self.layout.joined) = (Join::Wrap, Join::Wrap);
            }
        }
        match join {
            Join::End => builder.end(),
            Join::Pause => builder.gap(Gap::Pause),
            Join::Wrap => {}
        }
        self.read = line.next;
        self.layout.pass(line);
        true
    }

    /// Measures the line that `text` begins with, if all of it, or a whole part, is there.
    fn measure(&mut self, text: &str, ended: bool) -> Option<Line> {
        let head = &text.as_bytes()[..text.len().min(PART + 1)];
        // A CR at the very end may yet be followed by an LF.
        let line_end = break_ends(head).next().filter(|&end| end < head.len() || head[end - 1] == b'\n');
        let (end, unfinished) = match line_end {
            Some(end) => (end, false),
            None if head.len() > PART => (part_end(text), true),
            None if ended && !text.is_empty() => (text.len(), false),
            None => return None,
        };
        let mut line = Line::measure(&text[..end], self.measured, self.kanripo, self.in_note);
        match self.last {
            (kind, true) => {
                (line.kind, line.bare) = (kind, super::line::WIDEST);
                (line.content.start, line.opens_with_note) = (self.measured, false);
            }
            // A bare ¶ after a page mark ends nothing.
            (Kind::Transparent, _) if text[..end].trim_end() == "¶" => line.kind = Kind::Transparent,
            _ => {}
        }
        // The text does not wait for ever across markup, which would have to be held in memory.
        if line.kind == Kind::Transparent && self.measured - self.read > 64 * PART {
            line.kind = Kind::Blank;
        }
        if unfinished && line.content.is_empty() && !self.last.1 {
            line.kind = Kind::Text;
        }
        if line.kind != Kind::Transparent {
            self.in_note = line.ends_in_note;
        }
        self.measured += end;
        (line.next, line.unfinished) = (self.measured, unfinished);
        self.last = (line.kind, unfinished);
        Some(line)
    }
}

/// Where to end a part of a huge line: after a row of characters, so not inside a word or a tag.
fn part_end(text: &str) -> usize {
    let limit = (0..=PART).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (mut row, mut after_space) = (0, None);
    for (at, c) in text[..limit].char_indices().rev().take(1000) {
        row = if is_han(c) { row + 1 } else { 0 };
        if row == 34 {
            return at + text[at..].chars().take(17).map(char::len_utf8).sum::<usize>();
        }
        after_space = after_space.or((c == ' ' || c == '。').then_some(at));
    }
    after_space.unwrap_or(limit)
}
