//! The `[model]` table of a language model. Its defaults may change, so a checkpoint stores every size.

use serde::{Deserialize, Serialize};

use crate::model::lm::{self, Inventory};

/// Each key is described at [`lm::Config`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    stops: Inventory,
    character_dim: usize,
    pair_dim: usize,
    pairs: usize,
    hidden: usize,
    groups: usize,
    output_dim: usize,
    pub tagger: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            stops: Inventory::One,
            character_dim: 128,
            pair_dim: 32,
            pairs: 170_000,
            hidden: 512,
            groups: 192,
            output_dim: 192,
            tagger: "builtin".into(),
        }
    }
}

impl Config {
    pub fn stored(&self) -> lm::Config {
        lm::Config {
            stops: self.stops,
            character_dim: self.character_dim,
            pair_dim: self.pair_dim,
            pairs: self.pairs,
            hidden: self.hidden,
            groups: self.groups,
            output_dim: self.output_dim,
            tagger: self.tagger.clone(),
        }
    }
}
