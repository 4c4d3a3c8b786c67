//! From a model's name to the model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

#[cfg(feature = "train")]
use super::baselines::crf::{self, Crf};
#[cfg(feature = "hub")]
use super::baselines::{bert::Bert, hub::Repository};
use super::cascade::Cascade;
use super::checkpoint::{self, Checkpoint};
use super::lm::{self, LanguageModel};
use super::rescore::Rescorer;
use super::tagger::{self, Tagger};
use super::{Error, Model};

/// The default model, `best`.
pub fn builtin() -> Result<Arc<dyn Model>, Error> {
    open(&super::builtin::best()?)
}

/// Opens the bytes of a model file.
///
/// ```
/// let model = judou::model::from_bytes(std::fs::read("checkpoints/fast.safetensors")?)?;
/// assert_eq!(model.info().kind, "tagger");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_bytes(file: impl Into<Bytes>) -> Result<Arc<dyn Model>, Error> {
    open(&Checkpoint::from_bytes("the model", file.into())?)
}

/// Opens the bytes of `best.safetensors`, which borrows its word memory from `fast.safetensors`.
///
/// ```
/// let [best, fast] = ["checkpoints/best.safetensors", "checkpoints/fast.safetensors"].map(std::fs::read);
/// let model = judou::model::from_parts(best?, fast?)?;
/// assert_eq!(model.info().parameters, judou::model::builtin()?.info().parameters);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_parts(best: impl Into<Bytes>, fast: impl Into<Bytes>) -> Result<Arc<dyn Model>, Error> {
    let fast = Checkpoint::from_bytes("the small model", fast.into())?;
    open(&Checkpoint::from_bytes("the large model", best.into())?.borrowing_from(fast)?)
}

/// Opens `best`, `fast`, a file, a training folder, a BERT's folder or `hf:OWNER/NAME[@REVISION]`.
/// `builtin` is another name for `best`.
///
/// ```
/// let punctuator = judou::Punctuator::new(judou::model::load("fast")?);
/// assert_eq!(punctuator.punctuate("白日依山盡黃河入海流")?, "白日依山盡，黃河入海流。");
/// # Ok::<(), judou::punctuator::Error>(())
/// ```
pub fn load(name: &str) -> Result<Arc<dyn Model>, Error> {
    let source = Source::new(name)?;
    // Python's transformers always saves this file, and judou never does.
    #[cfg(feature = "hub")]
    if let Some(config) = source.find("config.json")? {
        return Ok(Arc::new(Bert::open(name, &config, |file| source.find(file))?));
    }
    #[cfg(not(feature = "hub"))]
    if source.find("config.json")?.is_some() {
        return Err(needs_feature(name, "hub"));
    }
    open(&source.checkpoint()?)
}

/// [`load`], with the language model called `lm`, if any, to help where the model is unsure.
///
/// ```
/// let model = judou::model::load_rescored("fast", Some("checkpoints/lm.safetensors"))?;
/// assert_eq!(judou::Punctuator::new(model).punctuate("白日依山盡黃河入海流")?, "白日依山盡，黃河入海流。");
/// # Ok::<(), judou::punctuator::Error>(())
/// ```
pub fn load_rescored(name: &str, lm: Option<&str>) -> Result<Arc<dyn Model>, Error> {
    let model = load(name)?;
    let Some(lm) = lm else { return Ok(model) };
    Ok(Arc::new(Rescorer::new(model, LanguageModel::open(&open_checkpoint(lm)?)?)))
}

fn open(checkpoint: &Checkpoint) -> Result<Arc<dyn Model>, Error> {
    let name = || checkpoint.name.clone();
    Ok(match checkpoint.info.kind.as_str() {
        tagger::KIND => match checkpoint.lender() {
            Some(lender) => Arc::new(Cascade::open(lender, checkpoint)?),
            None => Arc::new(Tagger::open(checkpoint)?),
        },
        lm::KIND => Arc::new(LanguageModel::open(checkpoint)?),
        #[cfg(feature = "train")]
        crf::KIND => Arc::new(Crf::open(checkpoint)?),
        #[cfg(not(feature = "train"))]
        "crf" => return Err(needs_feature(&name(), "train")),
        kind => return Err(Error::Newer { name: name(), what: format!("a model of kind {kind}") }),
    })
}

/// The file of a judou model, by any of the names that [`load`] takes.
pub fn open_checkpoint(name: &str) -> Result<Checkpoint, Error> {
    Source::new(name)?.checkpoint()
}

enum Source<'a> {
    Best,
    Fast,
    File(&'a Path),
    Folder(&'a Path),
    #[cfg(feature = "hub")]
    Hub(Repository),
}

impl<'a> Source<'a> {
    fn new(name: &'a str) -> Result<Self, Error> {
        match Path::new(name) {
            _ if matches!(name, "best" | "builtin") => Ok(Self::Best),
            _ if name == "fast" => Ok(Self::Fast),
            #[cfg(feature = "hub")]
            _ if name.starts_with("hf:") => Repository::new(name).map(Self::Hub),
            #[cfg(not(feature = "hub"))]
            _ if name.starts_with("hf:") => Err(needs_feature(name, "hub")),
            folder if folder.is_dir() => Ok(Self::Folder(folder)),
            file => Ok(Self::File(file)),
        }
    }

    /// Where one of the model's files is, if it has such a file.
    fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        match self {
            Self::Best | Self::Fast | Self::File(_) => Ok(None),
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.exists())),
            #[cfg(feature = "hub")]
            Self::Hub(repository) => repository.fetch(file),
        }
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        match self {
            Self::Best => super::builtin::best(),
            Self::Fast => super::builtin::fast(),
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

#[cfg(not(all(feature = "hub", feature = "train")))]
fn needs_feature(name: &str, feature: &str) -> Error {
    let reason = format!("this judou was built without the {feature} feature, which such a model needs");
    Error::Unsuitable { name: name.into(), reason }
}
