//! Training the tagger.

mod batch;
mod calibration;
mod config;
mod counting;
mod finish;
mod guessing;
mod hints;
mod loss;
mod rhyming;
mod teacher;

use std::convert::Infallible;

use bytes::Bytes;
use rand::Rng;
use rayon::prelude::*;

pub use config::Config;

use super::corpus::{ALL_MARKS, Corpus, Split};
use super::development::Development;
use super::{Context, Error, Folder, Gradients, Job, Layer, Parameters, Task, Work, random};
use crate::kernel::Rows;
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::tagger::network::Network;
use crate::model::tagger::outputs::{CLOSING, LOGITS};
use crate::model::tagger::patterns::Patterns;
use crate::model::tagger::rhymes::{self, Rhymes};
use crate::model::tagger::{self, CHARACTER_TABLE, KIND, PAIR_TABLE, Tagger};
use crate::model::weights::{self, Table};
use crate::model::{self, Info, Model, TrainingRecord};
use crate::text::{Stop, Vocabulary};
use counting::Memories;
use guessing::Guessing;
use teacher::Teacher;

/// Rarer characters share the embedding of the unseen one, which they thereby train.
pub(super) const MIN_CHARACTER_COUNT: u32 = 3;
/// The first log-odds of each paired mark, so that one is written only where it was learnt.
const PAIRED_BIAS: f32 = -4.0;
/// Characters of the development split scored at each checkpoint.
const QUICK_SAMPLE: usize = 40_000;

pub(super) struct Tagging<'a> {
    job: &'a Job,
    corpus: &'a Corpus,
    config: tagger::Config,
    vocabulary: Vocabulary,
    ids: Vec<u16>,
    memories: Memories,
    patterns: Patterns,
    sounds: Option<Rows>,
    /// Where their fit starts.
    rhyme_weights: rhymes::Weights,
    teacher: Option<Teacher<'a>>,
    guessing: Option<Guessing>,
    /// That of the model being fine-tuned, or a blank one, with the marks that this run adds.
    inherited: Info,
    /// A bit for the class of each stop among those marks.
    taught_stops: u8,
}

impl<'a> Tagging<'a> {
    /// The task and its first weights: random, or those of the model to fine-tune.
    pub fn new(config: &Config, context: &Context<'a>) -> Result<(Self, Parameters), Error> {
        let &Context { job, corpus, .. } = context;
        let base = context.base.map(Tagger::open).transpose()?;
        let base = base.as_ref();
        let config = base.map_or_else(|| config.stored(), |base| base.config.clone());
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
        let teacher = context.teacher.map(Teacher::new);
        let mut inherited = base.map(|base| base.info().clone()).unwrap_or_default();
        let taught = corpus.taught_marks() + teacher.as_ref().map_or("", |teacher| &teacher.marks);
        // A base that does not list its marks may write them all.
        let knows_all = base.is_some() && inherited.marks.is_empty();
        let is_known = |mark: &char| knows_all || taught.contains(*mark) || inherited.marks.contains(*mark);
        inherited.marks = ALL_MARKS.chars().filter(is_known).collect();
        let stops = Stop::ALL.into_iter().filter(|stop| inherited.marks.contains(stop.glyph()));
        let taught_stops = stops.fold(0, |bits, stop| bits | 1 << Stop::class(Some(stop)));
        let guessing = (job.config.train.guessed > 0.0)
            .then(|| Guessing::new(&vocabulary, &corpus.chars, 2 * config.hidden));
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
            teacher,
            guessing,
            inherited,
            taught_stops,
        };
        let mut parameters = match context.base.zip(base) {
            Some((checkpoint, base)) => task.inherited_parameters(checkpoint, base)?,
            None => task.random_parameters(),
        };
        if let Some(guessing) = &task.guessing {
            guessing.add_to(&mut parameters, &mut random(&[job.seed, 0]));
        }
        Ok((task, parameters))
    }

    fn random_parameters(&self) -> Parameters {
        let (mut random, mut layers) = (random(&[self.job.seed]), Vec::new());
        let Ok(_) = Network::new(&self.config, |name, shape| {
            layers.push(Layer::random(name, shape, &mut random));
            Ok::<_, Infallible>(())
        });
        let output = &mut layers.last_mut().expect("a network ends in its output layer").values;
        let bias = output.len() - LOGITS;
        output[bias + CLOSING.start + 1..].fill(PAIRED_BIAS);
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

    fn export(&self, parameters: &Parameters, info: Info, rhyme_weights: &rhymes::Weights) -> Bytes {
        let mut writer = Writer::default();
        writer.add_vocabulary(&self.vocabulary);
        self.memories.whole.write(&mut writer);
        self.patterns.write(&mut writer);
        if let Some(sounds) = &self.sounds {
            Rhymes::write(&mut writer, sounds, rhyme_weights);
        }
        let mut parameters = parameters.clone();
        Guessing::remove_from(&mut parameters);
        parameters.write(&mut writer);
        writer.finish(&Info {
            kind: KIND.into(),
            config: serde_json::to_value(&self.config).expect("a config is plain values"),
            architecture: self.config.describe(),
            parameters: parameters.count(),
            characters: self.vocabulary.size(),
            variants: self.vocabulary.variants(),
            ..info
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

impl Task for Tagging<'_> {
    fn gradients(&self, work: Work) -> Result<Gradients, Error> {
        self.batch_gradients(work)
    }

    fn development_score(&self, parameters: &Parameters) -> Result<Option<f64>, Error> {
        Ok(self.sample(Split::Development, QUICK_SAMPLE).break_f1(&self.snapshot(parameters)?)?)
    }

    fn finish(&self, parameters: Parameters, record: TrainingRecord, _: &Folder) -> Result<Bytes, Error> {
        self.fit_and_export(parameters, record)
    }
}
