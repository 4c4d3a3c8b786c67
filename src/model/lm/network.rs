//! The trained network, stepped one token at a time.

use super::groups::{Groups, member_probabilities};
use super::{Config, History, Token};
use crate::kernel::{Backend, Gru, Int8, Lanes, Quantised, Rows, math};
use crate::model::Error;
use crate::model::checkpoint::Checkpoint;
use crate::model::weights::{self, Table};

pub struct Network {
    tokens: Table,
    pairs: Table,
    pair_rows: usize,
    gru: Vec<Quantised>,
    head: Vec<Quantised>,
    outputs: Rows,
    pub(crate) groups: Groups,
}

/// A row for each sequence being read.
pub struct States {
    hidden: Rows,
    /// The probability of each group, and then the query for their members.
    heads: Rows,
}

impl States {
    pub fn len(&self) -> usize {
        self.hidden.values.len() / self.hidden.width
    }

    pub fn append(&mut self, mut more: Self) {
        self.hidden.values.append(&mut more.hidden.values);
        self.heads.values.append(&mut more.heads.values);
    }
}

impl Network {
    pub fn read(checkpoint: &Checkpoint, config: &Config, tokens: usize) -> Result<Self, Error> {
        let groups = Groups::read(checkpoint, config.groups, tokens)?;
        let [gru, head] = config.layers().map(|(name, shape)| weights::read_layer(checkpoint, name, &shape));
        let [tokens, pairs, outputs] =
            config.tables(tokens).map(|(name, rows, width)| Table::read(checkpoint, name, rows, width));
        let (pair_rows, outputs) = (config.pairs, outputs?.to_floats());
        Ok(Self { tokens: tokens?, pairs: pairs?, pair_rows, gru: gru?, head: head?, outputs, groups })
    }

    /// One row, which has read the edge before a text.
    pub fn start(&self) -> Result<States, Error> {
        let blank = States { hidden: Rows::zeros(1, self.gru[1].inputs()), heads: Rows::zeros(1, 0) };
        self.advance(&blank, &[(0, History::default())])
    }

    /// A new row for each input: that row of `states`, after reading the latest token of the history.
    pub fn advance(&self, states: &States, inputs: &[(usize, History)]) -> Result<States, Error> {
        let mut x = Rows::zeros(inputs.len(), self.gru[0].inputs());
        let mut before = Rows::zeros(inputs.len(), states.hidden.width);
        for (row, &(source, history)) in inputs.iter().enumerate() {
            history.embed(&self.tokens, &self.pairs, self.pair_rows, x.row_mut(row));
            before.row_mut(row).copy_from_slice(states.hidden.row(source));
        }
        let hidden = Gru::step(&self.gru, &x, &before);
        let Ok(mut heads) = Int8::new(&Lanes::new(0, 0)).linear(&hidden, &self.head);
        (0..inputs.len()).for_each(|row| math::softmax(&mut heads.row_mut(row)[..self.groups.count()]));
        Ok(States { hidden, heads })
    }

    /// Of `token` coming next.
    pub fn log_probability(&self, states: &States, row: usize, token: Token) -> f32 {
        let (groups, query) = states.heads.row(row).split_at(self.groups.count());
        let (group, members) = self.groups.of(token);
        let place = token.index() - members.start;
        groups[group].ln() + member_probabilities(&self.outputs, members, query)[place].ln()
    }
}
