//! Training: one loop, optimiser and run folder for every kind of model.

mod config;
pub mod corpus;
mod crf;
mod development;
mod error;
mod export;
mod fine_tuning;
mod folder;
pub mod graph;
mod job;
mod leaves;
mod lm;
mod optimiser;
mod parameters;
mod presets;
mod sampler;
mod schedule;
mod session;
mod systems;
mod tagger;

use std::time::Instant;

use bytes::Bytes;
use candle_core::Device;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

pub use config::{Config, Rebalance, Settings};
pub use error::{Error, Obstacle};
pub use export::export;
pub use fine_tuning::Outcome;
pub use folder::{Folder, LogRow, REJECTED, Start};
pub use job::{Job, Length};
pub use presets::PRESETS;
pub use systems::ModelConfig;

use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::{self, Model, TrainingRecord};
use corpus::{Corpus, Summary};
use graph::Processor;
use leaves::{Gradients, Inputs, Leaves};
use parameters::{Layer, Parameters};
use sampler::Piece;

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

/// One worker's share of a step.
struct Work<'a> {
    /// The pieces of each lane. They fit in `window` rows with an idle row between them.
    lanes: &'a [Vec<Piece>],
    leaves: &'a Leaves<'a>,
    seed: u64,
    /// The share of the full learning rate at this step, leaving warm-up aside.
    pace: f32,
}

/// A kind of model, as the training loop sees it.
trait Task: Sync {
    fn gradients(&self, work: Work) -> Result<Gradients, Error>;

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
    /// The model to fine-tune.
    base: Option<&'a Checkpoint>,
    teacher: Option<&'a dyn Model>,
    folder: &'a Folder,
    device: &'a Device,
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
    folder: &mut Folder,
    processor: Processor,
    observe: &mut dyn FnMut(Event),
) -> Result<Outcome, Error> {
    let started = Instant::now();
    // Whatever a slip in the options can spoil comes before the folder is touched.
    job.config.validate()?;
    let device = &processor.open()?;
    let base = job.from.as_deref().map(model::open_checkpoint).transpose()?;
    let teacher = job.teacher.as_deref().map(model::load).transpose()?;
    let (base, teacher) = (base.as_ref(), teacher.as_deref());
    job.config.model.check_helpers(base, teacher)?;
    let (corpus, summary) = job.read_corpus()?;
    if corpus.training().all(|entry| corpus.books[entry.book].weight == 0.0) {
        return Err(Error::NoWeight);
    }
    folder.begin(job)?;
    observe(Event::Read(&summary));

    let context = Context { job, corpus: &corpus, base, teacher, folder, device, started, observe };
    let (file, outcome) = match base {
        Some(base) => fine_tune(Writer::standalone(base).finish(&base.info), context)?,
        None => (systems::train(context)?, Outcome::Trained),
    };
    folder.finish(job, &file)?;
    Ok(outcome)
}

/// The fine-tuned model if it is better than `base`, and otherwise `base`.
fn fine_tune(base: Bytes, context: Context) -> Result<(Bytes, Outcome), Error> {
    let Context { job, corpus, folder, .. } = context;
    if let Some(outcome) = fine_tuning::lacks_text(job, corpus) {
        return Ok((base, outcome));
    }
    let tuned = systems::train(context)?;
    let (before, after) = (model::from_bytes(base.clone())?, model::from_bytes(tuned.clone())?);
    match fine_tuning::judge(job, corpus, &*before, &*after)? {
        Outcome::Trained => Ok((tuned, Outcome::Trained)),
        outcome => folder.write(REJECTED, &tuned).map(|()| (base, outcome)),
    }
}
