//! One line of a text, measured.

use std::ops::Range;

use super::markup::Setting;
use crate::document::builder::Unit;
use crate::document::glyphs::is_particle;
use crate::document::scan::{NOTE_CLOSE, NOTE_OPEN, Token, mark_of, token};
use crate::document::style::StyleClues;
use crate::text::{Mark, QuoteStyle, UNKNOWN};

/// No text is wrapped wider than this, so measuring stops here.
pub const WIDEST: usize = 130;
/// The least [`particle_share`] that shows prose.
pub const PROSE: usize = 4;
/// The [`Line::spacing`] of a line that markup parts from the one before.
pub const PARTED: usize = usize::MAX;

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The bytes without the indent and the line break, and the offset up to which it answers for the text.
    pub content: Range<usize>,
    pub next: usize,
    pub setting: Setting,
    /// The line goes on in the next `Line`.
    pub unfinished: bool,
    /// The number of blank lines before it.
    pub spacing: usize,
    pub indent: usize,
    /// The columns after the indent, with marks and without.
    pub printed: usize,
    pub bare: usize,
    /// The characters of the main text, at most [`WIDEST`] of them, and their number.
    pub words: String,
    pub length: usize,
    /// The lengths of the runs of characters between spaces and notes.
    pub runs: Vec<usize>,
    /// How many of the characters are particles that prose is full of and verse avoids.
    pub particles: usize,
    pub has_stop: bool,
    /// Title marks stand around all of it.
    pub is_titled: bool,
    pub ends_sentence: bool,
    pub has_note: bool,
    /// Its notes are set in two rows of small type, as a woodblock's are.
    pub has_small_type: bool,
    pub opens_with_note: bool,
    pub closes_with_note: bool,
    /// A note in small type is still open at its end.
    pub ends_in_note: bool,
    /// The longest run of spaces inside the line.
    pub widest_space: usize,
    pub quotes: Option<QuoteStyle>,
}

impl Line {
    /// Measures `text`, which begins at offset `start`, and inside a note if `in_note`.
    pub fn measure(text: &str, start: usize, kanripo: bool, in_note: bool) -> Self {
        let is_margin = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '¶');
        let body = text.trim_start_matches(is_margin);
        let margin = &text[..text.len() - body.len()];
        let body = body.trim_end_matches(is_margin);
        let start = start + margin.len();
        let mut line = Self {
            content: start..start + body.len(),
            indent: margin.chars().filter(|c| c.is_whitespace()).count(),
            is_titled: body
                .strip_prefix('《')
                .is_some_and(|rest| rest.ends_with('》') && !rest.contains('《')),
            has_note: in_note,
            has_small_type: kanripo || (body.contains('(') && body.contains('/')),
            opens_with_note: body.starts_with('('),
            closes_with_note: body.ends_with(')'),
            ..Self::default()
        };
        line.ends_in_note = line.count(body, in_note) && kanripo;
        line
    }

    /// Counts what `body` holds, and says whether it ends inside a note.
    fn count(&mut self, body: &str, mut in_note: bool) -> bool {
        // Widths are counted in half columns, for the sake of small type.
        let (mut halves, mut marks, mut spaces, mut at) = (0, 0, 0, 0);
        let mut is_apart = true;
        while at < body.len() && self.length < WIDEST && halves < 8 * WIDEST {
            let (token, length) = token(body, at);
            let column = if in_note && self.has_small_type { 1 } else { 2 };
            spaces = if matches!(token, Token::Sign(c) if c.is_whitespace()) { spaces + 1 } else { 0 };
            match token {
                Token::Unit(Unit::Number | Unit::Word | Unit::Syllable) => {
                    halves += column * body[at..at + length].chars().count();
                }
                Token::Unit(_) | Token::Correction(_) => {
                    halves += column;
                    self.ends_sentence = false;
                    if !in_note {
                        self.add(if let Token::Unit(Unit::Han(c)) = token { c } else { UNKNOWN }, is_apart);
                        is_apart = false;
                    }
                }
                Token::Sign(c) if mark_of(c).is_some() => {
                    marks += 1;
                    if let Some(Mark::Stop(stop)) = mark_of(c) {
                        self.has_stop |= !in_note;
                        self.ends_sentence = stop.ends_sentence();
                    }
                    self.quotes = self.quotes.or(StyleClues::of_glyph(c));
                }
                Token::Sign(c @ ('(' | '（' | '【' | NOTE_OPEN | ')' | '）' | '】' | NOTE_CLOSE)) => {
                    in_note = matches!(c, '(' | '（' | '【' | NOTE_OPEN);
                    (self.has_note, is_apart) = (true, true);
                    halves += if self.has_small_type { halves % 2 } else { column };
                }
                Token::Sign('/') if self.has_small_type => {}
                Token::Sign('¶') | Token::Gloss | Token::Markup => {}
                Token::Sign(_) => {
                    halves += column;
                    is_apart |= spaces > 0;
                    self.widest_space = self.widest_space.max(if in_note { 0 } else { spaces });
                }
            }
            at += length;
        }
        self.bare = halves.div_ceil(2);
        self.printed = self.bare + marks;
        in_note
    }

    fn add(&mut self, c: char, is_apart: bool) {
        self.words.push(c);
        self.length += 1;
        self.particles += usize::from(is_particle(c));
        match self.runs.last_mut() {
            Some(run) if !is_apart => *run += 1,
            _ => self.runs.push(1),
        }
    }

    /// Too long to be anything but a paragraph.
    pub fn is_long(&self) -> bool {
        self.bare >= WIDEST || self.unfinished
    }
}

/// The first of `lines`, and those that follow it with at most `spacing` blank lines before each.
pub fn run(lines: &[Line], spacing: usize) -> &[Line] {
    let parted = lines.iter().skip(1).position(|line| line.spacing > spacing);
    &lines[..parted.map_or(lines.len(), |count| count + 1)]
}

/// The share of particles in the lines, in percent: about 1 in verse, and 5 to 20 in prose.
pub fn particle_share<'a>(lines: impl IntoIterator<Item = &'a Line>) -> usize {
    let (particles, length) =
        lines.into_iter().fold((0, 0), |sum, line| (sum.0 + line.particles, sum.1 + line.length));
    100 * particles / length.max(1)
}
