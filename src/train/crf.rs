//! Training the CRF baseline: Adagrad, a passage at a time, which the networks' loop has no use for.

use std::ops::RangeInclusive;
use std::time::Instant;

use bytes::Bytes;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::development::{Development, rounded};
use super::sampler::Sampler;
use super::{Context, Error, Event, random};
use crate::decode::MarkSet;
use crate::kernel::Rows;
use crate::model::baselines::crf::chain::{self, ByPlace, PLACES};
use crate::model::baselines::crf::grams::{self, GAPS, Grams, MARGIN, MAX_ORDER};
use crate::model::baselines::crf::{self, Crf, Stored};
use crate::model::checkpoint::Checkpoint;
use crate::model::lm::Inventory;
use crate::model::{self, Info, Model, Thresholds, TrainingRecord};
use crate::text::{Stop, Vocabulary};
use crate::train::corpus::{Corpus, Split};

const DEVELOPMENT_SAMPLE: usize = 400_000;
/// The passages of one step of the progress bar.
const STEP: usize = 4096;
/// Adagrad's rate, and what its sums start from, so that a small first gradient takes a small step.
const RATE: f32 = 0.15;
const FIRST_SQUARE: f32 = 0.5;
/// The lines tried between a stop and none, in percent. F1 is highest well below a half.
const PAUSES: RangeInclusive<u8> = 28..=50;

/// The `[model]` table of a CRF. These set the length of its run; `--minutes` and the like do not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub stops: Inventory,
    /// It trains on a random sample of about this many characters, at most.
    pub characters: usize,
    /// Passes over the sample.
    pub iterations: usize,
    /// Rarer n-grams are left out.
    pub min_count: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self { stops: Inventory::One, characters: 100_000_000, iterations: 2, min_count: 3 }
    }
}

impl Config {
    pub fn validate(&self) -> Result<(), String> {
        crate::model::check_sizes([
            ("characters", self.characters, 1..=1_000_000_000),
            ("iterations", self.iterations, 1..=10_000),
            ("min_count", self.min_count, 1..=1000),
        ])
    }
}

pub(super) fn train(config: &Config, context: Context) -> Result<Bytes, Error> {
    let Context { job, corpus, observe, .. } = context;
    let mut vocabulary = Vocabulary::default();
    vocabulary.extend(&corpus.chars, config.min_count as u32);
    let ids: Vec<u16> = corpus.chars.par_iter().map(|&c| vocabulary.id(c)).collect();
    let mut drawn = draw(corpus, Sampler::new(corpus, &job.config.train, job.seed), config.characters);
    let stops_of = |passage: usize| {
        let marks = &corpus.marks[corpus.passages[passage].range.clone()];
        marks.iter().map(|marks| marks.stop.map(|stop| config.stops.merge(stop)))
    };
    let is_taught =
        |stop: &Stop| drawn.iter().flat_map(|&passage| stops_of(passage)).any(|s| s == Some(*stop));
    let stops: Vec<Stop> = config.stops.stops().filter(is_taught).collect();
    if stops.is_empty() {
        return Err(Error::NoWeight);
    }
    let ids_of = |passage: usize| &ids[corpus.passages[passage].range.clone()];
    let keys = common_grams(drawn.clone(), ids_of, config.min_count);

    let mut learner = Learner::new(&keys, &stops);
    let (started, steps) = (Instant::now(), (config.iterations * drawn.len().div_ceil(STEP)) as u64);
    let (mut step, mut characters_seen) = (0, 0);
    for pass in 0..config.iterations {
        drawn.shuffle(&mut random(&[job.seed, pass as u64]));
        for passages in drawn.chunks(STEP) {
            let loss: f64 = passages.iter().map(|&at| learner.learn(ids_of(at), stops_of(at))).sum();
            let characters: usize = passages.iter().map(|&at| ids_of(at).len()).sum();
            (step, characters_seen) = (step + 1, characters_seen + characters as u64);
            let characters_per_second = characters_seen as f64 / started.elapsed().as_secs_f64();
            observe(Event::Step { step, steps, loss: loss / characters as f64, characters_per_second });
        }
    }

    let marks: String = stops.iter().copied().map(Stop::glyph).collect();
    let record = TrainingRecord { sources: corpus.sources.clone(), seed: job.seed, steps, characters_seen };
    let mut info = Info {
        kind: crf::KIND.into(),
        config: serde_json::to_value(Stored { stops: marks.clone() }).expect("a config is plain values"),
        architecture: "linear-chain CRF over clause lengths and the 1-, 2- and 3-grams near each gap".into(),
        parameters: learner.weights.values.len() + PLACES * stops.len(),
        characters: vocabulary.size(),
        variants: vocabulary.variants(),
        marks,
        training: vec![record],
        ..Info::default()
    };
    let tensors = crf::tensors(&vocabulary, &keys, &learner.weights, &learner.endings);
    drop(learner);
    let model = Crf::open(&Checkpoint::from_bytes("the model in training", tensors.finish(&info))?)?;
    let development =
        Development::sample(corpus, Split::Development, job.config.corpus.unit, DEVELOPMENT_SAMPLE);
    if let Some((thresholds, f1)) = fit_pause(&model, &development)? {
        info.thresholds = thresholds;
        info.scores.insert("break".into(), rounded(f1));
    }
    Ok(tensors.finish(&info))
}

