//! A punctuated text and the list of its new marks.

use serde::{Deserialize, Serialize};

use crate::decode::MarkSet;
use crate::document::{Insertion, Position};
use crate::model::Scores;
use crate::text::{Mark, Stop};

/// The record that `--format jsonl` prints and the JSON API answers with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Punctuated {
    pub text: String,
    pub marks: Vec<InsertedMark>,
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

impl InsertedMark {
    /// With only its byte offset, until [`Punctuated::new`] fills in the others.
    pub(super) fn new(insertion: Insertion, scores: &Scores, set: MarkSet) -> Self {
        let against_none = |confidence: f32| (confidence, (None, 1.0 - confidence));
        let (confidence, runner_up) = match insertion.mark {
            Mark::Stop(_) if set == MarkSet::Breaks => against_none(scores.pause()),
            Mark::Stop(stop) => (scores.confidence(insertion.mark), scores.runner_up(Some(stop))),
            mark => against_none(scores.confidence(mark)),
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
    /// Writes `marks`, which are in order, into `source`, which stands at `start` in the input.
    pub(super) fn new(source: &str, start: Position, mut marks: Vec<InsertedMark>) -> Self {
        let mut text = String::with_capacity(source.len() + 3 * marks.len());
        let mut at = start;
        for mark in &mut marks {
            let before = &source[at.byte - start.byte..mark.byte - start.byte];
            at = at.after(before);
            (mark.char, mark.line) = (at.char, at.line);
            text.push_str(before);
            text.push(mark.mark);
        }
        text.push_str(&source[at.byte - start.byte..]);
        Self { text, marks }
    }
}
