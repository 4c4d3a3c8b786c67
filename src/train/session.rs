//! The training loop.

use std::hash::BuildHasher;
use std::time::Instant;

use bytes::Bytes;
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::optimiser::Optimiser;
use super::sampler::Sampler;
use super::schedule::Schedule;
use super::{Context, Error, Event, LogRow, Parameters, Task, Work, random};
use crate::model::TrainingRecord;
use crate::train::corpus::Corpus;
use crate::train::graph::Processor;

/// Fewer lanes than this leave a worker's matrix products too thin to be worth a core.
const MIN_WORKER_LANES: usize = 6;

/// A larger share gains nothing on a CPU, and its activations take about 100 kB a row.
const MAX_CPU_WORKER_ROWS: usize = 4096;

/// With the weights and the optimiser's state, all that a run needs to go on.
#[derive(Serialize, Deserialize)]
struct Progress {
    corpus: u64,
    workers: usize,
    schedule: Schedule,
    step: u64,
    characters: u64,
    log: Vec<LogRow>,
}

/// Sums over the steps since the last checkpoint.
struct Interval {
    start: Instant,
    loss: f64,
    characters: f64,
}

impl Interval {
    fn new() -> Self {
        Self { start: Instant::now(), loss: 0.0, characters: 0.0 }
    }
}

fn fingerprint(corpus: &Corpus) -> u64 {
    let splits: Vec<_> = corpus.passages.iter().map(|entry| (entry.range.end, entry.split as u8)).collect();
    rustc_hash::FxBuildHasher.hash_one((&corpus.chars, &corpus.marks, splits))
}

fn state<'a>(
    parameters: &'a mut Parameters,
    optimiser: &'a mut Optimiser,
) -> impl Iterator<Item = &'a mut Vec<f32>> {
    let layers = parameters.layers.iter_mut().map(|layer| &mut layer.values);
    layers.chain(parameters.tables.iter_mut().map(|(_, table)| &mut table.values)).chain(optimiser.state())
}

/// Trains from `parameters`, or from the folder's last checkpoint, and returns the model file.
pub(super) fn run(task: &impl Task, mut parameters: Parameters, context: Context) -> Result<Bytes, Error> {
    let Context { job, corpus, folder, processor, started, observe } = context;
    let settings = &job.config.train;
    let mut sampler = Sampler::new(corpus, settings, job.seed);
    let mut optimiser = Optimiser::new(&parameters);
    let cores = rayon::current_num_threads().min(settings.lanes / MIN_WORKER_LANES).max(1);
    let mut workers = if settings.workers == 0 { cores } else { settings.workers };
    if processor == Processor::Cpu {
        workers = (settings.lanes * settings.window).div_ceil(MAX_CPU_WORKER_ROWS).next_multiple_of(workers);
    }
    let mut progress = Progress {
        corpus: fingerprint(corpus),
        workers: workers.min(settings.lanes),
        schedule: Schedule::new(
            job.length,
            settings,
            sampler.steps_per_epoch(),
            started.elapsed().as_secs_f64(),
        ),
        step: 0,
        characters: 0,
        log: Vec::new(),
    };
    // A resumed run's clock goes on from its last checkpoint.
    let mut clock_offset = 0.0;
    if let Some((saved, checkpoint)) = folder.load_state::<Progress>()? {
        if saved.corpus != progress.corpus {
            return Err(folder.cannot_resume("the training text has changed"));
        }
        for (index, values) in state(&mut parameters, &mut optimiser).enumerate() {
            *values = checkpoint.values(&index.to_string(), Some(&[values.len()]))?;
        }
        clock_offset = saved.log.last().map_or(0.0, |row| row.seconds) - started.elapsed().as_secs_f64();
        progress = saved;
    }
    let now = || started.elapsed().as_secs_f64() + clock_offset;
    let devices = (0..progress.workers).map(|_| processor.open()).collect::<Result<Vec<_>, _>>()?;

    let mut interval = Interval::new();
    while progress.step < progress.schedule.steps(progress.step, now()) {
        let step = progress.step;
        progress.schedule.settle(step, now());
        let batch = sampler.batch(step);
        let share = |(worker, device)| {
            let lanes =
                &batch[worker * batch.len() / devices.len()..(worker + 1) * batch.len() / devices.len()];
            task.gradients(
                &parameters,
                Work { lanes, device, seed: random(&[job.seed, step, worker as u64]).random() },
            )
        };
        let mut shares = devices.par_iter().enumerate().map(share).collect::<Result<Vec<_>, _>>()?;
        for share in &shares {
            interval.loss += share.loss;
            interval.characters += share.characters as f64;
            progress.characters += share.characters as u64;
        }
        if !interval.loss.is_finite() {
            return Err(Error::Diverged(step));
        }
        optimiser.update(
            &mut parameters,
            &mut shares,
            settings,
            step,
            progress.schedule.pace(step, settings.warmup_steps),
        );
        progress.step += 1;

        let (step, steps) = (progress.step, progress.schedule.steps(progress.step, now()));
        let seconds = interval.start.elapsed().as_secs_f64();
        let (loss, characters_per_second) =
            (interval.loss / interval.characters, interval.characters / seconds);
        observe(Event::Step { step, steps, loss, characters_per_second });
        if seconds >= settings.checkpoint_seconds || step == steps {
            let development_f1 = task.development_score(&parameters)?;
            let row = LogRow {
                step,
                seconds: now(),
                characters: progress.characters,
                loss,
                development_f1,
                characters_per_second,
            };
            progress.log.push(row.clone());
            folder.save_state(&progress, state(&mut parameters, &mut optimiser))?;
            folder.save_log(&progress.log)?;
            observe(Event::Saved(&row));
            interval = Interval::new();
        }
    }
    let record = TrainingRecord {
        sources: corpus.sources.clone(),
        seed: job.seed,
        steps: progress.step,
        characters_seen: progress.characters,
    };
    task.finish(parameters, record, folder)
}
