//! From a model's name to the model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "train")]
use super::baselines::crf::{self, Crf};
#[cfg(feature = "hub")]
use super::baselines::{bert::Bert, hub::Repository};
use super::checkpoint::{self, Checkpoint};
use super::lm::{self, LanguageModel};
use super::tagger::{self, Tagger};
use super::{Error, Model};

const BUILTIN: &str = "builtin";

/// The model built into the program.
pub fn builtin() -> Result<Arc<dyn Model>, Error> {
    load(BUILTIN)
}

/// Opens `builtin`, a file, a training folder, a BERT's folder or `hf:OWNER/NAME[@REVISION]`.
pub fn load(name: &str) -> Result<Arc<dyn Model>, Error> {
    let source = Source::new(name)?;
    // Python's transformers always saves this file, and judou never does.
    #[cfg(feature = "hub")]
    if let Some(config) = source.find("config.json")? {
        return Ok(Arc::new(Bert::open(name, &config, |file| source.find(file))?));
    }
    #[cfg(not(feature = "hub"))]
    if source.find("config.json")?.is_some() {
        return Err(needs_hub(name));
    }
    let checkpoint = source.checkpoint()?;
    Ok(match checkpoint.info.kind.as_str() {
        tagger::KIND => Arc::new(Tagger::open(&checkpoint)?),
        lm::KIND => Arc::new(LanguageModel::open(&checkpoint)?),
        #[cfg(feature = "train")]
        crf::KIND => Arc::new(Crf::open(&checkpoint)?),
        kind => return Err(Error::Newer { name: name.into(), what: format!("a model of kind {kind}") }),
    })
}

/// The file of a judou model, by any of the names that [`load`] takes.
pub fn open_checkpoint(name: &str) -> Result<Checkpoint, Error> {
    Source::new(name)?.checkpoint()
}

enum Source<'a> {
    Builtin,
    File(&'a Path),
    Folder(&'a Path),
    #[cfg(feature = "hub")]
    Hub(Repository),
}

impl<'a> Source<'a> {
    fn new(name: &'a str) -> Result<Self, Error> {
        match Path::new(name) {
            _ if name == BUILTIN => Ok(Self::Builtin),
            #[cfg(feature = "hub")]
            _ if name.starts_with("hf:") => Repository::new(name).map(Self::Hub),
            #[cfg(not(feature = "hub"))]
            _ if name.starts_with("hf:") => Err(needs_hub(name)),
            folder if folder.is_dir() => Ok(Self::Folder(folder)),
            file => Ok(Self::File(file)),
        }
    }

    /// Where one of the model's files is, if it has such a file.
    fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        match self {
            Self::Builtin | Self::File(_) => Ok(None),
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.exists())),
            #[cfg(feature = "hub")]
            Self::Hub(repository) => repository.fetch(file),
        }
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        match self {
            Self::Builtin => tagger::builtin_checkpoint(),
            Self::File(file) => Checkpoint::open(file),
            Self::Folder(folder) => Checkpoint::open(&folder.join(checkpoint::FILE_NAME)),
            #[cfg(feature = "hub")]
            Self::Hub(repository) => {
                let path = repository.fetch(checkpoint::FILE_NAME)?;
                Checkpoint::open(&path.ok_or_else(|| repository.lacks(checkpoint::FILE_NAME))?)
            }
        }
    }
}

#[cfg(not(feature = "hub"))]
fn needs_hub(name: &str) -> Error {
    let reason = "this judou was built without the hub feature, which hf: names and BERT models need";
    Error::Unsuitable { name: name.into(), reason: reason.into() }
}
