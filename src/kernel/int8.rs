//! The backend that tags: int8 products, no gradients.

use candle_core::Result;

use super::quantised::ByteRows;
use super::{Backend, Cell, Heads, Lanes, Quantised, State, attention, math};

/// Rows mapped at a time, few enough that their outputs are still in cache when they are used.
const CHUNK_ROWS: usize = 24;

/// Equally wide rows, end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Rows {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { values: vec![0.0; rows * width], width }
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub(super) fn span(&self, first: usize, rows: usize) -> &[f32] {
        &self.values[first * self.width..][..rows * self.width]
    }

    pub(super) fn span_mut(&mut self, first: usize, rows: usize) -> &mut [f32] {
        &mut self.values[first * self.width..][..rows * self.width]
    }
}

impl State<Rows> {
    pub(super) fn zeros(rows: usize, width: usize) -> Self {
        Self { output: Rows::zeros(rows, width), memory: Rows::zeros(rows, width) }
    }

    pub(super) fn row(&self, row: usize) -> State<&[f32]> {
        State { output: self.output.row(row), memory: self.memory.row(row) }
    }

    pub(super) fn row_mut(&mut self, row: usize) -> State<&mut [f32]> {
        State { output: self.output.row_mut(row), memory: self.memory.row_mut(row) }
    }

    pub(super) fn reset(&mut self, row: usize) {
        self.output.row_mut(row).fill(0.0);
        self.memory.row_mut(row).fill(0.0);
    }
}

pub struct Int8<'a>(pub &'a Lanes);

impl Backend for Int8<'_> {
    type Value = Rows;
    type Weights = Vec<Quantised>;

    fn linear(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows> {
        let map = &weights[0];
        let mut out = Rows::zeros(x.values.len() / x.width, map.outputs());
        let mut scratch = ByteRows::default();
        for (x, out) in
            x.values.chunks(CHUNK_ROWS * x.width).zip(out.values.chunks_mut(CHUNK_ROWS * out.width))
        {
            map.apply(x, &mut scratch, out);
        }
        Ok(out)
    }

    fn recurrent<C: Cell>(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows> {
        let lanes = self.0;
        let (count, hidden) = (lanes.count, weights[1].inputs());
        let mut out = Rows::zeros(lanes.rows(), hidden * weights.len() / 2);
        let chunk_steps = (CHUNK_ROWS / count).max(1);
        let mut gates = Rows::zeros(chunk_steps * count, C::GATES * hidden);
        let mut from_state = Rows::zeros(count, C::GATES * hidden);
        let (mut rounded, mut scratch) = (ByteRows::default(), ByteRows::default());
        weights[0].round(&x.values, &mut rounded);
        for (direction, [input_map, state_map]) in weights.as_chunks().0.iter().enumerate() {
            let (mut before, mut after) = (State::zeros(count, hidden), State::zeros(count, hidden));
            let order: Vec<usize> = lanes.order(direction).collect();
            for chunk in order.chunks(chunk_steps) {
                let (first, rows) = (chunk[0].min(chunk[chunk.len() - 1]) * count, chunk.len() * count);
                input_map.multiply(&rounded, first, gates.span_mut(0, rows), false);
                for step in chunk {
                    state_map.apply(&before.output.values, &mut scratch, &mut from_state.values);
                    for (lane, row) in (step * count..(step + 1) * count).enumerate() {
                        if lanes.is_live(row) {
                            C::infer(
                                gates.row_mut(row - first),
                                from_state.row(lane),
                                before.row(lane),
                                after.row_mut(lane),
                            );
                            out.row_mut(row)[direction * hidden..][..hidden]
                                .copy_from_slice(after.output.row(lane));
                        } else {
                            after.reset(lane);
                        }
                    }
                    std::mem::swap(&mut before, &mut after);
                }
            }
        }
        Ok(out)
    }

    fn attention(&self, qkv: &Rows, positions: &Self::Weights, heads: Heads) -> Result<Rows> {
        Ok(attention::forward(self.0, qkv, positions[0].bias(), heads))
    }

    fn add(&self, mut a: Rows, b: &Rows) -> Result<Rows> {
        math::add_to(&mut a.values, &b.values);
        Ok(a)
    }

    fn dropout(&self, x: Rows) -> Result<Rows> {
        Ok(x)
    }
}
