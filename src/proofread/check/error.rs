//! Why a text could not be checked.

use crate::punctuator;

/// Why a text could not be checked.
///
/// ```
/// use judou::check::{Checker, Error};
///
/// let checker = Checker::new(judou::Punctuator::builtin()?);
/// assert!(matches!(checker.compare("白日依山盡。", "床前明月光。"), Err(Error::Unrelated)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Punctuator(#[from] punctuator::Error),
    #[error("the threshold must be from 0 to 1, not {0}")]
    Threshold(f32),
    #[error("the two texts have almost nothing in common, so they cannot be editions of one work")]
    Unrelated,
    #[error("one of the two texts has no stops to compare")]
    Unpunctuated,
}
