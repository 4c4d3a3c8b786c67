//! Finding the marks of a punctuated text that look wrong, mending them, and comparing editions.
//!
//! ```
//! let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
//! let findings = checker.check("白日依山盡，黃河入海流。欲窮千里，目更上一層樓。")?;
//! assert_eq!((&*findings[0].found, &*findings[0].suggested), ("，目", "目，"));
//! # Ok::<(), judou::check::Error>(())
//! ```

mod checker;
mod compare;
mod dispute;
mod error;
mod fault;
mod finding;
mod pairs;
mod partner;
mod probe;
mod slips;
mod stops;

#[cfg(feature = "cli")]
pub(crate) use checker::Review;
pub use checker::{Checker, DEFAULT_THRESHOLD, Fixed};
pub use compare::{Comparison, Difference, Edition};
pub use error::Error;
pub(crate) use fault::{Fault, is_punctuated};
pub use finding::{Finding, Kind};
pub(crate) use slips::Slip;
