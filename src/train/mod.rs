//! Training: one loop, optimiser and run folder for every kind of model.

mod config;
pub mod corpus;
mod crf;
mod development;
mod folder;
pub mod graph;
mod lm;
mod optimiser;
mod parameters;
mod presets;
mod sampler;
mod schedule;
mod session;
mod systems;
mod tagger;

use std::path::{Path, PathBuf};
use std::time::Instant;

use bytes::Bytes;
use candle_core::Device;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

pub use config::{Config, Rebalance, Settings};
pub use folder::{Folder, LogRow};
pub use parameters::{Gradients, Layer, Leaves, Parameters, Use};
pub use presets::PRESETS;
pub use systems::ModelConfig;

use crate::document::ReadOptions;
use crate::model::{self, TrainingRecord};
use corpus::{Corpus, Split, Summary};
use graph::Processor;
use sampler::Piece;

/// Everything that decides a run's result. It is kept in the run's folder, for resuming.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<PathBuf>,
    /// The model to fine-tune.
    pub from: Option<String>,
    pub seed: u64,
    pub length: Length,
    pub config: Config,
    /// The `--encoding` and `--field` of the files.
    pub encoding: Option<String>,
    pub field: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Length {
    Steps(u64),
    Epochs(f64),
    /// For the whole run, reading included.
    Minutes(f64),
}

/// What a run reports as it goes.
pub enum Event<'a> {
    Read(&'a Summary),
    /// `steps` is an estimate until a run with a time budget has fixed it.
    Step {
        step: u64,
        steps: u64,
        loss: f64,
        characters_per_second: f64,
    },
    Saved(&'a LogRow),
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{0}")]
    Config(String),
    #[error("{} holds a finished model; choose another --out, or add --overwrite", .0.display())]
    Finished(PathBuf),
    #[error("{} holds an unfinished run; add --resume to go on, or --overwrite to start again", .0.display())]
    Unfinished(PathBuf),
    #[error("another judou is training in {}", .0.display())]
    Busy(PathBuf),
    #[error("cannot resume {}: {reason}", folder.display())]
    Resume { folder: PathBuf, reason: String },
    #[error("no punctuated text is left to train on")]
    NoText,
    #[error("the loss stopped being a number at step {0}; lower learning_rate")]
    Diverged(u64),
    #[error(transparent)]
    Corpus(#[from] corpus::Error),
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error("{0}")]
    Tensor(#[from] candle_core::Error),
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        let path = path.to_owned();
        move |cause| Self::Io { path, cause }
    }
}

/// One worker's share of a step.
struct Work<'a> {
    /// The pieces of each lane. They fit in `window` rows with an idle row between them.
    lanes: &'a [Vec<Piece>],
    device: &'a Device,
    seed: u64,
}

/// A kind of model, as the training loop sees it.
trait Task: Sync {
    fn gradients(&self, parameters: &Parameters, work: Work) -> Result<Gradients, Error>;

    /// A quick break F1 on part of the development split, if there is one.
    fn development_score(&self, parameters: &Parameters) -> Result<Option<f64>, Error>;

    /// Fits what is fitted on the development split, and returns the model file.
    fn finish(&self, parameters: Parameters, record: TrainingRecord, folder: &Folder)
    -> Result<Bytes, Error>;
}

/// What every kind of model is trained from.
struct Context<'a> {
    job: &'a Job,
    corpus: &'a Corpus,
    folder: &'a Folder,
    processor: Processor,
    started: Instant,
    observe: &'a mut dyn FnMut(Event),
}

/// A generator of its own for each purpose, so that any step can be replayed from the seed alone.
fn random(keys: &[u64]) -> Pcg64Mcg {
    let mix = |state: u64, key: &u64| (state.rotate_left(23) ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Pcg64Mcg::seed_from_u64(keys.iter().fold(1, mix))
}

/// Runs `job`, or the rest of it if `folder` holds its last checkpoint, and writes the model there.
pub fn train(
    job: &Job,
    folder: &Folder,
    processor: Processor,
    observe: &mut dyn FnMut(Event),
) -> Result<(), Error> {
    let started = Instant::now();
    job.config.validate()?;
    processor.open()?;
    let encoding = job
        .encoding
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|error| Error::Config(format!("{error}")))?;
    let read = ReadOptions { encoding, field: job.field.clone(), ..ReadOptions::default() };
    let options = corpus::Options { exclude: job.exclude.clone(), read, ..job.config.corpus.clone() };
    let (corpus, summary) = corpus::load(&job.paths, &options)?;
    observe(Event::Read(&summary));
    if !corpus
        .passages
        .iter()
        .any(|entry| entry.split == Split::Train && corpus.books[entry.book].weight > 0.0)
    {
        return Err(Error::NoText);
    }
    folder.save_job(job)?;
    let model = systems::train(Context { job, corpus: &corpus, folder, processor, started, observe })?;
    folder.finish(&model)
}
