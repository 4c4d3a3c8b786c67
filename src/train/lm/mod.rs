//! Training the language model.

mod config;
mod fit;
mod loss;

use bytes::Bytes;
use rand::Rng;

pub use config::Config;
pub(super) use loss::cross_entropy;

use super::development::Development;
use super::sampler::Piece;
use super::{Context, Error, Folder, Gradients, Inputs, Job, Layer, Parameters, Task, Work, random};
use crate::kernel::{Backend, Gru, Lanes, Rows};
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::lm::groups::Groups;
use crate::model::lm::{self, Fitted, History, KIND, LanguageModel, Stored, Token};
use crate::model::weights::{self, Table};
use crate::model::{self, Info, Model, TrainingRecord};
use crate::text::{Stop, Vocabulary};
use crate::train::corpus::{Corpus, Split};
use crate::train::graph::Graph;

/// Rarer characters are all the unseen one. In a small corpus, fewer sightings are enough.
const MIN_CHARACTER_COUNT: usize = 10;
const CHARACTERS_PER_SIGHTING: usize = 1_000_000;
/// Characters of the development split for each checkpoint, each λ, and the rescoring weights.
const QUICK_SAMPLE: usize = 8_000;
const SWEEP_SAMPLE: usize = 25_000;
const RESCORING_SAMPLE: usize = 300_000;

pub(super) struct Modelling<'a> {
    job: &'a Job,
    corpus: &'a Corpus,
    config: lm::Config,
    vocabulary: Vocabulary,
    groups: Groups,
    /// That of the model that this one continues, or a blank one.
    earlier: Info,
}

impl<'a> Modelling<'a> {
    /// The task and its first weights: random, or those of the model to continue.
    pub fn new(config: &Config, context: &Context<'a>) -> Result<(Self, Parameters), Error> {
        let &Context { job, corpus, base, .. } = context;
        if let Some(base) = base {
            return Self::continuing(job, config, corpus, base);
        }
        let config = config.stored();
        let mut vocabulary = Vocabulary::default();
        let min_count = (corpus.chars.len() / CHARACTERS_PER_SIGHTING).clamp(2, MIN_CHARACTER_COUNT);
        vocabulary.extend(&corpus.chars, min_count as u32);
        let counts = Token::census(&vocabulary, &corpus.chars);

        let mut random = random(&[job.seed]);
        let layers = config.layers().map(|(name, shape)| Layer::random(name, shape, &mut random)).into();
        let mut tables = config
            .tables(counts.len())
            .map(|(name, rows, width)| (name.to_owned(), Rows::zeros(rows, width)));
        tables[0].1.values.fill_with(|| random.random_range(-0.3..0.3));
        let groups = Groups::new(&counts, config.groups);
        let task = Self { job, corpus, config, vocabulary, groups, earlier: Info::default() };
        Ok((task, Parameters { layers, tables: tables.into() }))
    }

    fn continuing(
        job: &'a Job,
        config: &Config,
        corpus: &'a Corpus,
        checkpoint: &Checkpoint,
    ) -> Result<(Self, Parameters), Error> {
        let base = LanguageModel::open(checkpoint)?;
        let config = lm::Config { tagger: config.tagger.clone(), ..base.config.clone() };
        let mut parameters = Parameters::default();
        for (name, shape) in config.layers() {
            let values = weights::read_layer_floats(checkpoint, name, &shape)?;
            parameters.layers.push(Layer { name: name.into(), shape, values });
        }
        for (name, rows, width) in config.tables(Token::count(&base.vocabulary)) {
            parameters.tables.push((name.into(), Table::read(checkpoint, name, rows, width)?.to_floats()));
        }
        let (earlier, groups) = (base.info().clone(), base.network.groups.clone());
        Ok((Self { job, corpus, config, vocabulary: base.vocabulary, groups, earlier }, parameters))
    }

    /// Each token of a piece, after the history that leads to it.
    fn examples(&self, piece: &Piece) -> Vec<(History, Token)> {
        let tokens = |range: std::ops::Range<usize>| {
            let (chars, marks) = (&self.corpus.chars[range.clone()], &self.corpus.marks[range]);
            Token::sequence(&self.vocabulary, self.config.stops, chars, marks)
        };
        let (passage, start) = (&self.corpus.passages[piece.passage].range, piece.range.start);
        let lead_in = tokens(start.saturating_sub(2).max(passage.start)..start);
        let mut history = lead_in.fold(History::default(), History::then);
        let targets =
            tokens(piece.range.clone()).chain((piece.range.end == passage.end).then_some(Token::EDGE));
        let example = |token| {
            let before = history;
            history = before.then(token);
            (before, token)
        };
        targets.map(example).collect()
    }

