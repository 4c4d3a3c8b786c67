//! Making probabilities mean what they say on new text, after rebalanced sampling has bent them.

use rayon::prelude::*;

use super::loss::Target;
use crate::model::tagger::outputs::{self, LOGITS, STOP};
use crate::train::Layer;

const ROUNDS: usize = 12;
/// As much evidence for changing nothing as this many uncertain gaps give.
const PRIOR: f32 = 10.0;
/// The biases move together, so a full Newton step for each would overshoot.
const DAMPING: f32 = 0.5;

/// A temperature for the stops and a bias for every logit.
pub struct Calibration {
    sharpness: f32,
    bias: [f32; LOGITS],
}

impl Calibration {
    /// The one of greatest likelihood on `samples`.
    pub fn fit(samples: &[([f32; LOGITS], Target)]) -> Self {
        let mut fitted = Self { sharpness: 1.0, bias: [0.0; LOGITS] };
        for _ in 0..ROUNDS {
            let parts: Vec<_> = samples.par_chunks(1 << 14).map(|part| fitted.slopes(part)).collect();
            let step = |index: usize, offset: f32| {
                let sum = |side: usize| parts.iter().map(|part| part[index][side]).sum::<f32>();
                (DAMPING * (sum(0) + PRIOR * offset) / (sum(1) + PRIOR)).clamp(-0.5, 0.5)
            };
            fitted.bias = std::array::from_fn(|index| fitted.bias[index] - step(index, fitted.bias[index]));
            fitted.sharpness = (fitted.sharpness - step(LOGITS, fitted.sharpness - 1.0)).clamp(0.5, 1.5);
        }
        fitted
    }

    /// The loss's first and second derivatives by each bias, then by the sharpness.
    fn slopes(&self, samples: &[([f32; LOGITS], Target)]) -> [[f32; 2]; LOGITS + 1] {
        let mut slopes = [[0.0; 2]; LOGITS + 1];
        for (raw, target) in samples {
            let logits = self.apply(raw);
            let (probabilities, (_, gradient)) = (outputs::probabilities(&logits), target.loss(&logits));
            for index in (0..LOGITS).filter(|&index| gradient[index] != 0.0) {
                slopes[index][0] += gradient[index];
                slopes[index][1] += probabilities[index] * (1.0 - probabilities[index]);
            }
            let mean: f32 = STOP.map(|index| probabilities[index] * raw[index]).sum();
            slopes[LOGITS][0] += STOP.map(|index| gradient[index] * raw[index]).sum::<f32>();
            slopes[LOGITS][1] +=
                STOP.map(|index| probabilities[index] * (raw[index] - mean).powi(2)).sum::<f32>();
        }
        slopes
    }

    fn scale(&self, index: usize) -> f32 {
        if STOP.contains(&index) { self.sharpness } else { 1.0 }
    }

    pub fn apply(&self, logits: &[f32; LOGITS]) -> [f32; LOGITS] {
        std::array::from_fn(|index| logits[index] * self.scale(index) + self.bias[index])
    }

    /// Changes the output layer so that its logits come out calibrated.
    pub fn fold_into(&self, output: &mut Layer) {
        let (bias, weights) = output.values.as_chunks_mut::<LOGITS>().0.split_last_mut().expect("a bias row");
        *bias = self.apply(bias);
        weights.iter_mut().for_each(|row| (0..LOGITS).for_each(|index| row[index] *= self.scale(index)));
    }
}
