//! Every figure of an evaluation: the content of `metrics.json`.

use std::collections::BTreeMap;

use ndarray::Array2;
use rayon::prelude::*;
use serde::Serialize;

use super::bootstrap::{Bootstrap, interval};
use super::calibration::{Calibration, Reliability};
use super::confusion::{Confusion, Matches};
use super::gold::Gold;
use super::system::System;
use super::tally::{Rules, SCORES, Tally};
use crate::text::Stop;

const ALL_CLASSES: [&str; Stop::CLASSES] =
    ["none", "comma", "period", "enumeration", "semicolon", "colon", "question", "exclamation"];

/// The figures of some systems on one gold text. Scores are percentages.
#[derive(Clone, Debug, Serialize)]
pub struct Metrics {
    pub rules: Rules,
    pub bootstrap: Bootstrap,
    pub overall: Group,
    /// One for each file or folder.
    pub groups: Vec<Group>,
}

/// The figures on some passages.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    pub name: String,
    pub passages: usize,
    pub characters: usize,
    pub systems: Vec<Figures>,
}

/// The figures of one system.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub name: String,
    /// By the names of [`Tally::scores`].
    pub scores: BTreeMap<&'static str, Estimate>,
    /// This system's scores less the first system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<BTreeMap<&'static str, Estimate>>,
    /// Passages with an unpaired mark, two stops in a row, or a stop just after an opening mark.
    pub malformed: usize,
    /// Places where the system altered the characters.
    pub changes: usize,
    pub all_marks: View,
    pub four_classes: View,
    pub two_classes: View,
    /// Quotation marks, then title marks.
    pub paired: [Class; 2],
    /// Only a model gives confidences.
    pub expected_calibration_error: Option<f64>,
    pub reliability: Vec<Reliability>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// The 95% bootstrap interval, if there are passages enough.
    pub interval: Option<[f64; 2]>,
}

