//! Why a run cannot start or go on.

use std::path::{Path, PathBuf};

use super::corpus;
use crate::model;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{0}")]
    Config(String),
    #[error("{} holds a finished model", .0.display())]
    Finished(PathBuf),
    #[error("{} holds an unfinished run", .0.display())]
    Unfinished(PathBuf),
    #[error("another judou is training in {}", .0.display())]
    Busy(PathBuf),
    #[error("cannot resume {}: {obstacle}", folder.display())]
    Resume { folder: PathBuf, obstacle: Obstacle },
    #[error("every book that is left to train on has a weight of 0")]
    NoWeight,
    #[error("the loss stopped being a number at step {0}; lower learning_rate")]
    Diverged(u64),
    #[error(transparent)]
    Corpus(#[from] corpus::Error),
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error("{0}")]
    Tensor(#[from] candle_core::Error),
}

/// Why a run cannot be resumed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("it holds no run")]
    NoRun,
    #[error("the run is finished")]
    Finished,
    #[error("it was started by another version of judou, which trains differently")]
    OtherVersion,
    #[error("it was started with other options")]
    OtherOptions,
    #[error("the training text has changed")]
    OtherText,
}

impl Error {
    pub(super) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        let path = path.to_owned();
        move |cause| Self::Io { path, cause }
    }
}
