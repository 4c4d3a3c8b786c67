//! Training the tagger.

mod calibration;
mod counting;
mod finish;
mod hints;
mod loss;
mod rhyming;

use std::convert::Infallible;

use bytes::Bytes;
use candle_core::{Tensor, Var};
use rand::Rng;
use rayon::prelude::*;

use super::development::Development;
use super::sampler::Piece;
use super::{Error, Folder, Gradients, Job, Layer, Leaves, Parameters, Rebalance, Task, Use, Work, random};
use crate::kernel::{Lanes, Rows};
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::tagger::inputs::{Input, Window};
use crate::model::tagger::network::Network;
use crate::model::tagger::outputs::LOGITS;
use crate::model::tagger::patterns::Patterns;
use crate::model::tagger::rhymes::{self, Rhymes};
use crate::model::tagger::{CHARACTER_TABLE, Config, KIND, PAIR_TABLE, Tagger};
use crate::model::weights::{self, Table};
use crate::model::{self, Info, Model, TrainingRecord};
use crate::text::{Marks, Vocabulary};
use crate::train::corpus::{Corpus, Split, Unit};
use crate::train::graph::Graph;
use counting::Memories;
use hints::Hints;
use loss::Target;

/// Rarer characters share the embedding of the unseen one, which they thereby train.
const MIN_CHARACTER_COUNT: u32 = 3;
/// The share of characters hidden, so that one unknown character does not upset its neighbours.
const CHARACTER_DROPOUT: f32 = 0.005;
/// Characters of the development split scored at each checkpoint.
const QUICK_SAMPLE: usize = 40_000;

pub(super) struct Tagging<'a> {
    job: &'a Job,
    corpus: &'a Corpus,
    config: Config,
    vocabulary: Vocabulary,
    ids: Vec<u16>,
    memories: Memories,
    patterns: Patterns,
    sounds: Option<Rows>,
    /// Where their fit starts.
    rhyme_weights: rhymes::Weights,
    /// That of the model being fine-tuned, or a blank one.
    inherited: Info,
}

impl<'a> Tagging<'a> {
    /// The task and its first weights: random, or those of the model to fine-tune.
    pub fn new(job: &'a Job, config: &Config, corpus: &'a Corpus) -> Result<(Self, Parameters), Error> {
        let start = job.from.as_deref().map(open_tagger).transpose()?;
        let base = start.as_ref().map(|(_, tagger)| tagger);
        let config = base.map_or(config, |base| &base.config).clone();
        let mut vocabulary = base.map(|base| base.vocabulary.clone()).unwrap_or_default();
        vocabulary.extend(&corpus.chars, MIN_CHARACTER_COUNT);
        let ids: Vec<u16> = corpus.chars.par_iter().map(|&c| vocabulary.id(c)).collect();
        let memories = Memories::gather(corpus, &ids, &config, base.map(|base| &base.memory));
        let mut census = base.map(|base| base.patterns.census()).unwrap_or_default();
        let known_rhymes = base.and_then(|base| base.rhymes.as_ref()).filter(|_| !memories.is_fresh());
        let mut sounds = known_rhymes.map(|rhymes| widened(&rhymes.sounds, &vocabulary));
        if config.patterns {
            for (pattern, count) in counting::count_patterns(corpus) {
                let known = census.entry(pattern).or_default();
                // A base that this text made has counted these poems already.
                *known = if memories.is_fresh() { count.max(*known) } else { count + *known };
            }
            sounds = sounds.or_else(|| rhyming::sounds(corpus, &ids, vocabulary.size()));
        }
        let task = Self {
            job,
            corpus,
            config,
            vocabulary,
            ids,
            memories,
            patterns: Patterns::new(&census),
            sounds,
            rhyme_weights: known_rhymes.map(|rhymes| rhymes.weights).unwrap_or_default(),
            inherited: base.map(|base| base.info().clone()).unwrap_or_default(),
        };
        let parameters = match &start {
            Some((checkpoint, base)) => task.inherited_parameters(checkpoint, base)?,
            None => task.random_parameters(),
        };
        Ok((task, parameters))
    }

