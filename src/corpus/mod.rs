//! From punctuated files to training data.

use std::ops::Range;

use crate::model::SourceRecord;
use crate::text::{Marks, Stop};

/// Clean, folded passages without near-duplicates, laid end to end.
#[derive(Default)]
pub struct Corpus {
    pub chars: Vec<char>,
    pub marks: Vec<Marks>,
    pub passages: Vec<Entry>,
    pub books: Vec<Book>,
    pub sources: Vec<SourceRecord>,
}

/// One paragraph or whole poem.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place in [`Corpus::chars`] and [`Corpus::marks`].
    pub range: Range<usize>,
    /// An index into [`Corpus::books`].
    pub book: usize,
    /// Shared by the passages that must stay on one side of any split: a prose book, or one poem.
    pub group: u64,
    pub split: Split,
    pub habits: Habits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Train,
    Development,
    Test,
}

/// A prose book or a collection of verse.
#[derive(Clone, Debug)]
pub struct Book {
    pub name: String,
    pub genre: Genre,
    /// How often its characters are drawn, relative to other books'.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Genre {
    Prose,
    Shi,
    Ci,
    Qu,
}

/// Which marks a passage's editor used, and so what each label can be trusted to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Habits {
    /// For each class as written, the classes it may stand for: bit `n` is [`Stop::class`] `n`.
    pub readings: [u8; Stop::CLASSES],
    pub quotes: bool,
    pub titles: bool,
}
