//! From offsets in a transcript back to offsets in its source.

use std::ops::Range;

use crate::document::passage::Passage;
use crate::text::Gap;

/// The pieces and seals that are kept behind the reader, for the context of a long passage.
const KEPT: usize = 1024;

/// A stretch of the transcript, and the bytes that it came from. Either it is a copy of them, or each of
/// its characters stands for an equal share, as in a row of escapes.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: Range<usize>,
    pub source: Range<usize>,
    /// `source` with the markup at its edges that a new mark must stay outside of.
    pub outer: Range<usize>,
}

impl Piece {
    pub fn source_at(&self, at: usize) -> usize {
        let passed = at.saturating_sub(self.text.start);
        let (text, source) = (self.text.len() as u64, self.source.len() as u64);
        self.source.start + if text == source { passed } else { (passed as u64 * source / text) as usize }
    }

    /// Whether `next` goes on from here at the same rate.
    pub fn is_continued_by(&self, next: &Self) -> bool {
        let product = |a: &Self, b: &Self| a.text.len() as u64 * b.source.len() as u64;
        [self.outer.end, next.outer.start, next.source.start] == [self.source.end; 3]
            && product(self, next) == product(next, self)
    }
}

#[derive(Default)]
pub struct Map {
    pub pieces: Vec<Piece>,
    /// Stretches of the transcript that no mark may enter, in order and apart.
    pub seals: Vec<Range<usize>>,
}

impl Map {
    /// The pieces that overlap `text`, or else the nearest one.
    pub fn pieces(&self, text: Range<usize>) -> &[Piece] {
        let first = self.pieces.partition_point(|piece| piece.text.end <= text.start);
        let rest = &self.pieces[first.min(self.pieces.len().saturating_sub(1))..];
        &rest[..rest.partition_point(|piece| piece.text.start < text.end).max(1).min(rest.len())]
    }

    /// The first byte of the source at which a mark before the text at `at` could go.
    pub fn start(&self, at: usize) -> usize {
        outer(self.pieces(at..at + 1), &(at..at + 1)).start
    }

    pub fn seal(&mut self, mut text: Range<usize>) {
        while let Some(inner) = self.seals.pop_if(|last| last.end > text.start) {
            text = text.start.min(inner.start)..text.end.max(inner.end);
        }
        self.seals.push(text);
    }

    /// Gives a passage of the transcript the offsets of the source.
    pub fn relocate(&self, passage: &mut Passage) {
        self.settle(passage);
        let marks = passage.placed.iter().chain(&passage.loose).map(|mark| &mark.span);
        let ends = passage.spans.first().into_iter().chain(passage.spans.last());
        let extent = marks.chain(ends).cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let pieces = self.pieces(extent.unwrap_or_default());
        passage.spans.iter_mut().for_each(|span| *span = outer(pieces, span));
        for mark in passage.placed.iter_mut().chain(&mut passage.loose) {
            let (first, last) = ends_of(pieces, &mark.glyph);
            mark.glyph = first.source_at(mark.glyph.start)..last.source_at(mark.glyph.end);
            mark.span = outer(pieces, &mark.span);
        }
    }

    /// Settles the gaps that lie inside a seal.
    fn settle(&self, passage: &mut Passage) {
        let (spans, gaps) = (&passage.spans, &mut passage.text.gaps);
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return };
        let end = passage.placed.last().map_or(last.end, |mark| mark.span.end.max(last.end));
        let seals = &self.seals[self.seals.partition_point(|seal| seal.end <= first.start)..];
        for seal in seals.iter().take_while(|seal| seal.start < last.end) {
            let from = spans.partition_point(|span| span.end <= seal.start);
            let is_inside = |&gap: &usize| spans.get(gap + 1).map_or(end, |next| next.start) < seal.end;
            (from..spans.len()).take_while(is_inside).for_each(|gap| gaps[gap] = Gap::Settled);
        }
    }

    /// Forgets most of what lies before `at`.
    pub fn forget(&mut self, at: usize) {
        self.pieces.drain(..self.pieces.partition_point(|piece| piece.text.end <= at).saturating_sub(KEPT));
        self.seals.drain(..self.seals.partition_point(|seal| seal.end <= at).saturating_sub(KEPT));
    }
}

fn ends_of<'a>(pieces: &'a [Piece], text: &Range<usize>) -> (&'a Piece, &'a Piece) {
    let rest = &pieces[pieces.partition_point(|piece| piece.text.end <= text.start).min(pieces.len() - 1)..];
    (&rest[0], rest.iter().find(|piece| piece.text.end >= text.end).unwrap_or(&rest[rest.len() - 1]))
}

fn outer(pieces: &[Piece], text: &Range<usize>) -> Range<usize> {
    let (first, last) = ends_of(pieces, text);
    let start = if text.start == first.text.start { first.outer.start } else { first.source_at(text.start) };
    start..if text.end == last.text.end { last.outer.end } else { last.source_at(text.end) }
}
