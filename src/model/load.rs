//! From a model's name to the model.

use std::sync::Arc;

use super::{Error, Model};

/// The model built into the program.
pub fn builtin() -> Result<Arc<dyn Model>, Error> {
    load("built-in")
}

/// Opens a file, a training folder or `hf:OWNER/NAME[@REVISION]`.
pub fn load(name: &str) -> Result<Arc<dyn Model>, Error> {
    Err(Error::Foreign { name: name.into() })
}
