//! The tagger: embeddings and word memory, BiLSTM layers, attention, and a class for every gap.

mod batches;
mod config;
pub(crate) mod inputs;
pub(crate) mod memory;
pub(crate) mod network;
pub(crate) mod outputs;
pub(crate) mod patterns;
pub(crate) mod rhymes;

pub use config::{Attention, Config};

use super::checkpoint::Checkpoint;
use super::weights::{self, Embeddings, Table};
use super::{Error, Info, Model, Scores};
use crate::kernel::{Int8, Lanes, Quantised, Rows};
use crate::text::{Text, Vocabulary};
use inputs::Window;
use memory::Memory;
use network::Network;
use patterns::Patterns;
use rhymes::Rhymes;

pub const KIND: &str = "tagger";
pub(crate) const CHARACTER_TABLE: &str = "characters";
pub(crate) const PAIR_TABLE: &str = "pairs";

/// The model built into the program, read in place.
pub fn builtin_checkpoint() -> Result<Checkpoint, Error> {
    static FILE: &[u8] = include_bytes!("../../../checkpoints/judou.safetensors");
    Checkpoint::from_bytes("the built-in model", bytes::Bytes::from_static(FILE))
}

pub struct Tagger {
    info: Info,
    pub(crate) config: Config,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) memory: Memory,
    pub(crate) patterns: Patterns,
    pub(crate) rhymes: Option<Rhymes>,
    pub(crate) characters: Table,
    pub(crate) pairs: Table,
    network: Network<Vec<Quantised>>,
}

impl Tagger {
    pub fn open(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let config: Config = checkpoint.config()?;
        config.validate().map_err(|reason| checkpoint.damaged(reason))?;
        let (vocabulary, memory) = (checkpoint.vocabulary()?, Memory::read(checkpoint)?);
        Ok(Self {
            info: checkpoint.info.clone(),
            patterns: Patterns::read(checkpoint)?,
            rhymes: Rhymes::read(checkpoint, &vocabulary)?,
            characters: Table::read(checkpoint, CHARACTER_TABLE, vocabulary.size(), config.character_dim)?,
            pairs: Table::read(checkpoint, PAIR_TABLE, memory.pairs.count(), config.pair_dim)?,
            network: Network::new(&config, |name, shape| weights::read_layer(checkpoint, name, &shape))?,
            config,
            vocabulary,
            memory,
        })
    }

    /// For each character of each text, what `read` makes of its logits.
    pub(crate) fn run<T: Clone>(
        &self,
        texts: &[&Text],
        read: impl Fn(&[f32]) -> T,
    ) -> Result<Vec<Vec<T>>, Error> {
        let forward = |lanes: &Lanes, rows| self.network.forward(&Int8(lanes), rows);
        let Ok(results) = self.run_with([&self.characters, &self.pairs], forward, texts, read);
        Ok(results)
    }

    /// The same, with other embeddings and another forward pass.
    pub(crate) fn run_with<T: Clone, E>(
        &self,
        [characters, pairs]: [&impl Embeddings; 2],
        forward: impl Fn(&Lanes, Rows) -> Result<Rows, E>,
        texts: &[&Text],
        read: impl Fn(&[f32]) -> T,
    ) -> Result<Vec<Vec<T>>, E> {
        let cuts = batches::cut(texts.iter().map(|text| text.len()));
        let mut by_cut = vec![Vec::new(); cuts.len()];
        for (lanes, segments) in batches::pack(&cuts) {
            let mut rows = Rows::zeros(lanes.rows(), self.config.input_width());
            for &(index, segment) in &segments {
                let (text, range) = (texts[cuts[index].text], cuts[index].read.clone());
                let ids: Vec<u16> =
                    text.chars[range.clone()].iter().map(|&c| self.vocabulary.id(c)).collect();
                let ends =
                    (range.start == 0 && text.context.0 == 0, range.end == text.len() && text.is_complete());
                let window =
                    Window { ids: &ids, marks: &text.marks[range.clone()], gaps: &text.gaps[range], ends };
                for (input, row) in window.inputs(&self.memory).iter().zip(lanes.rows_of(segment)) {
                    input.write(characters, pairs, rows.row_mut(row));
                }
            }
            let logits = forward(&lanes, rows)?;
            for (index, segment) in segments {
                let cut = &cuts[index];
                let kept = lanes.rows_of(segment).skip(cut.kept.start - cut.read.start).take(cut.kept.len());
                by_cut[index] = kept.map(|row| read(logits.row(row))).collect();
            }
        }
        let mut by_text = vec![Vec::new(); texts.len()];
        for (cut, mut results) in cuts.iter().zip(by_cut) {
            by_text[cut.text].append(&mut results);
        }
        Ok(by_text)
    }

    /// Corrects the network's scores by what is remembered of verse.
    pub(crate) fn refine(&self, text: &Text, scores: &mut [Scores]) {
        if let Some(rhymes) = &self.rhymes {
            rhymes.refine(&self.vocabulary, text, scores);
        }
        self.patterns.refine(text, scores);
    }
}

impl Model for Tagger {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let mut scores = self.run(texts, outputs::scores)?;
        texts.iter().zip(&mut scores).for_each(|(text, scores)| self.refine(text, scores));
        Ok(scores)
    }

    fn info(&self) -> &Info {
        &self.info
    }
}
