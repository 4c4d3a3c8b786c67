//! The backend that tags: int8 products, no gradients.

use std::convert::Infallible;

use super::quantised::ByteRows;
use super::{Backend, Cell, Heads, Lanes, Quantised, State, attention, math};

/// Rows mapped at a time, few enough that their outputs are still in cache when they are used.
const CHUNK_ROWS: usize = 48;
/// So few lanes mean a lone text and idle cores, and so many steps repay waking one of them.
const LONE_LANES: usize = 2;
const SHARED_STEPS: usize = 24;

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

    pub(crate) fn span(&self, first: usize, rows: usize) -> &[f32] {
        &self.values[first * self.width..][..rows * self.width]
    }

    pub(crate) fn span_mut(&mut self, first: usize, rows: usize) -> &mut [f32] {
        &mut self.values[first * self.width..][..rows * self.width]
    }
}

impl State<Rows> {
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        Self { output: Rows::zeros(rows, width), memory: Rows::zeros(rows, width) }
    }

    pub(crate) fn row(&self, row: usize) -> State<&[f32]> {
        State { output: self.output.row(row), memory: self.memory.row(row) }
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> State<&mut [f32]> {
        State { output: self.output.row_mut(row), memory: self.memory.row_mut(row) }
    }

    pub(crate) fn reset(&mut self, row: usize) {
        self.output.row_mut(row).fill(0.0);
        self.memory.row_mut(row).fill(0.0);
    }
}

pub struct Int8<'a>(pub &'a Lanes);

impl Int8<'_> {
    /// Runs one direction of a recurrent layer, and gives `take` each live row's output.
    fn direction<C: Cell>(
        &self,
        x: &ByteRows,
        [input_map, state_map]: &[Quantised; 2],
        direction: usize,
        mut take: impl FnMut(usize, &[f32]),
    ) {
        let lanes = self.0;
        let (count, hidden) = (lanes.count, state_map.inputs());
        let chunk_steps = (CHUNK_ROWS / count).max(1);
        let mut gates = Rows::zeros(chunk_steps * count, C::GATES * hidden);
        let mut from_state = Rows::zeros(count, C::GATES * hidden);
        let mut scratch = ByteRows::default();
        let (mut before, mut after) = (State::zeros(count, hidden), State::zeros(count, hidden));
        let order: Vec<usize> = lanes.order(direction).collect();
        for chunk in order.chunks(chunk_steps) {
            let (first, rows) = (chunk[0].min(chunk[chunk.len() - 1]) * count, chunk.len() * count);
            input_map.multiply(x, first, gates.span_mut(0, rows), false);
            for step in chunk {
                state_map.apply(&before.output.values, &mut scratch, &mut from_state.values);
                for (lane, row) in (step * count..(step + 1) * count).enumerate() {
                    if lanes.is_live(row) {
                        let gates = gates.row_mut(row - first);
                        C::infer(gates, from_state.row(lane), before.row(lane), after.row_mut(lane));
                        take(row, after.output.row(lane));
                    } else {
                        after.reset(lane);
                    }
                }
                std::mem::swap(&mut before, &mut after);
            }
        }
    }

    /// Adds a recurrent layer's output to `sums`.
    fn recur_onto<C: Cell>(&self, x: &ByteRows, weights: &[Quantised], mut sums: Rows) -> Rows {
        let (lanes, maps, hidden) = (self.0, weights.as_chunks().0, weights[1].inputs());
        let mut add = |direction: usize, row: usize, output: &[f32]| {
            math::add_to(&mut sums.row_mut(row)[direction * hidden..], output);
        };
        let is_lone = lanes.count <= LONE_LANES && lanes.steps >= SHARED_STEPS;
        if let [forward, backward] = maps
            && is_lone
            && rayon::current_num_threads() > 1
        {
            let mut back = Rows::zeros(lanes.rows(), hidden);
            let keep = |row: usize, output: &[f32]| back.row_mut(row).copy_from_slice(output);
            // Unlike a join, this keeps the calling thread at work even if it is not of the pool.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| self.direction::<C>(x, backward, 1, keep));
                self.direction::<C>(x, forward, 0, |row, output| add(0, row, output));
            });
            (0..lanes.rows()).for_each(|row| add(1, row, back.row(row)));
        } else {
            for (direction, maps) in maps.iter().enumerate() {
                self.direction::<C>(x, maps, direction, |row, output| add(direction, row, output));
            }
        }
        sums
    }
}

impl Backend for Int8<'_> {
    type Value = Rows;
    type Error = Infallible;
    type Weights = Vec<Quantised>;

    fn linear(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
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

    fn add_linear(&self, mut sums: Rows, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        let (mut scratch, mut mapped) = (ByteRows::default(), Rows::zeros(CHUNK_ROWS, sums.width));
        for (x, sums) in
            x.values.chunks(CHUNK_ROWS * x.width).zip(sums.values.chunks_mut(mapped.values.len()))
        {
            weights[0].apply(x, &mut scratch, &mut mapped.values[..sums.len()]);
            math::add_to(sums, &mapped.values);
        }
        Ok(sums)
    }

    fn recurrent<C: Cell>(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        let zeros = Rows::zeros(self.0.rows(), weights[1].inputs() * weights.len() / 2);
        Ok(self.recur_onto::<C>(&weights[0].round(&x.values), weights, zeros))
    }

    fn add_recurrent<C: Cell>(&self, x: Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        Ok(self.recur_onto::<C>(&weights[0].round(&x.values), weights, x))
    }

    fn attention(&self, qkv: &Rows, positions: &Self::Weights, heads: Heads) -> Result<Rows, Infallible> {
        Ok(attention::forward(self.0, qkv, positions[0].bias(), heads))
    }

    fn dropout(&self, x: Rows) -> Result<Rows, Infallible> {
        Ok(x)
    }
}
