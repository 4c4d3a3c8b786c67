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
use crate::kernel::{Embedded, Int8, Lanes, Quantised, Remembered, Rows};
use crate::text::{Text, Vocabulary};
use batches::Cut;
use inputs::{Input, Window};
use memory::Memory;
use network::Network;
use outputs::Logits;
use patterns::Patterns;
use rhymes::Rhymes;

pub const KIND: &str = "tagger";
pub(crate) const CHARACTER_TABLE: &str = "characters";
pub(crate) const PAIR_TABLE: &str = "pairs";

pub struct Tagger {
    info: Info,
    pub(crate) config: Config,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) memory: Memory,
    pub(crate) patterns: Patterns,
    pub(crate) rhymes: Option<Rhymes>,
    pub(crate) characters: Table,
    pub(crate) pairs: Table,
    /// Its first layer lacks the weights of the character's embedding, which are in `character_maps`.
    network: Network<Vec<Quantised>>,
    character_maps: Vec<Remembered>,
}

impl Tagger {
    pub fn open(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let config: Config = checkpoint.config()?;
        config.validate().map_err(|reason| checkpoint.damaged(reason))?;
        let (vocabulary, memory) = (checkpoint.vocabulary()?, Memory::read(checkpoint)?);
        let mut network = Network::new(&config, |name, shape| weights::read_layer(checkpoint, name, &shape))?;
        let mut character_maps = Vec::new();
        for map in network.first_layer().iter_mut().step_by(2) {
            let parts = map.split(config.character_dim);
            let [own, rest] = parts.ok_or_else(|| checkpoint.damaged("its first map is factored"))?;
            character_maps.push(Remembered::new(own));
            *map = rest;
        }
        Ok(Self {
            info: checkpoint.info.clone(),
            patterns: Patterns::read(checkpoint)?,
            rhymes: Rhymes::read(checkpoint, &vocabulary)?,
            characters: Table::read(checkpoint, CHARACTER_TABLE, vocabulary.size(), config.character_dim)?,
            pairs: Table::read(checkpoint, PAIR_TABLE, memory.pairs.count(), config.pair_dim)?,
            network,
            character_maps,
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
        let embed = &|id: u16, out: &mut [f32]| self.characters.copy_row(id.into(), out);
        let forward = |lanes: &Lanes, ids: &[u16], rows| {
            let embedded = Some(Embedded { ids, embed, maps: &self.character_maps });
            Int8 { lanes, embedded }.pass(|backend| self.network.forward(backend, rows))
        };
        let Ok(results) = self.run_with(None, &self.pairs, forward, texts, read);
        Ok(results)
    }

    /// The same, with other embeddings and another forward pass. That is given each row's character,
    /// and rows that start with its embedding if there is a table of `characters`.
    pub(crate) fn run_with<V: Embeddings, T: Clone, E>(
        &self,
        characters: Option<&V>,
        pairs: &V,
        forward: impl Fn(&Lanes, &[u16], Rows) -> Result<Rows, E>,
        texts: &[&Text],
        read: impl Fn(&[f32]) -> T,
    ) -> Result<Vec<Vec<T>>, E> {
        let (cuts, inputs) = self.windows(texts);
        let logits = self.logits(characters, pairs, forward, &inputs)?;
        Ok(batches::join(texts.len(), &cuts, &logits, |row| read(row)))
    }

    /// The windows in which `texts` are read, and the network's inputs for each.
    fn windows(&self, texts: &[&Text]) -> (Vec<Cut>, Vec<Vec<Input>>) {
        let cuts = batches::cut(texts.iter().map(|text| text.len()));
        let inputs = |cut: &Cut| {
            let (text, range) = (texts[cut.text], cut.read.clone());
            let ids: Vec<u16> = text.chars[range.clone()].iter().map(|&c| self.vocabulary.id(c)).collect();
            let ends =
                (range.start == 0 && text.context.0 == 0, range.end == text.len() && text.is_complete());
            Window { ids: &ids, marks: &text.marks[range.clone()], gaps: &text.gaps[range], ends }
                .inputs(&self.memory)
        };
        let inputs = cuts.iter().map(inputs).collect();
        (cuts, inputs)
    }

    /// The logits of each character of each window.
    fn logits<V: Embeddings, E>(
        &self,
        characters: Option<&V>,
        pairs: &V,
        forward: impl Fn(&Lanes, &[u16], Rows) -> Result<Rows, E>,
        windows: &[Vec<Input>],
    ) -> Result<Vec<Vec<Logits>>, E> {
        let lengths: Vec<usize> = windows.iter().map(Vec::len).collect();
        let mut by_window = vec![Vec::new(); windows.len()];
        let width = self.config.input_width() - characters.map_or(self.config.character_dim, |_| 0);
        for (lanes, segments) in batches::pack(&lengths) {
            let (mut ids, mut rows) =
                (vec![Vocabulary::EDGE; lanes.rows()], Rows::zeros(lanes.rows(), width));
            for &(index, segment) in &segments {
                for (input, row) in windows[index].iter().zip(lanes.rows_of(segment)) {
                    ids[row] = input.character;
                    input.write(characters, pairs, rows.row_mut(row));
                }
            }
            let logits = forward(&lanes, &ids, rows)?.values;
            for (index, segment) in segments {
                by_window[index] = lanes.rows_of(segment).map(|row| logits.as_chunks().0[row]).collect();
            }
        }
        Ok(by_window)
    }

    pub(crate) fn is_rhymed(&self, text: &Text, scores: &[Scores]) -> bool {
        self.rhymes.as_ref().is_some_and(|rhymes| rhymes.is_rhymed(&self.vocabulary, text, scores))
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
        for (text, scores) in texts.iter().zip(&mut scores) {
            self.refine(text, scores);
        }
        Ok(scores)
    }

    fn info(&self) -> &Info {
        &self.info
    }
}
