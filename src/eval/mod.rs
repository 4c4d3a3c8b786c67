//! Metrics and reports: how close predicted marks are to an editor's.

mod confusion;
mod gap;
pub mod svg;
mod tally;

pub use confusion::{Confusion, Matches};
pub use gap::GapMarks;
pub use tally::{Rules, Tally};
