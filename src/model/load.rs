//! From a model's name to the model.

use std::path::Path;
use std::sync::Arc;

use super::checkpoint::{self, Checkpoint};
use super::tagger::{self, Tagger};
use super::{Error, Model};

const BUILTIN: &str = "builtin";

/// The model built into the program.
pub fn builtin() -> Result<Arc<dyn Model>, Error> {
    load(BUILTIN)
}

/// Opens `builtin`, a file, a training folder or `hf:OWNER/NAME[@REVISION]`.
pub fn load(name: &str) -> Result<Arc<dyn Model>, Error> {
    let checkpoint = open_checkpoint(name)?;
    match checkpoint.info.kind.as_str() {
        tagger::KIND => Ok(Arc::new(Tagger::open(&checkpoint)?)),
        kind => Err(Error::Newer { name: name.into(), what: format!("a model of kind {kind}") }),
    }
}

/// The file of a judou model, by any of the names that [`load`] takes.
pub fn open_checkpoint(name: &str) -> Result<Checkpoint, Error> {
    match Path::new(name) {
        _ if name == BUILTIN => tagger::builtin_checkpoint(),
        folder if folder.is_dir() => Checkpoint::open(&folder.join(checkpoint::FILE_NAME)),
        file => Checkpoint::open(file),
    }
}
