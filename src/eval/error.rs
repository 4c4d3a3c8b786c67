//! Why an evaluation could not be made.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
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
