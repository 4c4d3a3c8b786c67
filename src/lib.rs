//! Restores the punctuation of Classical Chinese verse and prose.
//!
//! ```
//! let punctuator = judou::Punctuator::builtin()?;
//! assert_eq!(punctuator.punctuate("床前明月光疑是地上霜")?, "床前明月光，疑是地上霜。");
//! # Ok::<(), judou::punctuator::Error>(())
//! ```
//!
//! [`Punctuator`] adds marks, [`check`] finds wrong ones, and [`document`] reads files without a model.

pub mod check;
pub mod corpus;
pub mod decode;
pub mod document;
pub mod eval;
pub mod kernel;
pub mod model;
pub mod output;
pub mod punctuator;
pub mod serve;
pub mod text;
pub mod train;

pub use punctuator::Punctuator;
