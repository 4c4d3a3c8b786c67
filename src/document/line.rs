//! One line of a plain text, measured.

use std::ops::Range;

use super::glyphs::{self, is_han};
use super::markdown::ITEM;
use super::scan::{MASK, MASK_CLOSE, MASK_OPEN, NOTE_CLOSE, NOTE_OPEN, mark_of};
use super::style::StyleClues;
use crate::text::{Mark, QuoteStyle};

/// No text is wrapped wider than this, so measuring stops here.
pub const WIDEST: usize = 130;

/// The least [`particle_share`] that shows prose.
pub const PROSE: usize = 4;

/// The offset after each line break: LF, CRLF or CR.
pub fn break_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
    breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Empty, or markup that parts paragraphs.
    Blank,
    /// A page mark or a comment, which the text runs across.
    Transparent,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub kind: Kind,
    /// The bytes without the indent and the line break, and the offset of the next line.
    pub content: Range<usize>,
    pub next: usize,
    /// The line goes on in the next `Line`.
    pub unfinished: bool,
    pub indent: usize,
    /// The columns after the indent, with marks and without.
    pub printed: usize,
    pub bare: usize,
    /// The characters of the main text, at most [`WIDEST`] of them, and the first few themselves.
    pub length: usize,
    pub words: String,
    /// How many of the characters are particles that prose is full of and verse avoids.
    pub particles: usize,
    pub has_stop: bool,
    pub ends_sentence: bool,
    pub has_note: bool,
    /// A Kanripo note is open at the end of the line.
    pub ends_in_note: bool,
    /// The longest run of spaces inside the line.
    pub widest_space: usize,
    /// It is a Markdown list item, and so begins a paragraph.
    pub is_item: bool,
    pub opens_with_note: bool,
    pub quotes: Option<QuoteStyle>,
}

impl Line {
    /// Measures the line `text`, which begins at offset `start`.
    pub fn measure(text: &str, start: usize, kanripo: bool, in_note: bool) -> Self {
        let is_margin = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '¶' | MASK | ITEM);
        let body = text.trim_start_matches(is_margin);
        let margin = &text[..text.len() - body.len()];
        let body = body.trim_end_matches(is_margin);
        let start = start + margin.len();
        let mut line = Self { content: start..start + body.len(), ..Self::default() };
        line.indent = margin.chars().filter(|c| c.is_whitespace()).count();
        (line.has_note, line.ends_in_note) = (in_note, in_note && !body.is_empty());
        line.opens_with_note = body.starts_with('(');
        line.is_item = margin.contains(ITEM);
        if body.starts_with('#') || (kanripo && margin.is_empty() && body.starts_with('*')) {
            line.kind = if kanripo && body.starts_with('#') { Kind::Transparent } else { Kind::Blank };
        } else if body.is_empty() {
            line.kind = Kind::Blank;
        } else {
            line.count(body, kanripo);
            if line.printed == 0 && body.starts_with('<') {
                line.kind = Kind::Transparent;
            }
        }
        line
    }

    fn count(&mut self, body: &str, kanripo: bool) {
        // Woodblock notes are set in two rows, so widths are counted in half columns.
        let (mut halves, mut marks, mut spaces) = (0, 0, 0);
        let mut in_note = self.ends_in_note;
        let mut rest = body;
        while let Some(c) = rest.chars().next().filter(|_| self.length < WIDEST && halves < 8 * WIDEST) {
            let mut length = c.len_utf8();
            let column = if in_note && kanripo { 1 } else { 2 };
            let entity = if c == '&' { glyphs::entity_length(rest) } else { None };
            spaces = if c.is_whitespace() { spaces + 1 } else { 0 };
            if is_han(c) || glyphs::is_stand_in(c) || entity.is_some() {
                length = entity.unwrap_or(length);
                halves += column;
                self.ends_sentence = false;
                if !in_note {
                    self.add_character(c);
                }
            } else if let Some(mark) = mark_of(c) {
                marks += 1;
                if let Mark::Stop(stop) = mark {
                    self.has_stop |= !in_note;
                    self.ends_sentence = stop.ends_sentence();
                }
                self.quotes = self.quotes.or(StyleClues::of_glyph(c));
            } else if let Some(tag) = glyphs::tag_length(rest) {
                length = tag;
            } else if matches!(c, '(' | '（' | '【' | NOTE_OPEN | ')' | '）' | '】' | NOTE_CLOSE) {
                in_note = matches!(c, '(' | '（' | '【' | NOTE_OPEN);
                self.has_note = true;
                halves += if kanripo { 0 } else { column };
            } else if !(matches!(c, MASK | MASK_OPEN | MASK_CLOSE)
                || (kanripo && c == '/')
                || glyphs::extends_cluster(c))
            {
                halves += column;
                self.widest_space = self.widest_space.max(if in_note { 0 } else { spaces });
            }
            rest = &rest[length..];
        }
        self.ends_in_note = kanripo && in_note;
        self.bare = halves.div_ceil(2);
        self.printed = self.bare + marks;
    }

    fn add_character(&mut self, c: char) {
        self.length += 1;
        self.particles += usize::from(matches!(
            c,
            '之' | '曰'
                | '也'
                | '者'
                | '其'
                | '而'
                | '以'
                | '於'
                | '于'
                | '乎'
                | '矣'
                | '則'
                | '则'
                | '乃'
                | '焉'
                | '所'
                | '皆'
                | '遂'
        ));
        if self.length <= 24 {
            self.words.push(c);
        }
    }

    pub fn is_text(&self) -> bool {
        self.kind == Kind::Text
    }

    /// Too long to be anything but a paragraph.
    pub fn is_long(&self) -> bool {
        self.bare >= WIDEST || self.unfinished
    }
}

/// The share of particles in the lines, in percent: about 1 in verse, and 5 to 20 in prose.
pub fn particle_share<'a>(lines: impl Iterator<Item = &'a Line>) -> usize {
    let (particles, length) = lines.fold((0, 0), |sum, line| (sum.0 + line.particles, sum.1 + line.length));
    100 * particles / length.max(1)
}