    fn random_parameters(&self) -> Parameters {
        let (mut random, mut layers) = (random(&[self.job.seed]), Vec::new());
        let Ok(_) = Network::new(&self.config, |name, shape| {
            layers.push(Layer::random(name, shape, &mut random));
            Ok::<_, Infallible>(())
        });
        let mut characters = Rows::zeros(self.vocabulary.size(), self.config.character_dim);
        characters.values.fill_with(|| random.random_range(-0.3..0.3));
        let pairs = Rows::zeros(self.memories.whole.pairs.count(), self.config.pair_dim);
        Parameters { layers, tables: vec![(CHARACTER_TABLE.into(), characters), (PAIR_TABLE.into(), pairs)] }
    }

    fn inherited_parameters(&self, checkpoint: &Checkpoint, base: &Tagger) -> Result<Parameters, Error> {
        let mut layers = Vec::new();
        Network::new(&self.config, |name, shape| {
            layers.push(Layer {
                name: name.into(),
                values: weights::read_layer_floats(checkpoint, name, &shape)?,
                shape,
            });
            Ok::<_, model::Error>(())
        })?;
        let characters = widened(&base.characters, &self.vocabulary);
        Ok(Parameters {
            layers,
            tables: vec![(CHARACTER_TABLE.into(), characters), (PAIR_TABLE.into(), base.pairs.to_floats())],
        })
    }

    /// What the network is told about each character of a piece, and what it should answer.
    fn examples(&self, piece: &Piece, random: &mut impl Rng) -> Vec<(Input, Target)> {
        let (settings, entry) = (&self.job.config.train, &self.corpus.passages[piece.passage]);
        let gold = &self.corpus.marks[piece.range.clone()];
        let hints = Hints::draw(gold, settings.hinted, random);
        let mut ids = self.ids[piece.range.clone()].to_vec();
        ids.iter_mut()
            .filter(|_| random.random::<f32>() < CHARACTER_DROPOUT)
            .for_each(|id| *id = Vocabulary::UNSEEN);
        let is_whole = self.job.config.corpus.unit == Unit::Passage;
        let ends = (piece.range.start == entry.range.start, piece.range.end == entry.range.end && is_whole);
        let window = Window { ids: &ids, marks: &hints.marks, gaps: &hints.gaps, ends };
        let inputs = window.inputs(self.memories.for_passage(piece.passage));
        let examples =
            inputs.into_iter().zip(gold.iter().zip(&hints.marks)).map(|(mut input, (&gold, &shown))| {
                input.pairs =
                    input.pairs.map(|pair| pair.filter(|_| random.random::<f32>() >= settings.pair_dropout));
                let mut target = Target::new(gold, shown, &entry.habits);
                if settings.rebalance == Rebalance::Under
                    && gold.stop.is_none()
                    && random.random::<f32>() * settings.boost > 1.0
                {
                    target.stop = None;
                }
                (input, target)
            });
        examples.collect()
    }

    fn export(&self, parameters: &Parameters, info: Info, rhyme_weights: &rhymes::Weights) -> Bytes {
        let mut writer = Writer::default();
        writer.add_vocabulary(&self.vocabulary);
        self.memories.whole.write(&mut writer);
        self.patterns.write(&mut writer);
        if let Some(sounds) = &self.sounds {
            Rhymes::write(&mut writer, sounds, rhyme_weights);
        }
        parameters.write(&mut writer);
        let marks_any = |has: fn(&Marks) -> bool| self.corpus.marks.iter().any(has);
        let pairs = [
            ("「」『』", marks_any(|marks| marks.open_quotes > 0)),
            ("《》", marks_any(|marks| marks.open_title)),
        ];
        let pairs =
            pairs.iter().filter(|(glyphs, learnt)| *learnt || info.marks.contains(glyphs)).map(|pair| pair.0);
        writer.finish(&Info {
            kind: KIND.into(),
            config: serde_json::to_value(&self.config).expect("a config is plain values"),
            architecture: self.config.describe(),
            parameters: parameters.count(),
            characters: self.vocabulary.size(),
            variants: self.vocabulary.variants(),
            marks: std::iter::once("，。、；：？！").chain(pairs).collect(),
            ..info.clone()
        })
    }

    /// The model as it would be saved now, so that scores are those of the int8 file.
    fn snapshot(&self, parameters: &Parameters) -> Result<Tagger, model::Error> {
        reopen(self.export(parameters, self.inherited.clone(), &self.rhyme_weights))
    }

