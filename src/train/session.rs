//! The training loop.

use std::hash::BuildHasher;
use std::time::Instant;

use bytes::Bytes;
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::development;
use super::optimiser::Optimiser;
use super::sampler::Sampler;
use super::schedule::Schedule;
use super::{Context, Error, Event, LogRow, Obstacle, Parameters, Task, Work, random};
use crate::model::TrainingRecord;
use crate::train::corpus::{Corpus, Split};

/// Fewer lanes than this leave a worker's matrix products too thin to be worth a core.
const MIN_WORKER_LANES: usize = 6;

/// A larger share gains nothing on a CPU, and its activations take about 100 kB a row.
const MAX_CPU_WORKER_ROWS: usize = 4096;

/// With the weights and the optimiser's state, all that a run needs to go on.
#[derive(Serialize, Deserialize)]
struct RunState {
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
    let weights: Vec<_> = corpus.books.iter().map(|book| book.weight.to_bits()).collect();
    rustc_hash::FxBuildHasher.hash_one((&corpus.chars, &corpus.marks, splits, weights))
}

/// Trains from `parameters`, or from the folder's last checkpoint, and returns the model file.
pub(super) fn run(task: &impl Task, parameters: Parameters, context: Context) -> Result<Bytes, Error> {
    let Context { job, corpus, folder, device, started, observe, .. } = context;
    let settings = &job.config.train;
    let mut sampler = Sampler::new(corpus, settings, job.seed);
    let mut optimiser = Optimiser::new(parameters, settings, sampler.steps_per_epoch());
    let held_out = corpus.size(Split::Development);
    let cores = rayon::current_num_threads().min(settings.lanes / MIN_WORKER_LANES).max(1);
    let mut workers = if settings.workers == 0 { cores } else { settings.workers };
    if device.is_cpu() {
        workers = (settings.lanes * settings.window).div_ceil(MAX_CPU_WORKER_ROWS).next_multiple_of(workers);
    }
    let mut progress = RunState {
        corpus: fingerprint(corpus),
        workers: workers.min(settings.lanes),
        schedule: Schedule::new(
            job.length,
            settings,
            sampler.steps_per_epoch(),
            held_out.min(development::MOST_TO_FIT),
            started.elapsed().as_secs_f64(),
        ),
        step: 0,
        characters: 0,
        log: Vec::new(),
    };
    // A resumed run's clock goes on from its last checkpoint.
    let mut clock_offset = 0.0;
    if let Some((saved, checkpoint)) = folder.load_state::<RunState>()? {
        if saved.corpus != progress.corpus {
            return Err(folder.cannot_resume(Obstacle::OtherText));
        }
        for (index, values) in optimiser.state()?.enumerate() {
            *values = checkpoint.values(&index.to_string(), Some(&[values.len()]))?;
        }
        clock_offset = saved.log.last().map_or(0.0, |row| row.seconds) - started.elapsed().as_secs_f64();
        progress = saved;
    }
    let now = || started.elapsed().as_secs_f64() + clock_offset;
    if !device.is_cpu() || !settings.kernels.are_fused() {
        optimiser.move_to(device)?;
    }

    let mut interval = Interval::new();
    while progress.step < progress.schedule.steps(progress.step, now()) {
        let step = progress.step;
        progress.schedule.settle(step, now());
        let (batch, pace) = (sampler.batch(step), progress.schedule.pace(step));
        let (leaves, workers) = (optimiser.leaves()?, progress.workers);
        let share = |worker: usize| {
            let lanes = &batch[worker * batch.len() / workers..(worker + 1) * batch.len() / workers];
            let seed = random(&[job.seed, step, worker as u64]).random();
            task.gradients(Work { lanes, leaves: &leaves, pace, seed })
        };
        let shares = (0..workers).into_par_iter().map(share).collect::<Result<Vec<_>, _>>()?;
        for share in &shares {
            interval.loss += share.loss;
            interval.characters += share.characters as f64;
            progress.characters += share.characters as u64;
        }
        if !interval.loss.is_finite() {
            return Err(Error::Diverged(step));
        }
        let warmth = ((step + 1) as f32 / (settings.warmup_steps + 1) as f32).min(1.0);
        optimiser.update(&shares, step, warmth * pace)?;
        progress.step += 1;

        let (step, steps) = (progress.step, progress.schedule.steps(progress.step, now()));
        let seconds = interval.start.elapsed().as_secs_f64();
        let (loss, characters_per_second) =
            (interval.loss / interval.characters, interval.characters / seconds);
        observe(Event::Step { step, steps, loss, characters_per_second });
        if seconds >= settings.checkpoint_seconds || step == steps {
            let development_f1 = if held_out < development::ENOUGH_TO_SCORE {
                None
            } else {
                task.development_score(optimiser.parameters()?)?
            };
            let row = LogRow {
                step,
                seconds: now(),
                characters: progress.characters,
                loss,
                development_f1,
                characters_per_second,
            };
            progress.log.push(row.clone());
            folder.save_state(&progress, optimiser.state()?)?;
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
    task.finish(optimiser.parameters()?.clone(), record, folder)
}
