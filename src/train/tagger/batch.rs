//! One worker's share of a step: what the network is shown, and the gradients of its losses.

use candle_core::Tensor;
use rand::Rng;

use super::Tagging;
use super::guessing::{self, Guessing};
use super::hints::Hints;
use super::loss::Target;
use crate::kernel::{Backend, Lanes, Rows};
use crate::model::Scores;
use crate::model::lm::Token;
use crate::model::tagger::inputs::{FEATURES, Window};
use crate::model::tagger::network::Network;
use crate::model::tagger::outputs::LOGITS;
use crate::text::{Marks, Vocabulary};
use crate::train::corpus::{Split, Unit};
use crate::train::graph::Graph;
use crate::train::parameters::PAIRS;
use crate::train::sampler::Piece;
use crate::train::{Error, Gradients, Inputs, Rebalance, Work, lm, random};

/// The least share of characters hidden, so that one unknown character does not upset its neighbours.
const CHARACTER_DROPOUT: f32 = 0.005;

/// What one character should be answered with.
struct Question {
    row: usize,
    shown: Marks,
    /// `None` in text without marks.
    editor: Option<Target>,
    teacher: Option<Scores>,
}

struct Batch {
    lanes: Lanes,
    inputs: Inputs,
    questions: Vec<Question>,
    /// The row of each hidden character, and what it is.
    hidden: Vec<(usize, Token)>,
}