    fn sample(&self, split: Split, characters: usize) -> Development {
        Development::sample(self.corpus, split, self.job.config.corpus.unit, characters)
    }
}

/// A table by character id, in which a new character starts as what the model took it for so far.
fn widened(table: &Table, vocabulary: &Vocabulary) -> Rows {
    let mut rows = table.to_floats();
    let new = vocabulary.size() - rows.values.len() / rows.width;
    rows.values.extend(rows.row(Vocabulary::UNSEEN.into()).repeat(new));
    rows
}

fn reopen(file: Bytes) -> Result<Tagger, model::Error> {
    Tagger::open(&Checkpoint::from_bytes("the model in training", file)?)
}

fn open_tagger(name: &str) -> Result<(Checkpoint, Tagger), model::Error> {
    let checkpoint = model::open_checkpoint(name)?;
    if checkpoint.info.kind != KIND {
        return Err(model::Error::Unsuitable {
            name: name.into(),
            reason: "only a judou tagger can be fine-tuned".into(),
        });
    }
    let tagger = Tagger::open(&checkpoint)?;
    Ok((checkpoint, tagger))
}

impl Task for Tagging<'_> {
    fn gradients(&self, parameters: &Parameters, work: Work) -> Result<Gradients, Error> {
        let (settings, config, mut random) = (&self.job.config.train, &self.config, random(&[work.seed]));
        let (characters, pairs) = (&parameters.tables[0].1, &parameters.tables[1].1);
        let mut lanes = Lanes::new(settings.window, work.lanes.len());
        let mut rows = Rows::zeros(lanes.rows(), config.input_width());
        let (mut targets, mut character_uses, mut pair_uses) = (Vec::new(), Vec::new(), Vec::new());
        for (lane, piece) in work
            .lanes
            .iter()
            .enumerate()
            .flat_map(|(lane, pieces)| pieces.iter().map(move |piece| (lane, piece)))
        {
            let segment = lanes.push(lane, piece.range.len());
            for ((input, target), row) in
                self.examples(piece, &mut random).into_iter().zip(lanes.rows_of(segment))
            {
                input.write(characters, pairs, rows.row_mut(row));
                let used = |table_row: u32, column: usize| Use {
                    row: table_row,
                    offset: (row * rows.width + column) as u32,
                };
                character_uses.push(used(input.character.into(), 0));
                let columns = [characters.width, characters.width + pairs.width];
                pair_uses.extend(
                    input.pairs.iter().zip(columns).filter_map(|(pair, column)| Some(used((*pair)?, column))),
                );
                targets.push((row, target));
            }
        }

        let mut d_logits = Rows::zeros(lanes.rows(), LOGITS);
        let inputs = Var::from_vec(rows.values, (lanes.rows(), rows.width), work.device)?;
        let leaves = Leaves::new(parameters, work.device)?;
        let graph = Graph::new(lanes, settings.kernels, settings.dropout, random.random());
        let network = Network::new(config, |name, shape| leaves.weights(name, shape))?;
        let logits = network.forward(&graph, inputs.as_tensor().clone())?;

        // The loss has sets for labels, so it is computed here and only its gradient goes back.
        let (values, mut loss) = (Rows::from_tensor(&logits)?, 0.0);
        for (row, target) in &targets {
            let (own, gradient) = target.loss(values.row(*row));
            d_logits.row_mut(*row).copy_from_slice(&gradient);
            loss += f64::from(own);
        }
        let store = (logits * d_logits.into_tensor(work.device)?)?.backward()?;
        let d_inputs: &Tensor =
            store.get(&inputs).ok_or_else(|| candle_core::Error::msg("the embeddings got no gradient"))?;
        Ok(Gradients {
            loss,
            characters: targets.len(),
            layers: leaves.gradients(&store)?,
            embeddings: Rows::from_tensor(d_inputs)?.values,
            uses: vec![character_uses, pair_uses],
        })
    }

    fn development_score(&self, parameters: &Parameters) -> Result<Option<f64>, Error> {
        Ok(self.sample(Split::Development, QUICK_SAMPLE).break_f1(&self.snapshot(parameters)?)?)
    }

    fn finish(&self, parameters: Parameters, record: TrainingRecord, _: &Folder) -> Result<Bytes, Error> {
        self.fit_and_export(parameters, record)
    }
}
