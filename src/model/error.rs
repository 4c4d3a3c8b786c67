//! Why a model could not be opened or run.

use std::path::PathBuf;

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
    /// The model opened, and then failed on a text.
    #[error("{0}")]
    Run(String),
}

#[cfg(any(feature = "hub", feature = "train"))]
impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Run(error.to_string())
    }
}
