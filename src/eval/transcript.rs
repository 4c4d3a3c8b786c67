//! A passage taken apart into what a model is given and the punctuation that it had.

use std::ops::Range;
use std::path::Path;

use super::error::Error;
use super::punctuation::Punctuation;
use crate::document::{Document, Passage, ReadOptions};
use crate::proofread::written::Written;
use crate::text::{Marks, Text};

pub(super) struct Transcript {
    /// The characters and their layout, without marks.
    pub text: Text,
    pub punctuation: Punctuation,
    pub is_note: bool,
    /// For each line of the file that it is on, its first character there and the line's number.
    lines: Vec<(usize, usize)>,
}

impl Transcript {
    pub fn read_all(path: &Path, options: &ReadOptions) -> Result<Vec<Self>, Error> {
        let document = Document::open(path, options)?;
        let transcribe = |passage: &Passage| Self {
            text: Text { marks: vec![Marks::default(); passage.text.len()], ..passage.text.clone() },
            punctuation: Punctuation::written(&Written::new(passage)),
            is_note: passage.is_note,
            lines: lines(&passage.spans, &document),
        };
        Ok(document.passages().iter().map(transcribe).collect())
    }

    /// The line of the file that holds character `index`.
    pub fn line_at(&self, index: usize) -> usize {
        self.lines[self.lines.partition_point(|&(first, _)| first <= index) - 1].1
    }
}

fn lines(spans: &[Range<usize>], document: &Document) -> Vec<(usize, usize)> {
    let mut lines = vec![(0, document.position(spans[0].start).line)];
    for (i, pair) in spans.windows(2).enumerate() {
        let between = document.source().get(pair[0].end..pair[1].start);
        if between.is_some_and(|between| between.contains(['\n', '\r'])) {
            lines.push((i + 1, document.position(pair[1].start).line));
        }
    }
    lines
}