    fn export(&self, parameters: &Parameters, fitted: Fitted, info: Info) -> Bytes {
        let mut writer = Writer::default();
        writer.add_vocabulary(&self.vocabulary);
        self.groups.write(&mut writer);
        parameters.write(&mut writer);
        let taught = self.corpus.taught_marks() + &self.earlier.marks;
        let is_taught = |stop: &Stop| {
            Stop::ALL
                .iter()
                .any(|&seen| taught.contains(seen.glyph()) && self.config.stops.merge(seen) == *stop)
        };
        let stored = Stored { network: self.config.clone(), fitted };
        writer.finish(&Info {
            kind: KIND.into(),
            config: serde_json::to_value(stored).expect("a config is plain values"),
            architecture: self.config.describe(),
            parameters: parameters.count(),
            characters: self.vocabulary.size(),
            variants: self.vocabulary.variants(),
            marks: self.config.stops.stops().filter(is_taught).map(Stop::glyph).collect(),
            ..info
        })
    }

    fn snapshot(&self, parameters: &Parameters) -> Result<LanguageModel, model::Error> {
        let bytes = self.export(parameters, Fitted::default(), Info::default());
        LanguageModel::open(&Checkpoint::from_bytes("the model in training", bytes)?)
    }

    fn sample(&self, characters: usize) -> Development {
        Development::sample(self.corpus, Split::Development, self.job.config.corpus.unit, characters)
    }
}

impl Task for Modelling<'_> {
    fn gradients(&self, work: Work) -> Result<Gradients, Error> {
        let (settings, config, leaves) = (&self.job.config.train, &self.config, work.leaves);
        let examples =
            |pieces: &Vec<Piece>| pieces.iter().map(|piece| self.examples(piece)).collect::<Vec<_>>();
        let by_lane: Vec<_> = work.lanes.iter().map(examples).collect();
        // Stops take rows too, so a lane is longer than its window.
        let steps = by_lane.iter().map(|pieces| pieces.iter().map(|piece| piece.len() + 1).sum()).max();
        let mut lanes = Lanes::new(steps.unwrap_or(1), by_lane.len());
        let (mut inputs, mut targets) = (Inputs::new(lanes.rows(), &[0, 1], 0), Vec::new());
        for (lane, pieces) in by_lane.iter().enumerate() {
            for piece in pieces {
                let segment = lanes.push(lane, piece.len());
                for (&(history, target), row) in piece.iter().zip(lanes.rows_of(segment)) {
                    inputs.set(row, history.rows(config.pairs).map(|row| Some(row as u32)), &[]);
                    targets.push((row, target));
                }
            }
        }

        let inputs = leaves.embed(inputs)?;
        let [gru, head] = config.layers().map(|(name, shape)| leaves.weights(name, shape));
        let graph = Graph::new(lanes, settings.kernels, settings.dropout, work.seed);
        let hidden = graph.dropout(graph.recurrent::<Gru>(&inputs.tensor(), &gru?)?)?;
        let heads = graph.linear(&hidden, &head?)?;

        let (loss, d_heads, members) =
            cross_entropy(&Rows::from_tensor(&heads)?, &mut targets, &self.groups, leaves.output_table());
        let store = (heads * d_heads.into_tensor(leaves.device())?)?.backward()?;
        let characters = work.lanes.iter().flatten().map(|piece| piece.range.len()).sum();
        Ok(Gradients { loss, characters, members: Some(members), ..leaves.gradients(inputs, &store)? })
    }

    fn development_score(&self, parameters: &Parameters) -> Result<Option<f64>, Error> {
        Ok(self.sample(QUICK_SAMPLE).break_f1(&self.snapshot(parameters)?)?)
    }

    fn finish(
        &self,
        parameters: Parameters,
        record: TrainingRecord,
        folder: &Folder,
    ) -> Result<Bytes, Error> {
        let mut model = self.snapshot(&parameters)?;
        let scores = fit::length_bonus(&mut model, &self.sample(SWEEP_SAMPLE), folder)?;
        let tagger = model::load(&self.config.tagger)?;
        model.fitted.rescoring = fit::rescoring(&model, &*tagger, &self.sample(RESCORING_SAMPLE))?;
        let training = self.earlier.training.iter().cloned().chain([record]).collect();
        Ok(self.export(&parameters, model.fitted, Info { scores, training, ..Info::default() }))
    }
}
