//! The marks of one gap, in the form in which they are compared.

use std::fmt::{self, Write};
use std::iter::repeat_n;

use crate::text::{Mark, Stop};

/// The paired marks that are told apart, each opening mark before its closing one.
/// 「」『』 count as “”‘’.
const PAIRED: [char; 6] = ['“', '”', '‘', '’', '《', '》'];

/// The marks between two characters. A text of `n` characters has `n + 1` gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct GapMarks {
    /// The first stop in the gap.
    pub stop: Option<Stop>,
    /// How many there are of each of [`PAIRED`].
    paired: [u8; PAIRED.len()],
    /// The stop follows a closing quotation mark. It matters only for showing the gap.
    stop_outside: bool,
}

impl GapMarks {
    /// The place of a quotation or title mark in [`PAIRED`].
    pub fn paired_kind(glyph: char) -> Option<usize> {
        let inner = 2 * usize::from(matches!(glyph, '‘' | '’' | '『' | '』' | '﹃' | '﹄'));
        match Mark::from_char(glyph)? {
            Mark::Stop(_) => None,
            Mark::OpenQuote => Some(inner),
            Mark::CloseQuote => Some(inner + 1),
            Mark::OpenTitle => Some(4),
            Mark::CloseTitle => Some(5),
        }
    }

    /// Records the next glyph in the gap.
    pub fn add(&mut self, glyph: char) {
        if let Some(kind) = Self::paired_kind(glyph) {
            self.paired[kind] = self.paired[kind].saturating_add(1);
        } else if let (None, Some(Mark::Stop(stop))) = (self.stop, Mark::from_char(glyph)) {
            self.stop = Some(stop);
            self.stop_outside = self.has(Mark::CloseQuote);
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        match mark {
            Mark::Stop(stop) => self.stop == Some(stop),
            _ => self.glyphs().any(|glyph| Mark::from_char(glyph) == Some(mark)),
        }
    }

    /// The counts of “ ” ‘ ’.
    pub fn quotes(&self) -> &[u8] {
        &self.paired[..4]
    }

    /// The counts of 《 》.
    pub fn titles(&self) -> &[u8] {
        &self.paired[4..]
    }

    /// The marks in writing order.
    pub fn glyphs(&self) -> impl Iterator<Item = char> {
        let paired = |kind: usize| repeat_n(PAIRED[kind], self.paired[kind].into());
        let stop = |outside| self.stop.filter(|_| self.stop_outside == outside).map(Stop::glyph);
        let closing = paired(5).chain(stop(false)).chain(paired(3)).chain(paired(1)).chain(stop(true));
        closing.chain(paired(0)).chain(paired(2)).chain(paired(4))
    }
}

impl fmt::Display for GapMarks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.glyphs().try_for_each(|glyph| f.write_char(glyph))
    }
}
