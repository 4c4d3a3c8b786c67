//! Confusion matrices and the figures that follow from them. Every figure is a percentage.

use std::ops::Add;

/// How many things of one kind the gold text has, how many were predicted, and how many agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub right: u64,
    pub gold: u64,
    pub predicted: u64,
}

impl Matches {
    /// Adds one gap, from each side's count of each mark in it.
    pub(super) fn count(&mut self, gold: &[u8], predicted: &[u8]) {
        for (&gold, &predicted) in gold.iter().zip(predicted) {
            self.right += u64::from(gold.min(predicted));
            self.gold += u64::from(gold);
            self.predicted += u64::from(predicted);
        }
    }

    pub fn precision(self) -> f64 {
        percent(self.right, self.predicted)
    }

    pub fn recall(self) -> f64 {
        percent(self.right, self.gold)
    }

    pub fn f1(self) -> f64 {
        percent(2 * self.right, self.gold + self.predicted)
    }

    /// Whether either side has any.
    pub fn occurs(self) -> bool {
        self.gold + self.predicted > 0
    }
}

impl Add for Matches {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            right: self.right + other.right,
            gold: self.gold + other.gold,
            predicted: self.predicted + other.predicted,
        }
    }
}

/// Counts of gaps by gold class, then by predicted class. Class 0 is no stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confusion<const N: usize>(pub [[u64; N]; N]);

impl<const N: usize> Default for Confusion<N> {
    fn default() -> Self {
        Self([[0; N]; N])
    }
}

impl<const N: usize> Confusion<N> {
    /// The matrix over fewer classes, where class `c` becomes `coarse[c]`.
    pub fn coarsen<const M: usize>(&self, coarse: [usize; N]) -> Confusion<M> {
        let mut merged = Confusion::default();
        for (row, gold) in self.0.iter().zip(coarse) {
            for (count, predicted) in row.iter().zip(coarse) {
                merged.0[gold][predicted] += count;
            }
        }
        merged
    }

    pub fn classes(&self) -> [Matches; N] {
        std::array::from_fn(|c| Matches {
            right: self.0[c][c],
            gold: self.0[c].iter().sum(),
            predicted: self.0.iter().map(|row| row[c]).sum(),
        })
    }

    pub fn total(&self) -> u64 {
        self.0.as_flattened().iter().sum()
    }

    pub fn accuracy(&self) -> f64 {
        percent((0..N).map(|c| self.0[c][c]).sum(), self.total())
    }

    /// All classes but 0, pooled. With class 0 too, micro F1 would only repeat the accuracy.
    pub fn micro(&self) -> Matches {
        self.classes().into_iter().skip(1).fold(Matches::default(), Add::add)
    }

    /// The mean F1 of the classes that either side has.
    pub fn macro_f1(&self) -> f64 {
        mean_f1(self.classes().into_iter().filter(|class| class.occurs()))
    }

    /// The mean F1 of the classes, each weighted by its count in the gold text.
    pub fn weighted_f1(&self) -> f64 {
        let sum: f64 = self.classes().iter().map(|class| class.f1() * class.gold as f64).sum();
        sum / self.total().max(1) as f64
    }
}

pub(super) fn mean_f1(classes: impl Iterator<Item = Matches>) -> f64 {
    let (sum, count) = classes.fold((0.0, 0), |(sum, count), class| (sum + class.f1(), count + 1));
    sum / f64::from(count.max(1))
}

pub(super) fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
