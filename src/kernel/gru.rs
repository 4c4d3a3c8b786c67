//! The GRU step, in PyTorch's form: gates are reset, update, candidate, and the reset gate scales
//! the state after its map, so that one product serves all three.

use super::backend::{Cell, State};
use super::math::{sigmoid, tanh};
use super::quantised::Quantised;
use super::rows::Rows;

/// Rows mapped at a time, few enough that their gates stay in cache.
const CHUNK_ROWS: usize = 48;

/// A GRU's state is its output alone.
pub struct Gru;

impl Gru {
    /// One step in int8, for a search that chooses each row's next input as it goes.
    pub fn step(weights: &[Quantised], x: &Rows, before: &Rows) -> Rows {
        let (rows, mut after) = (before.count(), before.clone());
        let [mut gates, mut from_state] =
            [(); 2].map(|()| Rows::zeros(rows.min(CHUNK_ROWS), 3 * before.width));
        for first in (0..rows).step_by(CHUNK_ROWS) {
            let len = CHUNK_ROWS.min(rows - first);
            weights[0].apply(x.span(first, len), gates.span_mut(0, len), false);
            weights[1].apply(before.span(first, len), from_state.span_mut(0, len), false);
            for row in 0..len {
                step(gates.row_mut(row), from_state.row(row), after.row_mut(first + row));
            }
        }
        after
    }
}

impl Cell for Gru {
    const GATES: usize = 3;

    /// Leaves each gate's activation in `gates`.
    fn step(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        step(gates, from_state, state.output);
    }
}

vectorised! {
    fn step(gates: &mut [f32], from_state: &[f32], state: &mut [f32]) {
        let hidden = state.len();
        let (sums, candidate) = gates.split_at_mut(2 * hidden);
        sums.iter_mut().zip(from_state).for_each(|(gate, more)| *gate = sigmoid(*gate + more));
        let (reset, update, candidate) = (&sums[..hidden], &sums[hidden..][..hidden], &mut candidate[..hidden]);
        let mapped = &from_state[2 * hidden..][..hidden];
        for i in 0..hidden {
            candidate[i] = tanh(reset[i] * mapped[i] + candidate[i]);
            state[i] = update[i] * (state[i] - candidate[i]) + candidate[i];
        }
    }
}
