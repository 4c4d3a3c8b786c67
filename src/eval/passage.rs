//! A punctuated passage, whole, however the reader cut it.

use std::ops::Range;
use std::path::Path;

use super::Error;
use super::punctuation::Punctuation;
use crate::document::{self, Document, ReadOptions};
use crate::text::{Mark, Text};

pub(super) struct Passage {
    pub chars: Vec<char>,
    pub punctuation: Punctuation,
    /// What a model is given: the bare text, in overlapping pieces if it is long.
    pub pieces: Vec<Text>,
    /// For each line of the file that it is on, its first character there and the line's number.
    lines: Vec<(usize, usize)>,
}

impl Passage {
    pub fn read_all(path: &Path, options: &ReadOptions) -> Result<Vec<Self>, Error> {
        let document = Document::open(path, options)?;
        let (mut passages, mut pieces) = (Vec::new(), Vec::new());
        for piece in document.passages() {
            if piece.text.context == (0, 0) {
                passages.push(Self::join(&[piece], &document));
                continue;
            }
            pieces.push(piece);
            if piece.text.context.1 == 0 {
                passages.push(Self::join(&std::mem::take(&mut pieces), &document));
            }
        }
        // The reader drops a last piece that is not Chinese.
        passages.extend((!pieces.is_empty()).then(|| Self::join(&pieces, &document)));
        Ok(passages)
    }

    fn join(pieces: &[&document::Passage], document: &Document) -> Self {
        let (mut chars, mut marks, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        for piece in pieces {
            chars.extend_from_slice(&piece.text.chars[piece.text.body()]);
            marks.extend_from_slice(&piece.text.marks[piece.text.body()]);
            spans.extend_from_slice(&piece.spans[piece.text.body()]);
        }
        let source = document.source();
        let is_mark = |c| Mark::from_char(c).is_some();
        let run_of_marks = |gap: usize| match gap.checked_sub(1) {
            None => {
                let before = &source[..spans[0].start];
                &before[before.trim_end_matches(is_mark).len()..]
            }
            Some(i) if spans.get(gap).is_some_and(|next| next.start == spans[i].end) => "",
            Some(i) => {
                let after = &source[spans[i].end..];
                &after[..after.len() - after.trim_start_matches(is_mark).len()]
            }
        };
        Self {
            chars,
            punctuation: Punctuation::written(&marks, run_of_marks),
            pieces: pieces.iter().map(|piece| piece.text.bare()).collect(),
            lines: lines(&spans, document),
        }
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
