//! The tagger's sizes.

use serde::{Deserialize, Serialize};

use super::inputs::FEATURES;
use crate::kernel::Heads;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Attention {
    Off,
    /// Each character sees `radius` characters to each side.
    Local,
    /// Each character sees its whole window.
    Global,
}

/// The sizes as a checkpoint stores them. Every key is required, so that a file always means the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub character_dim: usize,
    pub pair_dim: usize,
    /// At most this many character pairs get an embedding.
    pub pairs: usize,
    /// At most this many 1-, 2- and 3-grams have their breaks counted.
    pub counts: usize,
    /// Whether to remember the line lengths and the rhymes of the training verse.
    #[serde(default = "patterns_in_early_files")]
    pub patterns: bool,
    /// Units in each direction.
    pub hidden: usize,
    /// BiLSTM layers before the attention.
    pub layers: usize,
    pub attention: Attention,
    pub heads: usize,
    pub head_dim: usize,
    pub radius: usize,
    /// BiLSTM layers after the attention.
    pub decoder_layers: usize,
}

/// The first files of format 1 lack the key.
fn patterns_in_early_files() -> bool {
    true
}

impl Config {
    /// Says which size is out of range, if one is.
    pub fn validate(&self) -> Result<(), String> {
        let sizes = [
            ("character_dim", self.character_dim, 1..=2048),
            ("pair_dim", self.pair_dim, 1..=512),
            ("pairs", self.pairs, 0..=50_000_000),
            ("counts", self.counts, 0..=100_000_000),
            ("hidden", self.hidden, 1..=2048),
            ("layers", self.layers, 1..=16),
            ("heads", self.heads, 1..=64),
            ("head_dim", self.head_dim, 1..=256),
            ("radius", self.radius, 0..=1024),
            ("decoder_layers", self.decoder_layers, 0..=16),
        ];
        crate::model::check_sizes(sizes)
    }

    pub fn input_width(&self) -> usize {
        self.character_dim + 2 * self.pair_dim + FEATURES
    }

    pub(super) fn attention_heads(&self) -> Option<Heads> {
        let local = self.attention == Attention::Local;
        let heads = Heads { count: self.heads, width: self.head_dim, radius: self.radius, local };
        (self.attention != Attention::Off).then_some(heads)
    }

    pub fn describe(&self) -> String {
        let mut parts = vec![format!("{}-layer BiLSTM of {} units a direction", self.layers, self.hidden)];
        parts.extend(self.attention_heads().map(|heads| {
            let reach =
                if heads.local { format!("within {} characters", heads.radius) } else { "global".into() };
            format!("{}-head attention ({reach})", heads.count)
        }));
        parts.extend(
            (self.decoder_layers > 0).then(|| format!("{}-layer BiLSTM decoder", self.decoder_layers)),
        );
        parts.extend((self.pairs > 0).then(|| "pair embeddings".into()));
        parts.extend((self.counts > 0).then(|| "break counts".into()));
        parts.extend(self.patterns.then(|| "tune patterns and rhymes".into()));
        parts.join(", ")
    }
}
