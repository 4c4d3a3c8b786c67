//! The places where a system and the gold text part, worst first.

use std::ops::Range;

use super::answer::Answer;
use super::gap::GapMarks;
use super::gold::Gold;
use super::system::System;
use super::tally::Rules;
use super::transcript::Transcript;
use crate::text::Stop;

/// How many characters are shown on each side.
const CONTEXT: usize = 14;

/// One difference from the gold text, in context.
#[derive(Clone, Debug)]
pub struct Mistake<'a> {
    pub file: &'a str,
    pub line: usize,
    /// How many of the passage's characters come before it, marks apart.
    pub position: usize,
    pub kind: Kind,
    /// The gold text that leads up to it.
    pub before: String,
    pub gold: String,
    pub predicted: String,
    pub after: String,
    /// The probability that a model gave to the gold text's stop, or to its lack of one.
    pub gold_probability: Option<f32>,
}

/// The kinds of mistake, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The characters themselves differ.
    Changed,
    /// A stop where the gold text has none.
    Extra,
    /// No stop where the gold text has one.
    Missing,
    /// The right place and the wrong stop.
    Confused,
    /// Only quotation or title marks differ.
    Paired,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["changed", "extra", "missing", "confused", "paired"][self as usize]
    }
}

/// A mistake before its context is written out.
struct Place {
    passage: usize,
    kind: Kind,
    /// The number of the gap, or of the change.
    index: usize,
    gold_probability: Option<f32>,
}

pub(super) fn worst_first<'a>(gold: &'a Gold, system: &'a System) -> impl Iterator<Item = Mistake<'a>> {
    let rules = gold.rules;
    let mut places = Vec::new();
    for (passage, (truth, answer)) in gold.passages.iter().zip(&system.answers).enumerate() {
        let changed = |index| Place { passage, kind: Kind::Changed, index, gold_probability: None };
        places.extend((0..answer.changes.len()).map(changed));
        for (index, pair) in truth.punctuation.gaps.iter().zip(&answer.punctuation.gaps).enumerate() {
            if let Some(kind) = difference(pair, rules, rules.counts(index, truth.text.len())) {
                let known = answer.gold_probabilities.get(index.wrapping_sub(1)).copied();
                places.push(Place {
                    passage,
                    kind,
                    index,
                    gold_probability: known.filter(|_| kind != Kind::Paired),
                });
            }
        }
    }
    // Probabilities are not negative, so their bits sort as they do.
    places.sort_by_key(|place| {
        (place.kind != Kind::Changed, place.gold_probability.unwrap_or(1.0).to_bits(), place.kind)
    });
    places.into_iter().map(|place| {
        let truth = &gold.passages[place.passage];
        place.in_context(&gold.file_of(place.passage).name, truth, &system.answers[place.passage])
    })
}

fn difference((gold, predicted): (&GapMarks, &GapMarks), rules: Rules, stop_counts: bool) -> Option<Kind> {
    let stop = |gap: &GapMarks| -> Option<Stop> { rules.read(gap.stop).filter(|_| stop_counts) };
    match (stop(gold), stop(predicted)) {
        (None, Some(_)) => Some(Kind::Extra),
        (Some(_), None) => Some(Kind::Missing),
        (a, b) if a != b => Some(Kind::Confused),
        _ => ((gold.quotes(), gold.titles()) != (predicted.quotes(), predicted.titles()))
            .then_some(Kind::Paired),
    }
}

impl Place {
    fn in_context<'a>(&self, file: &'a str, truth: &Transcript, answer: &Answer) -> Mistake<'a> {
        // Gap `i` is token `2i` and character `i` is token `2i + 1`.
        let show = |tokens: Range<usize>| {
            let mut text = String::new();
            for token in tokens.start..tokens.end.min(2 * truth.text.len() + 1) {
                match token % 2 {
                    0 => text.extend(truth.punctuation.gaps[token / 2].glyphs()),
                    _ => text.push(truth.text.chars[token / 2]),
                }
            }
            text
        };
        let (tokens, predicted) = if self.kind == Kind::Changed {
            let change = &answer.changes[self.index];
            let start = 2 * change.gold.start + 1;
            (start..start.max(2 * change.gold.end), change.written.clone())
        } else {
            (2 * self.index..2 * self.index + 1, answer.punctuation.gaps[self.index].to_string())
        };
        Mistake {
            file,
            line: truth.line_at(tokens.start.saturating_sub(1) / 2),
            position: tokens.start / 2,
            kind: self.kind,
            before: show(tokens.start.saturating_sub(2 * CONTEXT - 1)..tokens.start),
            after: show(tokens.end..tokens.end + 2 * CONTEXT),
            gold: show(tokens),
            predicted,
            gold_probability: self.gold_probability,
        }
    }
}
