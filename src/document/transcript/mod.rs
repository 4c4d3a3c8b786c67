//! The running text of a source without its markup, which is what a form writes and the reader reads.

mod elements;
mod escapes;
mod map;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::passage::Record;
pub use elements::{Element, Role, is_label};
pub use map::Map;
use map::Piece;

/// How a stretch of the transcript is to be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Treatment {
    /// As plain text is, by the layout of its lines.
    #[default]
    Lines,
    /// Every line ends in a pause.
    Poem,
    /// As one paragraph, or the end of one.
    Prose,
    /// As a line of verse: a pause follows, and the text goes on.
    Verse,
    /// It is shown, and gets no marks.
    Heading,
    /// As a field of a record: a whole text with a layout of its own.
    Field,
    /// As an element of an array of lines.
    Element,
    /// It is empty. The fields that follow belong to this record.
    Record(Option<Arc<Record>>),
}

/// A length of the transcript, to look back from or to go back to.
#[derive(Clone, Copy)]
pub struct Place {
    text: usize,
    pieces: usize,
    last: Option<usize>,
    opening: Option<usize>,
}

/// Offsets in the transcript count from its start, and those in the source from [`Self::origin`].
#[derive(Default)]
pub struct Transcript {
    /// The offset of the part of the source that a form has been given.
    pub origin: usize,
    /// The treatment of text that is not set apart.
    pub usual: Treatment,
    pub map: Map,
    /// Where each stretch ends. What follows the last is read as [`Treatment::Lines`].
    pub stretches: VecDeque<(usize, Treatment)>,
    /// The text from offset `base` on.
    text: String,
    base: usize,
    /// The piece that closing markup would belong to, and the start of markup that waits for a piece.
    last: Option<usize>,
    opening: Option<usize>,
    /// How many elements are open whose contents are not read, and how many notes.
    hidden: usize,
    notes: usize,
}

impl Transcript {
    pub fn len(&self) -> usize {
        self.base + self.text.len()
    }

    /// The text from `range.start`, or from as early as it is still held, and where that is.
    pub fn held(&self, range: Range<usize>) -> (&str, usize) {
        let start = range.start.max(self.base);
        (&self.text[start - self.base..range.end - self.base], start)
    }

    /// Lets go of the text before `at`. No element may be open.
    pub fn forget(&mut self, at: usize) {
        self.text.drain(..at - self.base);
        self.base = at;
        self.map.forget(at);
        self.leave_edges();
    }

    /// Copies `range` of the source.
    pub fn copy(&mut self, source: &str, range: Range<usize>) {
        self.write(&source[range.clone()], range);
    }

    /// Writes the one character that the bytes of `span` stand for.
    pub fn put(&mut self, c: char, span: Range<usize>) {
        self.write(c.encode_utf8(&mut [0; 4]), span);
    }

    fn write(&mut self, text: &str, span: Range<usize>) {
        if text.is_empty() || self.hidden > 0 {
            return;
        }
        let source = self.origin + span.start..self.origin + span.end;
        let outer = self.opening.take().unwrap_or(source.start)..source.end;
        let piece = Piece { text: self.len()..self.len() + text.len(), source, outer };
        self.text.push_str(text);
        match self.map.pieces.last_mut().filter(|last| last.is_continued_by(&piece)) {
            Some(last) => {
                (last.text.end, last.source.end, last.outer.end) =
                    (piece.text.end, piece.source.end, piece.outer.end)
            }
            None => self.map.pieces.push(piece),
        }
        self.last = Some(self.map.pieces.len() - 1);
    }

    /// A mark before the next character goes at byte `at`, or further out.
    pub fn open_at(&mut self, at: usize) {
        if self.hidden == 0 {
            self.opening.get_or_insert(self.origin + at);
        }
    }

    /// A mark after the last character goes at byte `at`.
    pub fn close_at(&mut self, at: usize) {
        if let Some(last) = self.last.filter(|_| self.hidden == 0) {
            self.map.pieces[last].outer.end = self.origin + at;
        }
    }

    /// No markup from here on belongs to the text before, and none before to the text after.
    pub fn leave_edges(&mut self) {
        (self.last, self.opening) = (None, None);
    }

    /// Ends a line at byte `at`. A note has no lines.
    pub fn break_line(&mut self, at: usize) {
        self.put_line_break('\n', at..at);
    }

    /// The same with the source's own CR or LF.
    pub fn copy_line_break(&mut self, source: &str, at: usize) {
        self.put_line_break(source.as_bytes()[at].into(), at..at + 1);
    }

    fn put_line_break(&mut self, c: char, span: Range<usize>) {
        if self.hidden == 0 {
            self.put(if self.notes > 0 { ' ' } else { c }, span);
            self.leave_edges();
        }
    }

    /// Leaves a blank line at byte `at`, unless there is one, or nothing to part.
    pub fn break_paragraph(&mut self, at: usize) {
        let text = self.unended();
        let breaks = text.bytes().rev().take(2).take_while(|&byte| byte == b'\n').count();
        for _ in breaks..if text.is_empty() { 0 } else { 2 } {
            self.break_line(at);
        }
        if self.hidden == 0 {
            self.leave_edges();
        }
    }

    /// The text that belongs to no stretch yet.
    pub fn unended(&self) -> &str {
        self.held(self.stretches.back().map_or(0, |last| last.0)..self.len()).0
    }

    /// Ends a stretch, which has all the text since the last.
    pub fn end(&mut self, treatment: Treatment) {
        let ends_note = self.notes > 0 && !matches!(treatment, Treatment::Prose | Treatment::Verse);
        if self.hidden == 0 && !ends_note {
            self.stretches.push_back((self.len(), treatment));
            self.leave_edges();
        }
    }

    /// Ends a stretch of the usual kind.
    pub fn part(&mut self) {
        self.end(self.usual.clone());
    }

    /// Makes the text since `place` a stretch of its own, unless one has ended in it.
    pub fn set_apart(&mut self, place: Place, treatment: Treatment) {
        if self.hidden + self.notes == 0 && self.stretches.back().is_none_or(|last| last.0 <= place.text) {
            self.stretches.push_back((place.text, self.usual.clone()));
            self.end(treatment);
        }
    }

    pub fn place(&self) -> Place {
        Place { text: self.len(), pieces: self.map.pieces.len(), last: self.last, opening: self.opening }
    }

    pub fn since(&self, place: Place) -> &str {
        self.held(place.text.min(self.len())..self.len()).0
    }

    /// Takes back what has been written since `place`.
    pub fn rewind(&mut self, place: Place) {
        if place.text >= self.len() {
            return;
        }
        self.text.truncate(place.text - self.base);
        self.map.pieces.truncate(place.pieces);
        if let Some(last) = self.map.pieces.last_mut().filter(|last| last.text.end > place.text) {
            let end = last.source_at(place.text);
            (last.text.end, last.source.end, last.outer.end) = (place.text, end, end);
        }
        self.map.seals.truncate(self.map.seals.partition_point(|seal| seal.start < place.text));
        self.stretches.truncate(self.stretches.partition_point(|stretch| stretch.0 <= place.text));
        (self.last, self.opening) = (place.last.filter(|&last| last < self.map.pieces.len()), place.opening);
    }
}
