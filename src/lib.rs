//! Restores the punctuation of Classical Chinese verse and prose.
//!
//! ```
//! let punctuator = judou::Punctuator::builtin()?;
//! assert_eq!(punctuator.punctuate("床前明月光疑是地上霜")?, "床前明月光，疑是地上霜。");
//! # Ok::<(), judou::punctuator::Error>(())
//! ```
//!
//! [`Punctuator`] adds marks, [`check`] finds wrong ones, and [`document`] reads files without a model.

#![cfg_attr(
    not(feature = "train"),
    allow(dead_code, unused_imports, reason = "what writes a tensor stands beside what reads it")
)]

#[cfg(feature = "cli")]
pub mod cli;
pub mod decode;
pub mod document;
#[cfg(feature = "eval")]
mod eval;
mod kernel;
pub mod model;
mod output;
pub mod proofread;
pub mod punctuator;
#[cfg(feature = "serve")]
mod serve;
pub mod text;
#[cfg(feature = "train")]
mod train;

pub use proofread::check;
pub use punctuator::Punctuator;
