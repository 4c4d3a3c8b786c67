//! The marks of one gap, in the form in which they are compared.

use crate::text::{Mark, Marks, QuoteStyle, Stop};

/// The paired marks that are told apart. 「」『』 count as “”‘’.
const PAIRED: [char; 6] = ['“', '”', '‘', '’', '《', '》'];

/// The marks between two characters. A text of `n` characters has `n + 1` gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GapMarks {
    /// The first stop in the gap.
    pub stop: Option<Stop>,
    /// How many there are of each of “ ” ‘ ’ 《 》.
    pub paired: [u8; PAIRED.len()],
}

impl GapMarks {
    /// The gaps around characters that have `marks`, with quotations alternating as they nest.
    pub fn around(marks: &[Marks]) -> impl Iterator<Item = Self> {
        let mut depth = 0;
        (0..=marks.len()).map(move |i| {
            let left = i.checked_sub(1).map_or_else(Marks::default, |i| marks[i]);
            let right = marks.get(i).copied().unwrap_or_default();
            let mut gap = Self { stop: left.stop, ..Self::default() };
            if left.close_quotes > 0 || left.close_title || right.open_quotes > 0 || right.open_title {
                for mark in left.after().chain(right.before()) {
                    gap.add(mark.glyph(QuoteStyle::Curly, &mut depth));
                }
            }
            gap
        })
    }

    /// Records the next glyph in the gap. Anything but a mark is passed over.
    pub fn add(&mut self, glyph: char) {
        let inner = 2 * usize::from(matches!(glyph, '‘' | '’' | '『' | '』' | '﹃' | '﹄'));
        let index = match Mark::from_char(glyph) {
            None => return,
            Some(Mark::Stop(stop)) => return self.stop = self.stop.or(Some(stop)),
            Some(Mark::OpenQuote) => inner,
            Some(Mark::CloseQuote) => inner + 1,
            Some(Mark::OpenTitle) => 4,
            Some(Mark::CloseTitle) => 5,
        };
        self.paired[index] = self.paired[index].saturating_add(1);
    }
}
