//! Reads running text: its characters, marks, brackets and stand-ins.

use std::ops::Range;

use super::builder::{Builder, Unit};
use super::glyphs::{self, enclosed, is_han};
use super::style::StyleClues;
use crate::text::{Gap, Mark, Stop};

/// In masked Markdown: a byte of markup, and one that opens or closes emphasis or a link.
pub const MASK: char = '\u{1}';
pub const MASK_OPEN: char = '\u{2}';
pub const MASK_CLOSE: char = '\u{3}';

/// The brackets that a form puts around a note which its markup sets apart.
pub const NOTE_OPEN: char = '\u{e}';
pub const NOTE_CLOSE: char = '\u{f}';

/// Text, and where it stands in the input.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub text: &'a str,
    pub origin: usize,
    /// After each escape, an offset in `text` and how far the input has run ahead of it by then.
    pub shifts: &'a [(usize, usize)],
}

impl<'a> Located<'a> {
    pub fn new(text: &'a str, origin: usize) -> Self {
        Self { text, origin, shifts: &[] }
    }

    pub fn offset(&self, at: usize) -> usize {
        let passed = self.shifts.partition_point(|shift| shift.0 <= at);
        self.origin + at + passed.checked_sub(1).map_or(0, |last| self.shifts[last].1)
    }

    fn span(&self, at: usize, length: usize) -> Range<usize> {
        self.offset(at)..self.offset(at + length)
    }
}

/// Feeds `range` of the text to the builder.
pub fn scan(builder: &mut Builder, source: Located, range: Range<usize>) {
    let mut at = range.start;
    while let Some(c) = source.text[at..range.end].chars().next() {
        let rest = &source.text[at..range.end];
        at += if is_han(c) {
            builder.unit(Unit::Han(c), source.span(at, c.len_utf8()));
            c.len_utf8()
        } else if let Some((unit, length)) = other_unit(c, rest, &source.text[range.start..at]) {
            builder.unit(unit, source.span(at, length));
            length
        } else if let Some(length) = footnote_length(c, rest).or_else(|| glyphs::tag_length(rest)) {
            length
        } else {
            sign(builder, c, rest, source.span(at, c.len_utf8()));
            c.len_utf8()
        };
    }
}

/// The unit of text other than a Chinese character that `rest` begins with, and its length.
fn other_unit(c: char, rest: &str, before: &str) -> Option<(Unit, usize)> {
    match c {
        '，' | '。' | MASK => None,
        '&' => glyphs::entity_length(rest).map(|length| (Unit::StandIn, length)),
        '{' => enclosed(rest, '}', 16).map(|parts| (Unit::StandIn, parts.len() + 2)),
        // CBETA composes rare characters thus: [口*爾].
        '[' => enclosed(rest, ']', 24)
            .filter(|parts| parts.contains(['*', '/', '+', '@']) && parts.contains(is_han))
            .map(|parts| (Unit::StandIn, parts.len() + 2)),
        '⿰'..='⿻' => Some((Unit::StandIn, glyphs::description_length(rest))),
        '○' => before
            .ends_with(glyphs::is_numeral)
            .then_some((Unit::Han('〇'), c.len_utf8()))
            .filter(|_| rest[c.len_utf8()..].starts_with(|next| glyphs::is_numeral(next) || next == '年')),
        _ if glyphs::is_stand_in(c) => Some((Unit::StandIn, c.len_utf8())),
        _ if glyphs::is_latin_or_digit(c) => {
            Some((if c.is_numeric() { Unit::Number } else { Unit::Word }, glyphs::word_length(rest)))
        }
        _ if c.is_alphabetic() && !glyphs::extends_cluster(c) => {
            Some((if glyphs::is_syllabic(c) { Unit::Syllable } else { Unit::Word }, c.len_utf8()))
        }
        _ => None,
    }
}

/// The length of a footnote number such as `[一]`, `〖1〗` or `[^2]`.
fn footnote_length(c: char, rest: &str) -> Option<usize> {
    let closer = match c {
        '[' => ']',
        '［' => '］',
        '〔' => '〕',
        '〖' => '〗',
        _ => return None,
    };
    let inside = enclosed(rest, closer, 8)?;
    let number = inside.trim_start_matches(['注', '註', '^']);
    number.chars().all(glyphs::is_numeral).then_some(c.len_utf8() + inside.len() + closer.len_utf8())
}

/// A mark, bracket, space or symbol.
fn sign(builder: &mut Builder, c: char, rest: &str, span: Range<usize>) {
    if let Some(mark) = mark_of(c) {
        if matches!(c, '「' | '“') || builder.style.used.is_none() {
            builder.style.used = StyleClues::of_glyph(c).or(builder.style.used);
        }
        return builder.mark(mark, c, span);
    }
    match c {
        '（' | '(' | '︵' => builder.open_note(')'),
        '）' | ')' | '︶' => builder.close_note(')'),
        '【' => builder.open_note('】'),
        '〖' => builder.open_note('〗'),
        NOTE_OPEN => builder.open_note(NOTE_CLOSE),
        '】' | '〗' | NOTE_CLOSE => builder.close_note(c),
        // Wikisource sets notes in the brackets that others keep for the titles of chapters.
        '〈' if !is_title(rest) => builder.open_note('〉'),
        '〉' if builder.awaits('〉') && !builder.in_title() => builder.close_note('〉'),
        '〈' if !builder.in_title() => builder.mark(Mark::OpenTitle, c, span),
        '〉' if builder.in_title() && !rest['〉'.len_utf8()..].starts_with('》') => {
            builder.mark(Mark::CloseTitle, c, span)
        }
        '[' | '［' | '〔' | '〈' | '<' | MASK_OPEN => builder.attach_to_next(span),
        ']' | '］' | '〕' | '〉' | '>' | MASK_CLOSE => builder.attach_to_last(span),
        '"' | '＂' => builder.straight_quote(c, span),
        '…' | '⋯' | '—' | '―' | '─' | '－' | '-' | '·' | '‧' | '・' | '•' | '～' | '~' => {
            builder.gap(Gap::Settled)
        }
        '○' if builder.circles_part => builder.part(),
        '○' | '◯' | '◎' | '●' => builder.gap(Gap::Pause),
        MASK => {}
        _ if c.is_whitespace() => builder.space(),
        _ if glyphs::extends_cluster(c) => builder.attach_to_last(span),
        _ => {}
    }
}

/// The mark that `c` is outside a Latin word, half-width ones included.
pub fn mark_of(c: char) -> Option<Mark> {
    let stop = match c {
        ',' => Stop::Comma,
        '.' | '．' | '﹒' => Stop::Period,
        ';' => Stop::Semicolon,
        ':' => Stop::Colon,
        '?' => Stop::Question,
        '!' => Stop::Exclamation,
        _ => return Mark::from_char(c),
    };
    Some(Mark::Stop(stop))
}

fn is_title(rest: &str) -> bool {
    enclosed(rest, '〉', 10).is_some_and(|inside| inside.chars().all(|c| mark_of(c).is_none()))
}
