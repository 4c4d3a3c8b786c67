//! Reads running text: its characters, marks, brackets and stand-ins.

use std::ops::Range;

use super::builder::{Builder, Seen, Unit};
use super::glyphs::{self, enclosed, is_han};
use super::style::StyleClues;
use crate::text::{Cue, Gap, Mark, Stop};

/// The brackets that a form puts around a note which its markup sets apart.
pub const NOTE_OPEN: char = '\u{e}';
pub const NOTE_CLOSE: char = '\u{f}';

const LONGEST_LINK: usize = 600;

/// Text, and where it stands in the input.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub text: &'a str,
    pub origin: usize,
}

impl<'a> Located<'a> {
    pub fn new(text: &'a str, origin: usize) -> Self {
        Self { text, origin }
    }

    fn span(&self, at: usize, length: usize) -> Range<usize> {
        self.origin + at..self.origin + at + length
    }
}

/// One of the things that running text is made of.
pub enum Token {
    Unit(Unit),
    /// A correction such as `[去>退]`, with the bytes within it of the reading that is meant.
    Correction(Range<usize>),
    /// An accent, a kaeriten or the like, which belongs with the character before.
    Gloss,
    /// A tag or a footnote number.
    Markup,
    /// A mark, bracket, space or symbol.
    Sign(char),
}

/// Feeds `range` of the text to the builder.
pub fn scan(builder: &mut Builder, source: Located, range: Range<usize>) {
    builder.seen.push(Seen::Text(source.span(range.start, range.len())));
    let (text, mut at) = (&source.text[range.clone()], 0);
    while at < text.len() {
        let (token, length) = token(text, at);
        let (start, span) = (range.start + at, source.span(range.start + at, length));
        match token {
            Token::Unit(Unit::Number)
                if builder.is_at_start() && numbers_a_paragraph(&text[at + length..]) => {}
            Token::Unit(unit) => builder.unit(unit, span),
            Token::Correction(reading) => correct(builder, source, start..start + length, reading),
            Token::Gloss => builder.attach_to_last(span),
            Token::Markup => {}
            Token::Sign(c) => sign(builder, c, &text[at..], span),
        }
        at += length;
    }
}

/// The token at byte `at` of `text`, and its length.
pub fn token(text: &str, at: usize) -> (Token, usize) {
    let rest = &text[at..];
    let c = rest.chars().next().expect("a token begins before the end");
    if is_han(c) {
        (Token::Unit(Unit::Han(glyphs::ordinary_form(c))), c.len_utf8())
    } else if matches!(c, '，' | '。' | '\u{3000}') {
        (Token::Sign(c), c.len_utf8())
    } else if let Some(length) = glyphs::gloss_length(text, at) {
        (Token::Gloss, length)
    } else if let Some((reading, length)) = glyphs::correction(rest) {
        (Token::Correction(reading), length)
    } else if let Some((unit, length)) = other_unit(c, rest, &text[..at]) {
        (Token::Unit(unit), length)
    } else if let Some(length) =
        footnote_length(c, rest).or_else(|| glyphs::tag_length(rest)).or_else(|| org_length(rest))
    {
        (Token::Markup, length)
    } else {
        (Token::Sign(c), c.len_utf8())
    }
}

/// Whether a number that begins a text, and that `rest` follows, is no part of it.
fn numbers_a_paragraph(rest: &str) -> bool {
    !rest.trim_start().starts_with(|c| "年月日世歲岁人個个里卷".contains(c))
}

/// Reads the reading of a correction, so that no mark goes inside its brackets.
fn correct(builder: &mut Builder, source: Located, whole: Range<usize>, reading: Range<usize>) {
    let (text, mut at) = (&source.text[whole.start..whole.start + reading.end], reading.start);
    while at < text.len() {
        let (token, length) = token(text, at);
        let from = if at == reading.start { 0 } else { at };
        let to = if at + length == text.len() { whole.len() } else { at + length };
        let span = source.span(whole.start + from, to - from);
        if at > reading.start {
            builder.gap(Gap::Settled);
        }
        match token {
            Token::Unit(unit) => builder.unit(unit, span),
            _ => builder.attach_to_last(span),
        }
        at += length;
    }
}

/// The unit of text other than a Chinese character that `rest` begins with, and its length.
fn other_unit(c: char, rest: &str, before: &str) -> Option<(Unit, usize)> {
    let stand_in = |length: usize| (Unit::StandIn, length);
    match c {
        '&' => glyphs::entity_length(rest).map(stand_in),
        '{' => enclosed(rest, '}', 16).map(|parts| stand_in(parts.len() + 2)),
        '[' => glyphs::composition_length(rest).map(stand_in),
        // Aozora Bunko describes a rare character after this sign.
        '※' => {
            glyphs::gaiji_note_length(&rest[c.len_utf8()..]).map(|length| stand_in(c.len_utf8() + length))
        }
        '⿰'..='⿻' => Some(stand_in(glyphs::description_length(rest))),
        '○' => before
            .ends_with(glyphs::is_numeral)
            .then_some((Unit::Han('〇'), c.len_utf8()))
            .filter(|_| rest[c.len_utf8()..].starts_with(|next| glyphs::is_numeral(next) || next == '年')),
        _ if glyphs::is_stand_in(c) => Some(stand_in(c.len_utf8())),
        _ if glyphs::is_latin_or_digit(c) => {
            Some((if c.is_numeric() { Unit::Number } else { Unit::Word }, glyphs::word_length(rest)))
        }
        _ if c.is_alphabetic() => {
            Some((if glyphs::is_syllabic(c) { Unit::Syllable } else { Unit::Word }, c.len_utf8()))
        }
        _ => None,
    }
}

/// The length of a footnote number such as `[一]`, `〖1〗`, `[^2]` or CBETA's `[01A]` and `[＊]`.
fn footnote_length(c: char, rest: &str) -> Option<usize> {
    let closer = match c {
        '[' => ']',
        '［' => '］',
        '〔' => '〕',
        '〖' => '〗',
        _ => return None,
    };
    let inside = enclosed(rest, closer, 8)?;
    let number = inside.trim_start_matches(['注', '註', '^', '＊']).trim_end_matches(['A', 'B', 'C']);
    number.chars().all(glyphs::is_numeral).then_some(c.len_utf8() + inside.len() + closer.len_utf8())
}

/// The length of a link or a footnote of Org mode's, which Kanripo's files may hold.
fn org_length(rest: &str) -> Option<usize> {
    let closer = [("[[", "]]"), ("[fn:", "]")].iter().find(|pair| rest.starts_with(pair.0))?.1;
    Some(rest[..rest.floor_char_boundary(LONGEST_LINK)].find(closer)? + closer.len())
}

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
        '[' | '［' | '〔' | '〈' | '<' => builder.attach_to_next(span),
        ']' | '］' | '〕' | '〉' | '>' => builder.attach_to_last(span),
        '"' | '＂' => builder.straight_quote(c, span),
        '…' | '⋯' | '—' | '―' | '─' | '－' | '-' | '·' | '‧' | '・' | '•' | '～' | '~' => {
            builder.gap(Gap::Settled)
        }
        '○' | '◯' | '◎' | '●' => builder.gap(Gap::Hint(Cue::Circle)),
        _ if c.is_whitespace() => builder.space(),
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
