//! A passage's punctuation as written, glyph by glyph.

use super::gap::GapMarks;
use crate::document::PlacedMark;
use crate::proofread::written::Written;
use crate::text::{Mark, Marks, QuoteStyle};

/// The marks in every gap of one passage.
#[derive(Clone, Debug, Default)]
pub(super) struct Punctuation {
    pub gaps: Vec<GapMarks>,
    /// It has an unpaired mark, two stops in a row, or a stop just after an opening mark.
    pub malformed: bool,
}

impl Punctuation {
    /// The punctuation that `marks` make when they are written out.
    pub fn of(marks: &[Marks]) -> Self {
        let mut depth = 0;
        Self::from_gaps((0..=marks.len()).map(|gap| {
            let left = gap.checked_sub(1).map_or_else(Marks::default, |i| marks[i]);
            let right = marks.get(gap).copied().unwrap_or_default();
            left.after().chain(right.before()).map(|mark| mark.glyph(QuoteStyle::Curly, &mut depth)).collect()
        }))
    }

    /// That of a file. Unlike [`Marks`], it knows each quotation mark's level, and doubled stops.
    pub fn written(written: &Written) -> Self {
        let full_width = |placed: &PlacedMark| match Mark::from_char(placed.written) {
            Some(_) => placed.written,
            None => placed.mark.glyph(QuoteStyle::Curly, &mut 0),
        };
        Self::from_gaps(
            (0..=written.passage.text.len()).map(|gap| written.in_gap(gap).map(full_width).collect()),
        )
    }

    fn from_gaps(gaps: impl Iterator<Item = String>) -> Self {
        let (mut punctuation, mut open) = (Self::default(), Vec::new());
        gaps.for_each(|glyphs| punctuation.push(&glyphs, &mut open));
        punctuation.malformed |= !open.is_empty();
        punctuation
    }

    fn push(&mut self, glyphs: &str, open: &mut Vec<usize>) {
        let mut gap = GapMarks::default();
        let mut stop_may_follow = true;
        for glyph in glyphs.chars() {
            gap.add(glyph);
            let opens = Mark::from_char(glyph).is_some_and(Mark::opens);
            let kind = GapMarks::paired_kind(glyph);
            match kind {
                None => self.malformed |= !stop_may_follow,
                Some(kind) if opens => open.push(kind),
                Some(kind) => self.malformed |= open.pop() != Some(kind - 1),
            }
            stop_may_follow = kind.is_some() && !opens;
        }
        self.gaps.push(gap);
    }
}
