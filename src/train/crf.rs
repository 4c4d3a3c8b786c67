//! Training the CRF baseline. crfs has an optimiser of its own, so the shared loop is not used.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::development::{Development, rounded};
use super::sampler::Sampler;
use super::{Context, Error};
use crate::model::baselines::crf::{self, Crf};
use crate::model::checkpoint::Checkpoint;
use crate::model::lm::Inventory;
use crate::model::{Info, TrainingRecord};
use crate::text::{Stop, Vocabulary};
use crate::train::corpus::Split;

/// crfs sweeps all its weights once for each sequence, so pieces are joined into sequences this long.
const SEQUENCE: usize = 100_000;
const DEVELOPMENT_SAMPLE: usize = 200_000;

/// The `[model]` table of a CRF. These set the length of its run; `--minutes` and the like do not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub stops: Inventory,
    /// It trains on a random sample of this many characters, at most.
    pub characters: usize,
    /// Of L-BFGS, which converges slowly here: more of these pay better than more text.
    pub iterations: usize,
    /// Rarer features are left out.
    pub min_count: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self { stops: Inventory::One, characters: 2_000_000, iterations: 160, min_count: 3 }
    }
}

impl Config {
    pub fn validate(&self) -> Result<(), String> {
        crate::model::check_sizes([
            ("characters", self.characters, 1..=100_000_000),
            ("iterations", self.iterations, 1..=10_000),
            ("min_count", self.min_count, 1..=1000),
        ])
    }
}

pub(super) fn train(config: &Config, context: Context) -> Result<Bytes, Error> {
    let Context { job, corpus, folder, .. } = context;
    if job.from.is_some() {
        return Err(Error::Config("a CRF cannot be trained --from another model".into()));
    }
    let mut vocabulary = Vocabulary::default();
    vocabulary.extend(&corpus.chars, config.min_count as u32);
    let failed = |cause| Error::Io { path: folder.model(), cause };

    let mut trainer = crfs::Trainer::lbfgs().with_max_iterations(config.iterations).map_err(failed)?;
    trainer.set_feature_minfreq(config.min_count as f64).map_err(failed)?;
    let mut sampler = Sampler::new(corpus, &job.config.train, job.seed);
    let steps = 0..sampler.steps_per_epoch().ceil() as u64;
    let mut pieces = steps.flat_map(|step| sampler.batch(step)).flatten().peekable();
    let mut seen = 0;
    while seen < config.characters && pieces.peek().is_some() {
        let (mut features, mut labels) = (Vec::new(), Vec::new());
        while let Some(piece) = pieces.next_if(|_| labels.len() < SEQUENCE.min(config.characters - seen)) {
            // Read with its neighbours, so that a cut does not look like the edge of a text.
            let (passage, range) = (&corpus.passages[piece.passage].range, piece.range);
            let start = range.start.saturating_sub(crf::REACH).max(passage.start);
            let around =
                crf::features(&vocabulary, &corpus.chars[start..passage.end.min(range.end + crf::REACH)]);
            features.extend(around.into_iter().skip(range.start - start).take(range.len()));
            let stops =
                corpus.marks[range].iter().map(|marks| marks.stop.map(|stop| config.stops.merge(stop)));
            labels.extend(stops.map(|stop| Stop::class(stop).to_string()));
        }
        seen += labels.len();
        trainer.append(&features, &labels).map_err(failed)?;
    }
    let file = tempfile::NamedTempFile::new().map_err(failed)?;
    let weights = trainer.train(file.path()).and_then(|()| std::fs::read(&file)).map_err(failed)?;

    let (steps, characters_seen) = (config.iterations as u64, seen as u64);
    let mut info = Info {
        kind: crf::KIND.into(),
        config: serde_json::to_value(config).expect("a config is plain values"),
        architecture: format!("linear-chain CRF over the characters and pairs within {} places", crf::REACH),
        parameters: crf::count_weights(&weights),
        characters: vocabulary.size(),
        variants: vocabulary.variants(),
        marks: config.stops.stops().map(Stop::glyph).collect(),
        training: vec![TrainingRecord {
            sources: corpus.sources.clone(),
            seed: job.seed,
            steps,
            characters_seen,
        }],
        ..Info::default()
    };
    let tensors = crf::tensors(&vocabulary, &weights);
    let model = Crf::open(&Checkpoint::from_bytes("the model in training", tensors.finish(&info))?)?;
    let development =
        Development::sample(corpus, Split::Development, job.config.corpus.unit, DEVELOPMENT_SAMPLE);
    info.scores.extend(development.break_f1(&model)?.map(|f1| ("break".into(), rounded(f1))));
    Ok(tensors.finish(&info))
}
