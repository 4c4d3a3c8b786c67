//! Lines and columns.

use super::layout::break_ends;

/// A place in a document. Lines and columns count from 1, offsets from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub byte: usize,
    pub char: usize,
    pub line: usize,
    /// In characters.
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { byte: 0, char: 0, line: 1, column: 1 };

    /// The place after `text`, which begins here.
    pub fn after(self, text: &str) -> Self {
        let count = text.chars().count();
        let (lines, last) = break_ends(text.as_bytes()).fold((0, 0), |(n, _), end| (n + 1, end));
        Self {
            byte: self.byte + text.len(),
            char: self.char + count,
            line: self.line + lines,
            column: if lines == 0 { self.column + count } else { 1 + text[last..].chars().count() },
        }
    }
}