impl Tagging<'_> {
    pub(super) fn batch_gradients(&self, work: Work) -> Result<Gradients, Error> {
        let (settings, mut random) = (&self.job.config.train, random(&[work.seed]));
        let mut batch = self.batch(&work, &mut random)?;
        let (leaves, device) = (work.leaves, work.leaves.device());
        let inputs = leaves.embed(batch.inputs)?;
        let graph = Graph::new(batch.lanes, settings.kernels, settings.dropout, random.random());
        let network = Network::new(&self.config, |name, shape| leaves.weights(name, shape))?;
        let features = network.features(&graph, inputs.tensor())?;
        let logits = network.logits(&graph, &features)?;

        // The losses have sets for labels, so they are computed here and only their gradients go back.
        let (loss, d_logits) = self.loss(&Rows::from_tensor(&logits)?, &batch.questions);
        let mut objective = (logits * d_logits.into_tensor(device)?)?;
        let mut members = None;
        if let Some(Guessing { groups, shape, .. }) = &self.guessing {
            // A step in which nothing is hidden still owes the layer a gradient, of zeros.
            let rows = batch.hidden.iter().map(|hidden| hidden.0 as u32).chain([0]);
            let features = features.index_select(&Tensor::from_iter(rows, device)?, 0)?;
            let heads = graph.linear(&features, &leaves.weights(guessing::NAME, shape.clone())?)?;
            batch.hidden.iter_mut().enumerate().for_each(|(index, hidden)| hidden.0 = index);
            let (values, outputs) = (Rows::from_tensor(&heads)?, leaves.output_table());
            let (_, d_heads, used) = lm::cross_entropy(&values, &mut batch.hidden, groups, outputs);
            let guessed = (heads * d_heads.into_tensor(device)?)?.sum_all()?;
            objective = (objective.sum_all()? + guessed * guessing::WEIGHT)?;
            members = Some(used);
        }
        let store = objective.backward()?;
        Ok(Gradients {
            loss,
            characters: batch.questions.len(),
            members,
            ..leaves.gradients(inputs, &store)?
        })
    }

    fn batch(&self, work: &Work, random: &mut impl Rng) -> Result<Batch, Error> {
        let settings = &self.job.config.train;
        let lanes = Lanes::new(settings.window, work.lanes.len());
        let mut batch = Batch {
            inputs: Inputs::new(lanes.rows(), &[0, PAIRS, PAIRS], FEATURES),
            lanes,
            questions: Vec::new(),
            hidden: Vec::new(),
        };
        let is_marked = |piece: &Piece| self.corpus.passages[piece.passage].split != Split::Bare;
        let by_lane = work.lanes.iter().enumerate();
        let pieces: Vec<_> = by_lane
            .flat_map(|(lane, pieces)| pieces.iter().map(move |piece| (lane, piece)))
            .map(|(lane, piece)| {
                let hinted = if is_marked(piece) { settings.hinted } else { 0.0 };
                (lane, piece, Hints::draw(&self.corpus.marks[piece.range.clone()], hinted, random))
            })
            .collect();
        let asked = pieces.iter().map(|(_, piece, hints)| (*piece, hints));
        let answers = self.teacher.as_ref().map(|teacher| teacher.ask(self.corpus, asked)).transpose()?;
        let mut answers = answers.into_iter().flatten().flatten();
        // Fewer are hidden as the rate falls, so that the run ends on text as users will give it.
        let hidden_share = CHARACTER_DROPOUT.max(settings.guessed * work.pace);

        for (lane, piece, hints) in &pieces {
            let (entry, range) = (&self.corpus.passages[piece.passage], piece.range.clone());
            let segment = batch.lanes.push(*lane, range.len());
            let rows: Vec<_> = batch.lanes.rows_of(segment).collect();
            let mut ids = self.ids[range.clone()].to_vec();
            for ((id, &c), &row) in ids.iter_mut().zip(&self.corpus.chars[range.clone()]).zip(&rows) {
                if random.random::<f32>() < hidden_share {
                    *id = Vocabulary::UNSEEN;
                    batch.hidden.push((row, Token::of_char(&self.vocabulary, c)));
                }
            }
            let is_whole = self.job.config.corpus.unit == Unit::Passage;
            let ends = (range.start == entry.range.start, range.end == entry.range.end && is_whole);
            let window = Window { ids: &ids, marks: &hints.marks, gaps: &hints.gaps, ends };
            let inputs = window.inputs(self.memories.for_passage(piece.passage));
            let marks = self.corpus.marks[range].iter().zip(&hints.marks);
            for ((input, (&gold, &shown)), row) in inputs.into_iter().zip(marks).zip(rows) {
                let [before, after] =
                    input.pairs.map(|pair| pair.filter(|_| random.random::<f32>() >= settings.pair_dropout));
                batch.inputs.set(row, [Some(input.character.into()), before, after], &input.features);
                let mut target = Target::new(gold, shown, &entry.habits, self.taught_stops);
                if settings.rebalance == Rebalance::Under
                    && gold.stop.is_none()
                    && random.random::<f32>() * settings.boost > 1.0
                {
                    target.stop = None;
                }
                let editor = is_marked(piece).then_some(target);
                batch.questions.push(Question { row, shown, editor, teacher: answers.next() });
            }
        }
        Ok(batch)
    }

    /// The summed loss on the marks, and its gradient.
    fn loss(&self, logits: &Rows, questions: &[Question]) -> (f64, Rows) {
        let (mut sum, mut d_logits) = (0.0, Rows::zeros(logits.values.len() / LOGITS, LOGITS));
        for Question { row, shown, editor, teacher } in questions {
            let logits = logits.row(*row);
            let editor = editor.map(|target| target.loss(logits));
            let teacher = self.teacher.as_ref().zip(*teacher);
            let teacher = teacher.map(|(teacher, said)| teacher.loss(&said, *shown, logits));
            let trust = match (editor, teacher) {
                (Some(_), Some(_)) => self.job.config.train.teacher_weight,
                _ => f32::from(teacher.is_some()),
            };
            for (weight, part) in [(1.0 - trust, editor), (trust, teacher)] {
                let Some((loss, gradient)) = part else { continue };
                sum += f64::from(weight * loss);
                d_logits.row_mut(*row).iter_mut().zip(gradient).for_each(|(sum, own)| *sum += weight * own);
            }
        }
        (sum, d_logits)
    }
}
