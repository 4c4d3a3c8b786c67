//! Why a text could not be punctuated.

use std::io;
use std::path::PathBuf;

use crate::{document, model};

/// Why a text could not be punctuated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Read(#[from] document::Error),
    #[error("the work was cancelled")]
    Cancelled,
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    WriteFile { path: PathBuf, cause: io::Error },
    /// The file may hold someone's corrections, so it was not replaced.
    #[error("{} differs from the new output, and was kept", path.display())]
    Differs { path: PathBuf },
    #[error("{0:?} is not a mark that can be forbidden; those are ，。、；：？！「」《》")]
    NotAMark(char),
    #[error("every stop is forbidden, so no pause could be marked")]
    NoStopLeft,
}
