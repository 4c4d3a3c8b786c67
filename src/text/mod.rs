//! A text is characters and the gaps between them.

mod fold;
mod gap;
mod marks;
pub(crate) mod pieces;
mod vocabulary;

use std::ops::Range;

pub(crate) use fold::Fold;
pub use gap::{Cue, Gap};
pub use marks::{Mark, Marks, QuoteStyle, Stop};
pub(crate) use vocabulary::Vocabulary;

/// Stands for one character that has no code point: an entity, a lacuna, a Latin word.
pub const UNKNOWN: char = '□';

/// One paragraph, poem or note, as models see it. The three vectors have one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub chars: Vec<char>,
    /// The marks already present around each character.
    pub marks: Vec<Marks>,
    pub gaps: Vec<Gap>,
    /// How many characters at each end only give context, in a piece of a longer text.
    pub context: (usize, usize),
    /// The text breaks off, so its last gap is not owed a stop.
    pub fragment: bool,
}

impl Text {
    /// Splits a bare line into characters and marks. Files go through [`crate::document`].
    pub fn parse(line: &str) -> Self {
        let mut text = Self::default();
        let mut opening = Marks::default();
        for c in line.chars() {
            match (Mark::from_char(c), text.marks.last_mut()) {
                (None, _) => text.push(c, std::mem::take(&mut opening)),
                (Some(mark), _) if mark.opens() => opening.add(mark),
                (Some(mark), Some(last)) => last.add(mark),
                (Some(_), None) => {}
            }
        }
        text
    }

    pub fn push(&mut self, c: char, marks: Marks) {
        self.chars.push(c);
        self.marks.push(marks);
        self.gaps.push(Gap::Free);
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chars.is_empty()
    }

    /// The characters that may gain marks: all but the context.
    pub fn body(&self) -> Range<usize> {
        self.context.0..self.len() - self.context.1
    }

    /// Whether the last character is the true end, where a sentence must close.
    pub fn is_complete(&self) -> bool {
        !self.fragment && self.context.1 == 0
    }

    /// The same characters with nothing known about their gaps.
    pub fn bare(&self) -> Self {
        Self { marks: vec![Marks::default(); self.len()], gaps: vec![Gap::Free; self.len()], ..self.clone() }
    }

    /// The characters of `window` as a text of their own, in which all but `body` is context.
    pub(crate) fn excerpt(&self, window: Range<usize>, body: Range<usize>) -> Self {
        Self {
            chars: self.chars[window.clone()].to_vec(),
            marks: self.marks[window.clone()].to_vec(),
            context: (body.start - window.start, window.end - body.end),
            gaps: self.gaps[window].to_vec(),
            fragment: self.fragment,
        }
    }

    /// The characters with `marks` around them, as one line.
    pub fn render(&self, marks: &[Marks], style: QuoteStyle) -> String {
        let (mut line, mut depth) = (String::new(), 0);
        for (&c, marks) in self.chars.iter().zip(marks) {
            line.extend(marks.before().map(|mark| mark.glyph(style, &mut depth)));
            line.push(c);
            line.extend(marks.after().map(|mark| mark.glyph(style, &mut depth)));
        }
        line
    }
}
