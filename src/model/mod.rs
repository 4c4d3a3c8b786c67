//! Models score the gaps of a text.

pub mod checkpoint;
mod info;
mod load;
mod scores;
pub mod tagger;
pub mod weights;

use std::path::PathBuf;

pub use info::{Info, SourceRecord, Thresholds, TrainingRecord};
pub use load::{builtin, load, open_checkpoint};
pub use scores::{Closing, Scores};

use crate::text::Text;

/// Anything that can say how likely each mark is at each gap.
pub trait Model: Send + Sync {
    /// One [`Scores`] for each character of each text, computed on the calling thread.
    ///
    /// A text's scores never depend on the others, but one call with some thousands of
    /// characters is much faster than many small ones.
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error>;

    fn info(&self) -> &Info;
}

/// Why a model could not be opened or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{name} is not a judou model")]
    Foreign { name: String },
    #[error("{name} is truncated or damaged ({reason})")]
    Damaged { name: String, reason: String },
    #[error("{name} was saved by a newer judou ({what}); upgrade judou to open it")]
    Newer { name: String, what: String },
    /// A sound model that cannot do what was asked of it.
    #[error("{name}: {reason}")]
    Unsuitable { name: String, reason: String },
    #[error("cannot fetch {name}: {reason}")]
    Fetch { name: String, reason: String },
    #[error("{0}")]
    Tensor(#[from] candle_core::Error),
}
