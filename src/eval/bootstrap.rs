//! Confidence intervals, by drawing passages with replacement.

use ndarray::{Array2, ArrayView1, Axis};
use ndarray_stats::QuantileExt;
use ndarray_stats::interpolate::Linear;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::Serialize;

use super::tally::{SCORES, Tally};

/// Fewer passages than this say too little about their own spread.
pub(super) const FEWEST_PASSAGES: usize = 10;
/// More passages than this are first dealt at random into this many hands, which are drawn
/// whole. The sums vary just as much, and the time no longer grows with the text.
const MOST_HANDS: usize = 2048;

/// How intervals are drawn.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bootstrap {
    /// How many times the passages are drawn anew; 0 for no intervals.
    pub samples: usize,
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { samples: 1000, seed: 0 }
    }
}

impl Bootstrap {
    /// Deals the numbers of some passages into the hands that [`replicates`](Self::replicates) draws.
    pub(super) fn deal(self, mut passages: Vec<usize>) -> Vec<Vec<usize>> {
        passages.shuffle(&mut Pcg64Mcg::seed_from_u64(self.seed));
        passages.chunks(passages.len().div_ceil(MOST_HANDS).max(1)).map(Vec::from).collect()
    }

    /// The headline scores of each draw, one draw a row.
    ///
    /// The draws depend only on the seed and the number of hands, so two systems meet the same
    /// ones, and the difference of their replicates is a paired bootstrap.
    pub(super) fn replicates(self, hands: &[Tally]) -> Option<Array2<f64>> {
        if self.samples == 0 || hands.len() < FEWEST_PASSAGES {
            return None;
        }
        let mut seeds = Pcg64Mcg::seed_from_u64(self.seed);
        let generators: Vec<_> = (0..self.samples).map(|_| Pcg64Mcg::from_rng(&mut seeds)).collect();
        let draw = |mut random: Pcg64Mcg| {
            let mut sum = Tally::default();
            (0..hands.len()).for_each(|_| sum.merge(&hands[random.random_range(0..hands.len())]));
            sum.scores().map(|(_, score)| score)
        };
        Some(generators.into_par_iter().map(draw).collect::<Vec<[f64; SCORES]>>().into())
    }
}

/// The range that holds the middle 95% of `replicates`.
pub(super) fn interval(replicates: ArrayView1<f64>) -> [f64; 2] {
    let mut values = replicates.to_owned();
    [0.025, 0.975].map(|share: f64| {
        let share = share.try_into().expect("a number");
        let quantile = values.quantile_axis_skipnan_mut(Axis(0), share, &Linear);
        quantile.expect("there are replicates").into_scalar()
    })
}
