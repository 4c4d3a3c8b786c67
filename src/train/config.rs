//! The training configuration: what `--config` reads and presets are written in.

use serde::{Deserialize, Serialize};

use super::optimiser::Method;
use super::{Error, ModelConfig, PRESETS};
use crate::train::corpus;
use crate::train::graph::Kernels;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub model: ModelConfig,
    pub train: Settings,
    pub corpus: corpus::Options,
}

/// How rare classes get more say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rebalance {
    Off,
    /// Passages rich in 、；：？！《 are drawn up to `boost` times as often as others of their genre.
    Over,
    /// Only one in `boost` of the gaps without a mark counts in the loss.
    Under,
}

/// The `[train]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The length of a run, unless the command line gives one.
    pub epochs: f64,
    /// A run with a time budget ends early rather than go past this.
    pub max_epochs: f64,
    /// A batch is `lanes` rows of `window` characters.
    pub lanes: usize,
    pub window: usize,
    /// How many shares a batch is cut into; 0 is one for each core.
    pub workers: usize,
    pub optimiser: Method,
    pub learning_rate: f32,
    pub embedding_rate: f32,
    pub weight_decay: f32,
    /// At the full rate, pair embeddings shrink by e to this power in an epoch.
    pub pair_decay: f32,
    pub warmup_steps: u64,
    pub dropout: f32,
    /// The share of pair embeddings hidden.
    pub pair_dropout: f32,
    /// The share of passages that show the model some of their marks.
    pub hinted: f32,
    /// The share of characters that are hidden and have to be guessed.
    pub guessed: f32,
    /// How much a teacher counts where the text has marks of its own.
    pub teacher_weight: f32,
    pub rebalance: Rebalance,
    pub boost: f32,
    pub kernels: Kernels,
    pub checkpoint_seconds: f64,
    /// Also score a tagger's development split in f32, to show what rounding to int8 costs.
    pub score_f32: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            epochs: 2.0,
            max_epochs: 30.0,
            lanes: 48,
            window: 128,
            workers: 0,
            optimiser: Method::Muon,
            learning_rate: 6e-3,
            embedding_rate: 0.15,
            weight_decay: 0.07,
            pair_decay: 1.0,
            warmup_steps: 30,
            dropout: 0.0,
            pair_dropout: 0.1,
            hinted: 0.2,
            guessed: 0.0,
            teacher_weight: 0.8,
            rebalance: Rebalance::Over,
            boost: 1.5,
            kernels: Kernels::Fast,
            checkpoint_seconds: 20.0,
            score_f32: false,
        }
    }
}

impl Config {
    /// `name` is what an error calls the text.
    pub fn parse(name: &str, toml: &str) -> Result<Self, Error> {
        let invalid = |error: toml::de::Error| {
            let line = error.span().map(|span| format!(":{}", toml[..span.start].matches('\n').count() + 1));
            Error::Config(format!("{name}{}: {}", line.unwrap_or_default(), error.message()))
        };
        toml::from_str(toml).map_err(invalid)
    }

    pub fn preset(name: &str) -> Result<Self, Error> {
        let unknown = || {
            let names: Vec<_> = PRESETS.iter().map(|preset| preset.0).collect();
            Error::Config(format!("there is no preset {name}; there are {}", names.join(", ")))
        };
        Self::parse(name, PRESETS.iter().find(|preset| preset.0 == name).ok_or_else(unknown)?.1)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a config is tables of plain values")
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let train = &self.train;
        let shares = [train.dropout, train.pair_dropout, train.hinted, train.guessed];
        let rules = [
            ((1..=4096).contains(&train.lanes), "lanes must be from 1 to 4096"),
            ((8..=2048).contains(&train.window), "window must be from 8 to 2048"),
            (train.epochs > 0.0 && train.max_epochs > 0.0, "epochs and max_epochs must be above 0"),
            (train.learning_rate > 0.0 && train.embedding_rate >= 0.0, "learning rates must be above 0"),
            (
                shares.iter().all(|share| (0.0..1.0).contains(share)),
                "dropout, pair_dropout, hinted and guessed must be from 0 to below 1",
            ),
            (train.weight_decay >= 0.0 && train.pair_decay >= 0.0, "decays must be 0 or more"),
            ((0.0..=1.0).contains(&train.teacher_weight), "teacher_weight must be from 0 to 1"),
            ((1.0..=100.0).contains(&train.boost), "boost must be from 1 to 100"),
        ];
        match rules.into_iter().find(|rule| !rule.0) {
            Some((_, rule)) => Err(Error::Config(rule.into())),
            None => self.model.validate().map_err(Error::Config),
        }
    }
}
