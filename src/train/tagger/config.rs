//! The `[model]` table of a tagger. Its defaults may change, so a checkpoint stores every size.

use serde::{Deserialize, Serialize};

use crate::model::tagger::{self, Attention};

/// Each key is described at [`tagger::Config`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    character_dim: usize,
    pair_dim: usize,
    pairs: usize,
    counts: usize,
    patterns: bool,
    hidden: usize,
    layers: usize,
    attention: Attention,
    heads: usize,
    head_dim: usize,
    radius: usize,
    decoder_layers: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            character_dim: 128,
            pair_dim: 32,
            pairs: 200_000,
            counts: 3_200_000,
            patterns: true,
            hidden: 128,
            layers: 3,
            attention: Attention::Local,
            heads: 4,
            head_dim: 32,
            radius: 64,
            decoder_layers: 0,
        }
    }
}

impl Config {
    pub fn stored(&self) -> tagger::Config {
        tagger::Config {
            character_dim: self.character_dim,
            pair_dim: self.pair_dim,
            pairs: self.pairs,
            counts: self.counts,
            patterns: self.patterns,
            hidden: self.hidden,
            layers: self.layers,
            attention: self.attention,
            heads: self.heads,
            head_dim: self.head_dim,
            radius: self.radius,
            decoder_layers: self.decoder_layers,
        }
    }
}
