//! The marks of a passage glyph by glyph, as its file has them.

use std::ops::Range;

use crate::document::{Passage, PlacedMark};

/// A passage and its marks in file order. Gap `n` is the place after `n` characters.
pub(crate) struct Written<'a> {
    pub passage: &'a Passage,
    /// Each with its gap.
    pub marks: Vec<(usize, &'a PlacedMark)>,
}

impl<'a> Written<'a> {
    pub fn new(passage: &'a Passage) -> Self {
        let mut written = Self { passage, marks: Vec::new() };
        let marks = passage.placed.iter().chain(&passage.loose);
        written.marks = marks.map(|mark| (written.gap_at(mark.glyph.start), mark)).collect();
        written.marks.sort_by_key(|(_, mark)| mark.glyph.start);
        written
    }

    /// The gap that holds the place before `byte`.
    pub fn gap_at(&self, byte: usize) -> usize {
        self.passage.spans.partition_point(|span| span.start < byte)
    }

    pub fn in_gap(&self, gap: usize) -> impl DoubleEndedIterator<Item = &'a PlacedMark> + Clone {
        let [start, end] = [gap, gap + 1].map(|gap| self.marks.partition_point(|mark| mark.0 < gap));
        self.marks[start..end].iter().map(|&(_, mark)| mark)
    }

    /// Where a gap begins in the file.
    pub fn start_of(&self, gap: usize) -> usize {
        match gap.checked_sub(1) {
            Some(before) => self.passage.spans[before].end,
            None => self.in_gap(0).next().map_or(self.passage.spans[0].start, |mark| mark.glyph.start),
        }
    }

    /// The marks in `gaps` and the characters between those, each with its first byte.
    pub fn signs(&self, gaps: Range<usize>) -> impl Iterator<Item = (usize, char)> {
        let Passage { text, spans, .. } = self.passage;
        (gaps.start..gaps.end.min(text.len() + 1)).flat_map(move |gap| {
            let before = (gap > gaps.start).then(|| (spans[gap - 1].start, text.chars[gap - 1]));
            before.into_iter().chain(self.in_gap(gap).map(|mark| (mark.glyph.start, mark.written)))
        })
    }
}
