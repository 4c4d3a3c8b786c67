//! The language model's sizes, and what is fitted after training.

use serde::{Deserialize, Serialize};

use super::Inventory;
use crate::kernel::{Gru, LayerShape};

/// The sizes as a checkpoint stores them. Every key is required, so that a file always means the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub stops: Inventory,
    pub character_dim: usize,
    pub pair_dim: usize,
    /// The rows of the hashed table of token pairs.
    pub pairs: usize,
    pub hidden: usize,
    /// The softmax chooses one of this many groups of tokens, and then a token within it.
    pub groups: usize,
    pub output_dim: usize,
    /// The tagger that the rescoring weights are fitted with.
    pub tagger: String,
}

impl Config {
    /// Says which size is out of range, if one is.
    pub fn validate(&self) -> Result<(), String> {
        crate::model::check_sizes([
            ("character_dim", self.character_dim, 1..=2048),
            ("pair_dim", self.pair_dim, 1..=512),
            ("pairs", self.pairs, 1..=50_000_000),
            ("hidden", self.hidden, 1..=4096),
            ("groups", self.groups, 16..=4096),
            ("output_dim", self.output_dim, 1..=2048),
        ])
    }

    pub(crate) fn input_width(&self) -> usize {
        self.character_dim + self.pair_dim
    }

    /// The GRU, and the head that maps its state to the groups' logits and a query for their members.
    pub(crate) fn layers(&self) -> [(&'static str, LayerShape); 2] {
        [
            ("gru", LayerShape::recurrent::<Gru>(self.input_width(), self.hidden, 1)),
            ("head", LayerShape::linear(self.hidden, self.groups + self.output_dim)),
        ]
    }

    /// The name, rows and width of the token, pair and output tables.
    pub(crate) fn tables(&self, tokens: usize) -> [(&'static str, usize, usize); 3] {
        [
            ("tokens", tokens, self.character_dim),
            ("pairs", self.pairs, self.pair_dim),
            ("outputs", tokens, self.output_dim),
        ]
    }

    #[cfg(feature = "train")]
    pub fn describe(&self) -> String {
        format!("character GRU language model of {} units, pair embeddings, factored softmax", self.hidden)
    }
}

/// What is fitted on the development split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    /// λ: added to a path's log probability for each stop, when the model decodes alone.
    pub length_bonus: f32,
    /// Whether λ is for a search that sums over paths. Files without this key follow the best path.
    #[serde(default)]
    pub sums_paths: bool,
    pub rescoring: Weights,
}

/// In rescoring, the log-odds of a pause at an unsure gap are `tagger * t + language_model * e + bias`:
/// `t` is the tagger's log-odds, and `e` is how far a search with both models moves them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub tagger: f32,
    pub language_model: f32,
    pub bias: f32,
}

impl Default for Weights {
    /// Leaves the tagger's scores as they are.
    fn default() -> Self {
        Self { tagger: 1.0, language_model: 0.0, bias: 0.0 }
    }
}

/// The config as a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub network: Config,
    pub fitted: Fitted,
}
