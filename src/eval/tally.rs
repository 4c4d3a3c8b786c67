//! The counts behind every score.

use serde::Serialize;

use super::confusion::{Confusion, Matches, mean_f1};
use super::gap::GapMarks;
use crate::text::Stop;
#[cfg(feature = "train")]
use {super::punctuation::Punctuation, crate::text::Marks};

/// A stop enters `macro7` when the gold text has it this often.
const COMMON: u64 = 20;
/// How many headline scores there are.
pub(super) const SCORES: usize = 7;

/// What counts as a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rules {
    /// Score the stop that ends a passage too. Its place is given away, so it flatters.
    pub count_end: bool,
    /// Read ？ and ！ as 。, for gold text that never uses them.
    pub verse: bool,
}

impl Rules {
    pub(super) fn read(self, stop: Option<Stop>) -> Option<Stop> {
        stop.map(|stop| if self.verse && stop.ends_sentence() { Stop::Period } else { stop })
    }

    /// Whether the stop counts in gap number `gap` of a passage of `characters`.
    pub(super) fn counts(self, gap: usize, characters: usize) -> bool {
        gap > 0 && (gap < characters || self.count_end)
    }
}

/// Agreement between gold and predicted marks, summed over passages. Scores are percentages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By [`Stop::class`].
    pub stops: Confusion<{ Stop::CLASSES }>,
    pub quotes: Matches,
    pub titles: Matches,
}

impl Tally {
    /// Counts one passage, from the marks of each of its characters.
    ///
    /// # Panics
    /// If the two differ in length.
    #[cfg(feature = "train")]
    pub fn add(&mut self, gold: &[Marks], predicted: &[Marks], rules: Rules) {
        assert_eq!(gold.len(), predicted.len(), "both sides mark the same characters");
        self.add_gaps(&Punctuation::of(gold).gaps, &Punctuation::of(predicted).gaps, rules);
    }

    pub(super) fn add_gaps(&mut self, gold: &[GapMarks], predicted: &[GapMarks], rules: Rules) {
        let characters = gold.len() - 1;
        for (i, (gold, predicted)) in gold.iter().zip(predicted).enumerate() {
            if rules.counts(i, characters) {
                let class = |gap: &GapMarks| Stop::class(rules.read(gap.stop));
                self.stops.0[class(gold)][class(predicted)] += 1;
            }
            self.quotes.count(gold.quotes(), predicted.quotes());
            self.titles.count(gold.titles(), predicted.titles());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let counts = self.stops.0.as_flattened_mut().iter_mut();
        counts.zip(other.stops.0.as_flattened()).for_each(|(count, more)| *count += more);
        self.quotes = self.quotes + other.quotes;
        self.titles = self.titles + other.titles;
    }

    /// Over no stop, a stop.
    pub fn two_classes(&self) -> Confusion<2> {
        self.stops.coarsen([0, 1, 1, 1, 1, 1, 1, 1])
    }

    /// Over none, comma, period, other.
    pub fn four_classes(&self) -> Confusion<4> {
        self.stops.coarsen([0, 1, 2, 3, 3, 3, 3, 3])
    }

    /// F1 of "a stop stands here", whatever its kind.
    pub fn break_f1(&self) -> f64 {
        self.two_classes().micro().f1()
    }

    /// Micro F1 over the seven stops: the right place and the right kind.
    pub fn mark_f1(&self) -> f64 {
        self.stops.micro().f1()
    }

    /// The mean F1 of the stops that the gold text uses at least 20 times.
    pub fn macro7(&self) -> f64 {
        mean_f1(self.stops.classes().into_iter().skip(1).filter(|class| class.gold >= COMMON))
    }

    pub fn macro4(&self) -> f64 {
        self.four_classes().macro_f1()
    }

    pub fn weighted4(&self) -> f64 {
        self.four_classes().weighted_f1()
    }

    pub fn quote_f1(&self) -> f64 {
        self.quotes.f1()
    }

    pub fn title_f1(&self) -> f64 {
        self.titles.f1()
    }

    /// The headline scores, by name.
    pub fn scores(&self) -> [(&'static str, f64); SCORES] {
        [
            ("break", self.break_f1()),
            ("mark", self.mark_f1()),
            ("macro7", self.macro7()),
            ("macro4", self.macro4()),
            ("weighted4", self.weighted4()),
            ("quote", self.quote_f1()),
            ("title", self.title_f1()),
        ]
    }
}
