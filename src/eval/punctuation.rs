//! A passage's punctuation as written, glyph by glyph.

use super::gap::GapMarks;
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
        Self::written(marks, |_| "")
    }

    /// [`Marks`] know neither a quotation mark's level nor a doubled stop, so `source(gap)`, the
    /// run of marks that the file has there, is preferred unless it misses some of them.
    pub fn written<'a>(marks: &[Marks], source: impl Fn(usize) -> &'a str) -> Self {
        let mut punctuation = Self { gaps: Vec::with_capacity(marks.len() + 1), malformed: false };
        let (mut depth, mut open, mut implied) = (0, Vec::new(), String::new());
        for gap in 0..=marks.len() {
            let left = gap.checked_sub(1).map_or_else(Marks::default, |i| marks[i]);
            let right = marks.get(gap).copied().unwrap_or_default();
            implied.clear();
            if (left, right) != Default::default() {
                let both = left.after().chain(right.before());
                implied.extend(both.map(|mark| mark.glyph(QuoteStyle::Curly, &mut depth)));
            }
            let run = source(gap);
            let is_whole = run.chars().count() >= implied.chars().count();
            punctuation.push(if is_whole { run } else { &implied }, &mut open);
        }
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
