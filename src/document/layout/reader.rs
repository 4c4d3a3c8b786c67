//! Reads a text that is made of lines, as far as it has arrived.

use std::collections::VecDeque;

use super::cbeta::Cbeta;
use super::judge::Judge;
use super::line::{Line, PARTED, WIDEST};
use super::mandoku::Mandoku;
use super::markup::{Kind, Stretch};
use super::plain;
use crate::document::Lines;
use crate::document::builder::{Builder, Seen};
use crate::document::glyphs::is_han;
use crate::document::scan::{Located, scan};

/// A longer line is read in parts of about this many bytes.
const PART: usize = 16 << 10;
/// A line does not wait for its neighbours across more bytes than this, which would have to be held.
const LONGEST_WAIT: usize = 64 * PART;

/// The offset after each line break: LF, CRLF or CR.
pub fn break_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
    breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// Takes a text line by line. Offsets count from the start of that text.
#[derive(Default)]
pub struct LineReader {
    judge: Judge,
    /// The markup of a Kanripo text. Any other may have CBETA's.
    mandoku: Option<Mandoku>,
    cbeta: Cbeta,
    /// Lines that are measured but not yet read.
    window: VecDeque<Line>,
    measured: usize,
    /// The [`Line::spacing`] of the next line.
    spacing: usize,
    /// The last stretch, if it goes on in the next part of a huge line.
    unfinished: Option<Stretch>,
    /// A note is open after the last line measured.
    in_note: bool,
    /// The last line left its note open, because the next one begins by reopening it.
    reopens_note: bool,
    /// Everything before this offset has been read.
    pub read: usize,
}

impl LineReader {
    pub fn new(lines: Lines, kanripo: bool) -> Self {
        Self { judge: Judge::new(lines), mandoku: kanripo.then(Mandoku::default), ..Self::default() }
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
        while !self.judge.sees_enough(self.window.make_contiguous())
            && self.measured - self.read <= LONGEST_WAIT
        {
            if !self.measure(builder, &source.text[self.measured - base..], ended) {
                if ended && !self.window.is_empty() {
                    break;
                }
                return false;
            }
            if self.window.is_empty() {
                break;
            }
        }
        if self.window.is_empty() {
            // What is not text must not pile up unread.
            if self.spacing > 0 {
                builder.end();
            }
            self.read = self.measured;
            return true;
        }

        let verdict = self.judge.judge(self.window.make_contiguous());
        let line = self.window.pop_front().expect("a line was judged");
        if verdict.begins || line.spacing == PARTED {
            builder.end();
        }
        builder.in_heading |= verdict.is_heading;
        let mut content = line.content.start - base..line.content.end - base;
        // A woodblock closes a long note at the foot of each column and reopens it in the next.
        content.start += usize::from(self.reopens_note);
        self.reopens_note = verdict.note_goes_on && !line.ends_in_note;
        content.end -= usize::from(self.reopens_note);
        scan(builder, source, content);
        match verdict.join {
            Some(gap) => {
                builder.gap(gap);
                builder.seen.push(Seen::LineEnd(gap));
            }
            None => builder.end(),
        }
        self.read = line.next;
        self.judge.pass(line);
        true
    }

    /// Measures the line that `text` begins with, if all of it, or a whole part, is there.
    fn measure(&mut self, builder: &mut Builder, text: &str, ended: bool) -> bool {
        let head = &text.as_bytes()[..text.len().min(PART + 1)];
        // A CR at the very end may yet be followed by an LF.
        let line_end = break_ends(head).next().filter(|&end| end < head.len() || head[end - 1] == b'\n');
        let (end, unfinished) = match line_end {
            Some(end) => (end, false),
            None if head.len() > PART => (part_end(text), true),
            None if ended && !text.is_empty() => (text.len(), false),
            None => return false,
        };
        let is_resumed = self.unfinished.is_some();
        let mut stretches = self.split(&text[..end]);
        if unfinished {
            // The cell that a part ends in goes on in the next.
            if matches!(&stretches[..], [.., cell, _] if cell.range.end == end) {
                stretches.pop();
            }
            self.unfinished = stretches.last().cloned();
        }
        for Stretch { range, kind, setting } in stretches {
            match kind {
                Kind::Transparent => {}
                Kind::Blank => self.spacing = self.spacing.saturating_add(1),
                Kind::Parting => self.spacing = PARTED,
                Kind::Text => {
                    let (start, in_note) = (self.measured + range.start, self.in_note && self.spacing == 0);
                    let mut line =
                        Line::measure(&text[range.clone()], start, self.mandoku.is_some(), in_note);
                    line.unfinished = unfinished && range.end == end;
                    if is_resumed && range.start == 0 {
                        (line.content.start, line.opens_with_note, line.bare) = (start, false, WIDEST);
                    }
                    // Tags alone make no line.
                    if line.bare + line.printed > 0 || line.has_note || line.unfinished {
                        (line.next, line.setting) = (self.measured + range.end, setting);
                        line.spacing = std::mem::take(&mut self.spacing);
                        builder.style.used = builder.style.used.or(line.quotes);
                        self.in_note = line.ends_in_note;
                        self.window.push_back(line);
                    }
                }
            }
        }
        self.measured += end;
        true
    }

    fn split(&mut self, line: &str) -> Vec<Stretch> {
        match (self.unfinished.take(), &mut self.mandoku) {
            (Some(last), _) if matches!(last.kind, Kind::Parting | Kind::Transparent) => {
                vec![Stretch::other(last.kind, line.len())]
            }
            (Some(last), _) => {
                let end = line.find('\t').unwrap_or(line.len());
                let rest = plain::cells(line, end);
                [Stretch::text(0..end, last.setting)].into_iter().chain(rest).collect()
            }
            (None, Some(mandoku)) => mandoku.split(line),
            (None, None) => self.cbeta.split(line).unwrap_or_else(|| plain::split(line)),
        }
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
