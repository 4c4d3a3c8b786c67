//! Training the language model.

mod fit;
mod loss;

use bytes::Bytes;
use candle_core::Var;
use rand::Rng;

use super::development::Development;
use super::sampler::Piece;
use super::{Error, Folder, Gradients, Job, Layer, Leaves, Parameters, Task, Use, Work, random};
use crate::kernel::{Backend, Gru, Lanes, Rows};
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::lm::groups::Groups;
use crate::model::lm::{Config, Fitted, History, KIND, LanguageModel, Stored, Token};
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
    config: Config,
    vocabulary: Vocabulary,
    groups: Groups,
    /// The runs of the model that this one continues.
    earlier: Vec<TrainingRecord>,
}

impl<'a> Modelling<'a> {
    /// The task and its first weights: random, or those of the model given to `--from`.
    pub fn new(job: &'a Job, config: &Config, corpus: &'a Corpus) -> Result<(Self, Parameters), Error> {
        // Better to learn of a wrong name now than at the end.
        model::load(&config.tagger)?;
        if let Some(name) = &job.from {
            return Self::continuing(job, config, corpus, &model::open_checkpoint(name)?);
        }
        let mut vocabulary = Vocabulary::default();
        let min_count = (corpus.chars.len() / CHARACTERS_PER_SIGHTING).clamp(2, MIN_CHARACTER_COUNT);
        vocabulary.extend(&corpus.chars, min_count as u32);
        let mut counts = vec![0; Token::count(&vocabulary)];
        corpus.chars.iter().for_each(|&c| counts[Token::of_char(&vocabulary, c).index()] += 1);

        let mut random = random(&[job.seed]);
        let layers = config.layers().map(|(name, shape)| Layer::random(name, shape, &mut random)).into();
        let mut tables = config
            .tables(counts.len())
            .map(|(name, rows, width)| (name.to_owned(), Rows::zeros(rows, width)));
        tables[0].1.values.fill_with(|| random.random_range(-0.3..0.3));
        let groups = Groups::new(&counts, config.groups);
        let task = Self { job, corpus, config: config.clone(), vocabulary, groups, earlier: Vec::new() };
        Ok((task, Parameters { layers, tables: tables.into() }))
    }

    fn continuing(
        job: &'a Job,
        config: &Config,
        corpus: &'a Corpus,
        checkpoint: &Checkpoint,
    ) -> Result<(Self, Parameters), Error> {
        let base = LanguageModel::open(checkpoint)?;
        let config = Config { tagger: config.tagger.clone(), ..base.config.clone() };
        let mut parameters = Parameters::default();
        for (name, shape) in config.layers() {
            let values = weights::read_layer_floats(checkpoint, name, &shape)?;
            parameters.layers.push(Layer { name: name.into(), shape, values });
        }
        for (name, rows, width) in config.tables(Token::count(&base.vocabulary)) {
            parameters.tables.push((name.into(), Table::read(checkpoint, name, rows, width)?.to_floats()));
        }
        let (earlier, groups) = (base.info().training.clone(), base.network.groups.clone());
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
        let stored = Stored { network: self.config.clone(), fitted };
        writer.finish(&Info {
            kind: KIND.into(),
            config: serde_json::to_value(stored).expect("a config is plain values"),
            architecture: self.config.describe(),
            parameters: parameters.count(),
            characters: self.vocabulary.size(),
            variants: self.vocabulary.variants(),
            marks: self.config.stops.stops().map(Stop::glyph).collect(),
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
    fn gradients(&self, parameters: &Parameters, work: Work) -> Result<Gradients, Error> {
        let (settings, config) = (&self.job.config.train, &self.config);
        let [tokens, pairs, outputs] = [0, 1, 2].map(|table| &parameters.tables[table].1);
        let examples =
            |pieces: &Vec<Piece>| pieces.iter().map(|piece| self.examples(piece)).collect::<Vec<_>>();
        let by_lane: Vec<_> = work.lanes.iter().map(examples).collect();
        // Stops take rows too, so a lane is longer than its window.
        let steps = by_lane.iter().map(|pieces| pieces.iter().map(|piece| piece.len() + 1).sum()).max();
        let mut lanes = Lanes::new(steps.unwrap_or(1), by_lane.len());
        let mut x = Rows::zeros(lanes.rows(), config.input_width());
        let (mut targets, mut token_uses, mut pair_uses) = (Vec::new(), Vec::new(), Vec::new());
        for (lane, pieces) in by_lane.iter().enumerate() {
            for piece in pieces {
                let segment = lanes.push(lane, piece.len());
                for (&(history, target), row) in piece.iter().zip(lanes.rows_of(segment)) {
                    let [token, pair] = history.embed(tokens, pairs, config.pairs, x.row_mut(row));
                    token_uses.push(Use { row: token as u32, offset: (row * x.width) as u32 });
                    pair_uses.push(Use { row: pair as u32, offset: (row * x.width + tokens.width) as u32 });
                    targets.push((row, target));
                }
            }
        }

        let inputs = Var::from_vec(x.values, (lanes.rows(), x.width), work.device)?;
        let leaves = Leaves::new(parameters, work.device)?;
        let [gru, head] = config.layers().map(|(name, shape)| leaves.weights(name, shape));
        let graph = Graph::new(lanes, settings.kernels, settings.dropout, work.seed);
        let hidden = graph.dropout(graph.recurrent::<Gru>(inputs.as_tensor(), &gru?)?)?;
        let heads = graph.linear(&hidden, &head?)?;

        let loss = loss::cross_entropy(&Rows::from_tensor(&heads)?, &mut targets, &self.groups, outputs);
        let store = (heads * loss.d_heads.into_tensor(work.device)?)?.backward()?;
        let d_inputs =
            store.get(&inputs).ok_or_else(|| candle_core::Error::msg("the embeddings got no gradient"))?;
        let mut embeddings = Rows::from_tensor(d_inputs)?.values;
        let offsets = (embeddings.len() as u32..).step_by(outputs.width);
        let output_uses =
            loss.members.into_iter().zip(offsets).map(|(row, offset)| Use { row, offset }).collect();
        embeddings.extend(loss.d_members);
        Ok(Gradients {
            loss: loss.sum,
            characters: work.lanes.iter().flatten().map(|piece| piece.range.len()).sum(),
            layers: leaves.gradients(&store)?,
            embeddings,
            uses: vec![token_uses, pair_uses, output_uses],
        })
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
        let training = self.earlier.iter().cloned().chain([record]).collect();
        Ok(self.export(&parameters, model.fitted, Info { scores, training, ..Info::default() }))
    }
}
