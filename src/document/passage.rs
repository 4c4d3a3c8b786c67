//! A text, and where in the source its characters and marks stand.

use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;

use crate::text::{Mark, Marks, QuoteStyle, Text};

/// One paragraph, poem or note.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub text: Text,
    /// The bytes of each character, with any brackets or emphasis that a mark must stay outside of.
    pub spans: Vec<Range<usize>>,
    /// The marks that the source has, in order.
    pub placed: Vec<PlacedMark>,
    /// The marks that belong to no character, such as an opener at the very end. `index` is the nearest.
    pub(crate) loose: Vec<PlacedMark>,
    pub is_note: bool,
    /// A bracket had no partner, so a note may have been read as main text.
    pub unbalanced: bool,
    /// For a JSON array, the number of characters read at the end of each element.
    pub element_ends: Vec<usize>,
    /// The JSON record that the passage belongs to, if it has a title or a dynasty.
    pub record: Option<Arc<Record>>,
    pub(super) curly_quotes: bool,
}

/// What a JSON record says about its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// From `title`, else `rhythmic` or `chapter`.
    pub title: Option<String>,
    pub dynasty: Option<String>,
    /// The tune of a ci, from `rhythmic`.
    pub tune: Option<String>,
}

/// A mark that the source has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedMark {
    /// The character that it opens before, or follows.
    pub index: usize,
    pub mark: Mark,
    /// Its bytes, with any markup after it that a new mark must stay outside of.
    pub span: Range<usize>,
    /// The bytes of the mark alone, escaped or not.
    pub(crate) glyph: Range<usize>,
    /// The character that the source writes it with.
    pub(crate) written: char,
}

/// A mark to write into the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insertion {
    pub byte: usize,
    /// The character that it opens before, or follows.
    pub index: usize,
    pub mark: Mark,
    pub glyph: char,
}

impl Passage {
    /// The quotation marks that the text uses already, else those that suit its script.
    pub fn quote_style(&self) -> QuoteStyle {
        if self.curly_quotes { QuoteStyle::Curly } else { QuoteStyle::Corner }
    }

    /// The marks that the source has around character `index`.
    pub fn placed_at(&self, index: usize) -> &[PlacedMark] {
        placed_at(&self.placed, index)
    }

    /// The bytes from the first place where a new mark could go to the last.
    pub(super) fn extent(&self) -> Range<usize> {
        let (first, last) = (self.text.body().start, self.text.body().end - 1);
        let (start, end) = (self.spans[first].start, self.spans[last].end);
        let start = self.placed_at(first).first().map_or(start, |placed| placed.span.start.min(start));
        start..self.placed_at(last).last().map_or(end, |placed| placed.span.end.max(end))
    }

    /// Where to write those of `marks` (one for each character) that the source lacks, in order.
    pub fn insertions(&self, marks: &[Marks]) -> Vec<Insertion> {
        self.insertions_among(&self.text.marks, &self.placed, marks, self.quote_style())
    }

    /// The same, when the source has only `own` marks, which stand at `placed`.
    pub(super) fn insertions_among(
        &self,
        own: &[Marks],
        placed: &[PlacedMark],
        marks: &[Marks],
        style: QuoteStyle,
    ) -> Vec<Insertion> {
        let (mut insertions, mut depth) = (Vec::new(), 0);
        for index in self.text.body().filter(|&index| marks[index] != Marks::default()) {
            let (own, all) = (own[index], marks[index]);
            let placed = if own == Marks::default() { &[] } else { placed_at(placed, index) };
            let (openers, followers) = placed.split_at(placed.partition_point(|placed| placed.mark.opens()));
            let mut insert = |byte, mark: Mark, is_new: bool| {
                let glyph = mark.glyph(style, &mut depth);
                insertions.extend(is_new.then_some(Insertion { byte, index, mark, glyph }));
            };

            // A new quotation opens outside the source's title mark, a new title inside its quotes.
            let title = openers.iter().find(|placed| placed.mark == Mark::OpenTitle);
            let start = self.spans[index].start;
            for n in 0..all.open_quotes {
                insert(title.map_or(start, |title| title.span.start), Mark::OpenQuote, n >= own.open_quotes);
            }
            insert(start, Mark::OpenTitle, all.open_title && !own.open_title);

            let mut byte = self.spans[index].end;
            for mark in all.after() {
                let is_new = match mark {
                    Mark::Stop(_) => own.stop.is_none(),
                    Mark::CloseTitle => !own.close_title,
                    _ => own.close_quotes == 0,
                };
                insert(byte, mark, is_new);
                let same_kind = |placed: &&PlacedMark| discriminant(&placed.mark) == discriminant(&mark);
                if let Some(last) = followers.iter().rfind(same_kind) {
                    byte = byte.max(last.span.end);
                }
            }
        }
        insertions
    }
}

fn placed_at(placed: &[PlacedMark], index: usize) -> &[PlacedMark] {
    let rest = &placed[placed.partition_point(|placed| placed.index < index)..];
    &rest[..rest.partition_point(|placed| placed.index == index)]
}