/// The thresholds that give the best break F1, with that score, unless there is nothing to fit them on.
fn fit_pause(model: &Crf, development: &Development) -> Result<Option<(Thresholds, f64)>, model::Error> {
    let scores = development.map(|texts| model.score(texts))?;
    let tried = PAUSES.step_by(2).filter(|_| !scores.is_empty()).map(|percent| {
        let thresholds = Thresholds { pause: f32::from(percent) / 100.0, ..Thresholds::default() };
        let f1 = development.tally(&scores, &thresholds, MarkSet::Stops, None).break_f1();
        (thresholds, f1)
    });
    Ok(tried.max_by(|a, b| a.1.total_cmp(&b.1)))
}

/// The passages of one epoch, each as often as its weight asks, until they hold `characters`.
fn draw(corpus: &Corpus, mut sampler: Sampler, characters: usize) -> Vec<usize> {
    let steps = 0..sampler.steps_per_epoch().ceil() as u64;
    let range = |passage: usize| &corpus.passages[passage].range;
    // The chain reads a passage whole, so its first piece stands for it.
    let pieces = steps.flat_map(|step| sampler.batch(step)).flatten();
    let passages = pieces.filter(|piece| piece.range.start == range(piece.passage).start);
    let mut total = 0;
    let fits = |&passage: &usize| {
        let has_room = total < characters;
        total += range(passage).len();
        has_room
    };
    passages.map(|piece| piece.passage).take_while(fits).collect()
}

/// The keys of the n-grams that occur `min_count` times. A passage drawn twice counts once.
fn common_grams<'a>(
    mut passages: Vec<usize>,
    ids_of: impl Fn(usize) -> &'a [u16],
    min_count: usize,
) -> Vec<u64> {
    passages.sort_unstable();
    passages.dedup();
    let mut common = Vec::new();
    for order in 1..=MAX_ORDER {
        let mut keys: Vec<u64> = passages.iter().flat_map(|&at| grams::keys(ids_of(at), order)).collect();
        keys.par_sort_unstable();
        common.extend(keys.chunk_by(u64::eq).filter(|run| run.len() >= min_count).map(|run| run[0]));
    }
    common
}

struct Learner<'a> {
    stops: &'a [Stop],
    grams: Grams,
    weights: Rows,
    endings: Vec<ByPlace>,
    /// The sum of each weight's squared gradients.
    weight_squares: Rows,
    ending_squares: Vec<ByPlace>,
}

impl<'a> Learner<'a> {
    fn new(keys: &[u64], stops: &'a [Stop]) -> Self {
        let table = || Rows::zeros(keys.len(), GAPS * stops.len());
        let by_place = || vec![[0.0; PLACES]; stops.len()];
        Self {
            stops,
            grams: Grams::new(keys),
            weights: table(),
            endings: by_place(),
            weight_squares: table(),
            ending_squares: by_place(),
        }
    }

    /// Takes one step up the likelihood of a passage's stops. Returns the log loss of its gaps.
    fn learn(&mut self, ids: &[u16], gold: impl Iterator<Item = Option<Stop>>) -> f64 {
        let (kinds, found) = (self.stops.len(), self.grams.find(ids));
        // Each gradient is what the model expects of a feature, less what the passage has.
        let mut d_logits = vec![0.0; (ids.len() + 2 * MARGIN) * kinds];
        let mut d_endings = vec![[0.0; PLACES]; kinds];
        let inner = &mut d_logits[MARGIN * kinds..];
        chain::marginals(
            &grams::logits(&found, &self.weights, ids.len()),
            &self.endings,
            |index, by_place| {
                inner[index] = by_place.iter().sum();
                d_endings[index % kinds]
                    .iter_mut()
                    .zip(by_place)
                    .for_each(|(sum, expected)| *sum += expected);
            },
        );
        let (mut place, mut loss) = (0, 0.0);
        for (stop, expected) in gold.zip(inner.chunks_exact_mut(kinds)) {
            let kind = self.stops.iter().position(|&kind| Some(kind) == stop);
            let right = kind.map_or_else(|| 1.0 - expected.iter().sum::<f32>(), |kind| expected[kind]);
            loss -= f64::from(right.max(f32::EPSILON).ln());
            if let Some(kind) = kind {
                expected[kind] -= 1.0;
                d_endings[kind][place] -= 1.0;
            }
            place = if kind.is_some() { 0 } else { (place + 1).min(PLACES - 1) };
        }

        for gram in found {
            let gradients = &d_logits[gram.gap * kinds..];
            adagrad(self.weights.row_mut(gram.row), self.weight_squares.row_mut(gram.row), gradients);
        }
        let squares = self.ending_squares.as_flattened_mut();
        adagrad(self.endings.as_flattened_mut(), squares, d_endings.as_flattened());
        loss
    }
}

fn adagrad(weights: &mut [f32], squares: &mut [f32], gradients: &[f32]) {
    for ((weight, square), gradient) in weights.iter_mut().zip(squares).zip(gradients) {
        *square += gradient * gradient;
        *weight -= RATE * gradient / (FIRST_SQUARE + *square).sqrt();
    }
}
