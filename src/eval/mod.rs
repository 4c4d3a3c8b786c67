//! Metrics and reports: how close predicted marks are to an editor's.
//!
//! A [`Gold`] text is punctuated anew by each [`System`], and an [`Evaluation`] compares them.
//! [`Tally`] alone gives the scores of marks that are already in memory.

mod answer;
mod bootstrap;
mod calibration;
mod confusion;
mod error;
mod evaluation;
mod gap;
mod gold;
mod metrics;
mod mistakes;
mod predicted;
mod punctuation;
mod report;
pub mod svg;
mod system;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod transcript;
mod transfer;

pub use bootstrap::Bootstrap;
pub use evaluation::Evaluation;
pub use gold::{Gold, Grouping};
pub use system::System;
pub use tally::Rules;
#[cfg(feature = "train")]
pub use tally::Tally;
