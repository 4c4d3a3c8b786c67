//! What a model says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::Stop;

/// A model's description: the header of its checkpoint, and what `judou info` prints.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Info {
    /// The kind of model, which says how to read `config` and the tensors.
    pub kind: String,
    pub config: serde_json::Value,
    /// One line for people.
    pub architecture: String,
    pub parameters: usize,
    /// The number of characters that the model tells apart.
    pub characters: usize,
    /// The number of further glyphs that it folds into those.
    pub variants: usize,
    /// The marks that it was taught, and so may write. Empty means all.
    pub marks: String,
    pub thresholds: Thresholds,
    /// Each run that shaped the model, the first one first.
    pub training: Vec<TrainingRecord>,
    /// Sentences on where the model came from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Percentages on the development split of the last run, by name.
    pub scores: BTreeMap<String, f64>,
}

/// Where the decoder draws its lines, fitted on the development split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thresholds {
    /// A gap gets a stop when the probability of a pause is above this.
    pub pause: f32,
    /// Multiplies each stop's probability when choosing among them, in the order of [`Stop::ALL`].
    pub stop_weights: [f32; Stop::ALL.len()],
    /// Added to the log-odds of each quotation mark.
    pub quote_bonus: f32,
    /// Added to the log-odds of each title mark.
    pub title_bonus: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { pause: 0.5, stop_weights: [1.0; Stop::ALL.len()], quote_bonus: 0.0, title_bonus: 0.0 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TrainingRecord {
    pub sources: Vec<SourceRecord>,
    pub seed: u64,
    pub steps: u64,
    pub characters_seen: u64,
}

/// One path given to `judou train`, by its last component.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceRecord {
    pub name: String,
    /// The licence that the source states, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub licence: Option<String>,
    pub passages: usize,
    pub characters: usize,
}
