//! Metrics and reports: how close predicted marks are to an editor's.
//!
//! A [`Gold`] text is punctuated anew by each [`System`], and an [`Evaluation`] compares them.
//! [`Tally`] alone gives the scores of marks that are already in memory.

mod align;
mod bootstrap;
mod calibration;
mod confusion;
mod gap;
mod gold;
mod metrics;
mod mistakes;
mod passage;
mod predicted;
mod punctuation;
mod report;
pub mod svg;
mod system;
mod tables;
mod tally;

use std::path::PathBuf;

pub use bootstrap::Bootstrap;
pub use calibration::Reliability;
pub use confusion::{Confusion, Matches};
pub use gold::{Gold, Grouping};
pub use metrics::{Class, Estimate, Figures, Group, Metrics, View};
pub use mistakes::{Kind, Mistake};
pub use system::System;
pub use tally::{Rules, Tally};

/// Some systems, measured on one gold text.
pub struct Evaluation<'a> {
    pub metrics: Metrics,
    gold: &'a Gold,
    systems: Vec<System>,
}

impl<'a> Evaluation<'a> {
    /// Every system must have been made from `gold`. Differences are taken from the first.
    pub fn new(gold: &'a Gold, systems: Vec<System>, bootstrap: Bootstrap) -> Self {
        Self { metrics: Metrics::measure(gold, &systems, bootstrap), gold, systems }
    }

    /// Where system number `system` parts from the gold text: changed characters, then stops from
    /// the surest mistake down, then paired marks.
    pub fn mistakes(&self, system: usize) -> impl Iterator<Item = Mistake<'_>> {
        mistakes::worst_first(self.gold, &self.systems[system])
    }
}

/// Why an evaluation could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Document(#[from] crate::document::Error),
    #[error(transparent)]
    Punctuator(#[from] crate::punctuator::Error),
    #[error("{} holds no punctuated text to score against", path.display())]
    Unpunctuated { path: PathBuf },
    #[error("{} does not match the gold text: {reason}", path.display())]
    Mismatch { path: PathBuf, reason: String },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
}
