//! The learning rate over a run: warm up, hold until halfway, then fall in a line to zero.
//!
//! Nothing before halfway depends on the run's length. So a run with a time budget can fix its
//! length when half the time is gone, and still equal a run that was given that many steps.

use serde::{Deserialize, Serialize};

use super::{Length, Settings};

/// The share of a time budget kept for writing the model, and for luck.
const RESERVE: f64 = 0.05;
const MAX_RESERVE_SECONDS: f64 = 30.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Schedule {
    Fixed {
        steps: u64,
    },
    /// The times are seconds from the start of the run.
    Timed {
        start: f64,
        end: f64,
        max_steps: u64,
        /// The steps that take as long as the fitting at the end will.
        spare_steps: u64,
    },
}

impl Schedule {
    /// `held_out` is the number of characters that the fitting at the end will score, several times over.
    pub fn new(length: Length, settings: &Settings, steps_per_epoch: f64, held_out: usize, now: f64) -> Self {
        let steps_in = |epochs: f64| (epochs * steps_per_epoch).ceil() as u64;
        match length {
            Length::Steps(steps) => Self::Fixed { steps },
            Length::Epochs(epochs) => Self::Fixed { steps: steps_in(epochs) },
            Length::Minutes(minutes) => {
                let seconds = 60.0 * minutes;
                let end = seconds - (RESERVE * seconds).min(MAX_RESERVE_SECONDS);
                let spare_steps = (held_out / (settings.lanes * settings.window)) as u64;
                Self::Timed { start: now, end, max_steps: steps_in(settings.max_epochs), spare_steps }
            }
        }
    }

    /// Fixes the length if `step`, about to be taken, is the halfway one.
    pub fn settle(&mut self, step: u64, now: f64) {
        if let Self::Timed { .. } = self
            && step > 0
            && 2 * step >= self.steps(step, now)
        {
            *self = Self::Fixed { steps: 2 * step };
        }
    }

    /// The run's length, or an estimate of it that is above `step`.
    pub fn steps(self, step: u64, now: f64) -> u64 {
        match self {
            Self::Fixed { steps } => steps,
            Self::Timed { start, end, max_steps, spare_steps } => {
                let in_time = (step as f64 * (end - start) / (now - start).max(1e-9)) as u64;
                in_time.saturating_sub(spare_steps).min(max_steps).max(step + 1)
            }
        }
    }

    /// The share of the full learning rate at `step`, leaving warm-up aside.
    pub fn pace(self, step: u64) -> f32 {
        match self {
            Self::Fixed { steps } => (2.0 * (steps - step) as f32 / steps as f32).min(1.0),
            Self::Timed { .. } => 1.0,
        }
    }
}
