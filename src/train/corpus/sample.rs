//! Passages in a compact form, for the stages that hold every source at once.

use std::ops::Range;

use super::{Genre, Habits, Split};
use crate::text::{Fold, Marks, Stop, Text};

/// A folded character and its marks in four bytes, where a [`Text`] takes eleven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u32);

impl Cell {
    const STOP: u32 = 21;
    const OPEN_QUOTES: u32 = 24;
    const CLOSE_QUOTES: u32 = 26;
    const OPEN_TITLE: u32 = 28;
    const CLOSE_TITLE: u32 = 29;
    const STOP_OUTSIDE: u32 = 30;

    fn new(c: char, marks: Marks) -> Self {
        Self(
            u32::from(c)
                | (Stop::class(marks.stop) as u32) << Self::STOP
                | u32::from(marks.open_quotes.min(3)) << Self::OPEN_QUOTES
                | u32::from(marks.close_quotes.min(3)) << Self::CLOSE_QUOTES
                | u32::from(marks.open_title) << Self::OPEN_TITLE
                | u32::from(marks.close_title) << Self::CLOSE_TITLE
                | u32::from(marks.stop_outside) << Self::STOP_OUTSIDE,
        )
    }

    fn field(self, start: u32, bits: u32) -> u32 {
        (self.0 >> start) & ((1 << bits) - 1)
    }

    pub fn code(self) -> u32 {
        self.field(0, Self::STOP)
    }

    pub fn char(self) -> char {
        char::from_u32(self.code()).unwrap_or_default()
    }

    pub fn stop(self) -> Option<Stop> {
        Stop::from_class(self.field(Self::STOP, 3) as usize)
    }

    pub fn marks(self) -> Marks {
        Marks {
            open_quotes: self.field(Self::OPEN_QUOTES, 2) as u8,
            open_title: self.field(Self::OPEN_TITLE, 1) == 1,
            close_title: self.field(Self::CLOSE_TITLE, 1) == 1,
            stop: self.stop(),
            close_quotes: self.field(Self::CLOSE_QUOTES, 2) as u8,
            stop_outside: self.field(Self::STOP_OUTSIDE, 1) == 1,
        }
    }
}

/// One paragraph or poem on its way into the corpus.
#[derive(Clone, Debug)]
pub struct Sample {
    pub cells: Vec<Cell>,
    /// The characters as written; empty unless the corpus is to keep them unfolded.
    pub glyphs: Vec<char>,
    /// An index into the list of files.
    pub file: usize,
    pub genre: Genre,
    /// The file itself says where it starts and ends, as a JSON record does.
    pub is_record: bool,
    pub habits: Habits,
    pub split: Split,
    pub group: u64,
}

impl Sample {
    pub fn new(text: &Text, file: usize, keep_glyphs: bool) -> Self {
        let fold = Fold::standard();
        let cells = text.chars.iter().zip(&text.marks).map(|(&c, &marks)| Cell::new(fold.apply(c), marks));
        let glyphs = if keep_glyphs { text.chars.clone() } else { Vec::new() };
        Self {
            cells: cells.collect(),
            glyphs,
            file,
            genre: Genre::Prose,
            is_record: false,
            habits: Habits::EXACT,
            split: Split::Train,
            group: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.cells.truncate(len);
        self.glyphs.truncate(len);
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let glyphs = self.glyphs.get(range.clone()).unwrap_or_default().to_vec();
        Self { cells: self.cells[range].to_vec(), glyphs, ..*self }
    }

    pub fn ends_open(&self) -> bool {
        self.cells.last().is_none_or(|cell| cell.stop().is_none())
    }

    pub fn append(&mut self, other: &Self) {
        self.cells.extend(&other.cells);
        self.glyphs.extend(&other.glyphs);
    }

    /// The length of each run of characters up to a stop or the end.
    pub fn clauses(&self) -> impl Iterator<Item = usize> {
        self.cells.split_inclusive(|cell| cell.stop().is_some()).map(<[Cell]>::len)
    }

    pub fn stops(&self) -> impl Iterator<Item = Stop> {
        self.cells.iter().filter_map(|cell| cell.stop())
    }

    pub fn count(&self, wanted: impl Fn(char) -> bool) -> usize {
        self.cells.iter().filter(|cell| wanted(cell.char())).count()
    }
}
