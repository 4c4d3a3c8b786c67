//! A punctuated text and the list of its changes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::decode::Palette;
use crate::document::{Edit, Insertion, Position, splice};
use crate::model::Scores;
use crate::text::{Mark, Stop};

/// The record that `--format jsonl` prints and the JSON API answers with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Punctuated {
    pub text: String,
    pub marks: Vec<InsertedMark>,
    /// The marks of the input that went. There are none under [`Existing::Keep`](super::Existing::Keep).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<RemovedMark>,
}

/// One new mark. Its offsets are into the input, as UTF-8, and count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InsertedMark {
    pub mark: char,
    pub byte: usize,
    pub char: usize,
    /// Counts from 1.
    pub line: usize,
    /// The model's probability for this mark, to three places.
    pub confidence: f32,
    /// The next likeliest choice, where `None` is no mark.
    pub runner_up: Option<char>,
    pub runner_up_confidence: f32,
}

/// A mark of the input that went, with the offsets of its start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemovedMark {
    /// As the input writes it, which may be an escape.
    pub mark: String,
    pub byte: usize,
    pub char: usize,
    pub line: usize,
}

/// The changes to a stretch of an input, in order, with only their byte offsets known.
#[derive(Default)]
pub(super) struct Marking {
    pub inserted: Vec<InsertedMark>,
    pub removed: Vec<Range<usize>>,
    /// Where a sentence follows another in its paragraph.
    pub sentence_starts: Vec<usize>,
}

impl Marking {
    pub fn append(&mut self, mut later: Self) {
        self.inserted.append(&mut later.inserted);
        self.removed.append(&mut later.removed);
        self.sentence_starts.append(&mut later.sentence_starts);
    }
}

impl InsertedMark {
    pub(super) fn new(insertion: Insertion, scores: &Scores, palette: Palette) -> Self {
        let confidence = match insertion.mark {
            // A lone kind of stop stands for them all.
            Mark::Stop(_) if palette.stops().count() == 1 => scores.pause(),
            mark => scores.confidence(mark),
        };
        let runner_up = match insertion.mark {
            Mark::Stop(chosen) => {
                let others = palette.stops().filter(|&stop| stop != chosen).map(Some).chain([None]);
                let others = others.map(|stop| (stop, scores.stop[Stop::class(stop)]));
                others.max_by(|a, b| a.1.total_cmp(&b.1)).expect("no stop is always a choice")
            }
            _ => (None, 1.0 - confidence),
        };
        let rounded = |probability: f32| (probability.clamp(0.0, 1.0) * 1000.0).round() / 1000.0;
        Self {
            mark: insertion.glyph,
            byte: insertion.byte,
            char: 0,
            line: 0,
            confidence: rounded(confidence),
            runner_up: runner_up.0.map(Stop::glyph),
            runner_up_confidence: rounded(runner_up.1),
        }
    }
}

impl Punctuated {
    /// Makes the changes in `source`, which stands at `start` in the input.
    pub(super) fn new(source: &str, start: Position, marking: Marking) -> Self {
        let Marking { inserted: mut marks, removed, .. } = marking;
        let within = |span: Range<usize>| &source[span.start - start.byte..span.end - start.byte];
        let mut at = start;
        for mark in &mut marks {
            at = at.after(within(at.byte..mark.byte));
            (mark.char, mark.line) = (at.char, at.line);
        }
        let insertions = marks.iter().map(|new| Edit::insertion(new.byte, new.mark));
        let removals = removed.iter().cloned().map(Edit::removal);
        let text = splice(source, start.byte, insertions.chain(removals).collect());
        let mut at = start;
        let removed = removed.into_iter().map(|span| {
            at = at.after(within(at.byte..span.start));
            RemovedMark { mark: within(span).into(), byte: at.byte, char: at.char, line: at.line }
        });
        Self { text, marks, removed: removed.collect() }
    }

    /// Each new mark with its byte offset in [`text`](Self::text). `start` is the offset in the
    /// input at which the record begins, which is 0 for a whole text.
    ///
    /// ```
    /// let record = judou::Punctuator::builtin()?.annotate("白日依山盡黃河入海流")?;
    /// assert!(record.placed(0).all(|(at, new)| record.text[at..].starts_with(new.mark)));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn placed(&self, start: usize) -> impl Iterator<Item = (usize, &InsertedMark)> {
        let (mut removed, mut gained, mut lost) = (self.removed.iter().peekable(), 0, start);
        self.marks.iter().map(move |new| {
            while let Some(old) = removed.next_if(|old| old.byte < new.byte) {
                lost += old.mark.len();
            }
            gained += new.mark.len_utf8();
            (new.byte + gained - new.mark.len_utf8() - lost, new)
        })
    }
}