/// The gaps, sorted into some classes of which the first is no stop.
#[derive(Clone, Debug, Serialize)]
pub struct View {
    pub classes: Vec<Class>,
    /// Gold class by predicted class.
    pub confusion: Vec<Vec<u64>>,
    pub accuracy: f64,
    pub macro_f1: f64,
    pub weighted_f1: f64,
    /// Over all classes but the first.
    pub micro_f1: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Class {
    pub name: &'static str,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// How many the gold text has.
    pub support: u64,
    pub predicted: u64,
}

impl Metrics {
    pub(super) fn measure(gold: &Gold, systems: &[System], bootstrap: Bootstrap) -> Self {
        let group = |name: &str, passages| Group::measure(name, passages, gold, systems, bootstrap);
        let groups: Vec<_> = gold.groups().into_par_iter().map(|(name, all)| group(&name, all)).collect();
        let overall = match &groups[..] {
            [only] => Group { name: "overall".into(), ..only.clone() },
            _ => group("overall", (0..gold.passages.len()).collect()),
        };
        Self { rules: gold.rules, bootstrap, overall, groups }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    /// The groups worth a row: each of several and then all together, or else the only one.
    pub(super) fn rows(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().chain((self.groups.len() > 1).then_some(&self.overall))
    }
}

/// A system's headline scores, and the same on each bootstrap draw.
struct Draws {
    scores: [(&'static str, f64); SCORES],
    replicates: Option<Array2<f64>>,
}

impl Draws {
    fn less(&self, other: &Self) -> Self {
        Self {
            scores: std::array::from_fn(|i| (self.scores[i].0, self.scores[i].1 - other.scores[i].1)),
            replicates: self.replicates.as_ref().zip(other.replicates.as_ref()).map(|(a, b)| a - b),
        }
    }

    fn estimates(&self) -> BTreeMap<&'static str, Estimate> {
        let interval = |i| self.replicates.as_ref().map(|replicates| interval(replicates.column(i)));
        let scores = self.scores.into_iter().enumerate();
        scores.map(|(i, (name, value))| (name, Estimate { value, interval: interval(i) })).collect()
    }
}

impl Group {
    fn measure(
        name: &str,
        passages: Vec<usize>,
        gold: &Gold,
        systems: &[System],
        bootstrap: Bootstrap,
    ) -> Self {
        let hands = bootstrap.deal(passages.clone());
        let mut first: Option<Draws> = None;
        let measure = |system: &System| {
            let tally_hand = |hand: &Vec<usize>| {
                let mut tally = Tally::default();
                for &p in hand {
                    tally.add_gaps(
                        &gold.passages[p].punctuation.gaps,
                        &system.answers[p].punctuation.gaps,
                        gold.rules,
                    );
                }
                tally
            };
            let tallies: Vec<_> = hands.par_iter().map(tally_hand).collect();
            let mut tally = Tally::default();
            tallies.iter().for_each(|hand| tally.merge(hand));
            let draws = Draws { scores: tally.scores(), replicates: bootstrap.replicates(&tallies) };

            let answers = || passages.iter().map(|&p| &system.answers[p]);
            let mut calibration = Calibration::default();
            for &(confidence, is_right) in answers().flat_map(|answer| &answer.inserted) {
                calibration.add(confidence, is_right);
            }
            let figures = Figures {
                name: system.name.clone(),
                scores: draws.estimates(),
                difference: first.as_ref().map(|first| draws.less(first).estimates()),
                malformed: answers().filter(|answer| answer.punctuation.malformed).count(),
                changes: answers().map(|answer| answer.changes.len()).sum(),
                all_marks: View::of(&tally.stops, ALL_CLASSES),
                four_classes: View::of(&tally.four_classes(), ["none", "comma", "period", "other"]),
                two_classes: View::of(&tally.two_classes(), ["none", "mark"]),
                paired: [Class::of("quote", tally.quotes), Class::of("title", tally.titles)],
                expected_calibration_error: calibration.expected_error(),
                reliability: calibration.table(),
            };
            first.get_or_insert(draws);
            figures
        };
        Self {
            name: name.into(),
            systems: systems.iter().map(measure).collect(),
            passages: passages.len(),
            characters: passages.iter().map(|&p| gold.passages[p].text.len()).sum(),
        }
    }
}

impl Figures {
    /// Each view, with its name in `metrics.json` and a title.
    pub(super) fn views(&self) -> [(&'static str, &'static str, &View); 3] {
        [
            ("all_marks", "All marks", &self.all_marks),
            ("four_classes", "None / comma / period / other", &self.four_classes),
            ("two_classes", "Mark / no mark", &self.two_classes),
        ]
    }
}

impl View {
    fn of<const N: usize>(confusion: &Confusion<N>, names: [&'static str; N]) -> Self {
        Self {
            classes: names
                .into_iter()
                .zip(confusion.classes())
                .map(|(n, class)| Class::of(n, class))
                .collect(),
            confusion: confusion.0.iter().map(Vec::from).collect(),
            accuracy: confusion.accuracy(),
            macro_f1: confusion.macro_f1(),
            weighted_f1: confusion.weighted_f1(),
            micro_f1: confusion.micro().f1(),
        }
    }
}

impl Class {
    fn of(name: &'static str, matches: Matches) -> Self {
        Self {
            name,
            precision: matches.precision(),
            recall: matches.recall(),
            f1: matches.f1(),
            support: matches.gold,
            predicted: matches.predicted,
        }
    }

    fn glyphs(&self) -> Option<String> {
        match self.name {
            "quote" => Some("「」".into()),
            "title" => Some("《》".into()),
            _ => Some(
                Stop::from_class(ALL_CLASSES.iter().position(|&name| name == self.name)?)?.glyph().into(),
            ),
        }
    }

    /// The name, with its glyphs if it has any.
    pub(super) fn label(&self) -> String {
        self.glyphs().map_or(self.name.into(), |glyphs| format!("{} {glyphs}", self.name))
    }

    pub(super) fn short_label(&self) -> String {
        self.glyphs().unwrap_or(self.name.into())
    }
}
