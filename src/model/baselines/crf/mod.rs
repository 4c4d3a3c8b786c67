//! The CRF baseline: a linear chain over the n-grams around each gap.

pub mod chain;
mod crfsuite;
pub mod grams;

use serde::{Deserialize, Serialize};

use crate::kernel::Rows;
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::weights::Table;
use crate::model::{Error, Info, Model, Scores};
use crate::text::{Stop, Text, Vocabulary};
use chain::{ByPlace, PLACES};
use crfsuite::Suite;
use grams::{GAPS, Grams};

pub const KIND: &str = "crf";
const KEYS: &str = "grams.keys";
const WEIGHTS: &str = "grams";
const ENDINGS: &str = "endings";

/// The `config` that a checkpoint stores.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// The kinds of stop, in the order of their weights.
    pub stops: String,
}

pub struct Crf {
    vocabulary: Vocabulary,
    weights: Weights,
    info: Info,
}

enum Weights {
    Chain(Chain),
    Suite(Suite),
}

struct Chain {
    stops: Vec<Stop>,
    grams: Grams,
    weights: Table,
    endings: Vec<ByPlace>,
}

impl Crf {
    pub fn open(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let weights = match Suite::read(checkpoint)? {
            Some(suite) => Weights::Suite(suite),
            None => Weights::Chain(Chain::read(checkpoint)?),
        };
        Ok(Self { vocabulary: checkpoint.vocabulary()?, weights, info: checkpoint.info.clone() })
    }
}

impl Model for Crf {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let texts = texts.iter().map(|text| text.chars.iter().map(|&c| self.vocabulary.id(c)).collect());
        match &self.weights {
            Weights::Chain(chain) => Ok(texts.map(|ids: Vec<u16>| chain.score(&ids)).collect()),
            Weights::Suite(suite) => suite.score(texts),
        }
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

impl Chain {
    fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let Stored { stops } = checkpoint.config()?;
        let stops = stops.chars().map(|glyph| Stop::ALL.into_iter().find(|stop| stop.glyph() == glyph));
        let stops = stops.collect::<Option<Vec<_>>>().filter(|stops| !stops.is_empty());
        let stops = stops.ok_or_else(|| checkpoint.damaged("its stops are unknown"))?;
        let keys: Vec<u64> = bytemuck::pod_collect_to_vec(&checkpoint.bytes::<u32>(KEYS, None)?);
        Ok(Self {
            grams: Grams::new(&keys),
            weights: Table::read(checkpoint, WEIGHTS, keys.len(), GAPS * stops.len())?,
            endings: checkpoint.values(ENDINGS, Some(&[stops.len(), PLACES]))?.as_chunks().0.to_vec(),
            stops,
        })
    }

    fn score(&self, ids: &[u16]) -> Vec<Scores> {
        let logits = grams::logits(&self.grams.find(ids), &self.weights, ids.len());
        let mut scores = vec![crate::model::certain(None); ids.len()];
        chain::marginals(&logits, &self.endings, |index, by_place| {
            let classes = &mut scores[index / self.stops.len()].stop;
            let probability = by_place.iter().sum::<f32>().min(classes[0]);
            classes[self.stops[index % self.stops.len()] as usize] += probability;
            classes[0] -= probability;
        });
        scores
    }
}

/// The tensors of a new checkpoint. `weights` has a row for each of `keys`.
pub fn tensors(vocabulary: &Vocabulary, keys: &[u64], weights: &Rows, endings: &[ByPlace]) -> Writer {
    let mut writer = Writer::default();
    writer.add_vocabulary(vocabulary);
    writer.add::<u32>(KEYS, &[keys.len(), 2], bytemuck::cast_slice(keys));
    Table::write(&mut writer, WEIGHTS, weights);
    writer.add(ENDINGS, &[endings.len(), PLACES], endings.as_flattened());
    writer
}
