//! The GRU step, in PyTorch's form: gates are reset, update, candidate, and the reset gate scales
//! the state after its map, so that one product serves all three.

use super::math::{sigmoid, tanh};
use super::quantised::ByteRows;
use super::{Cell, Quantised, Rows, State};

/// Rows mapped at a time, few enough that their gates stay in cache.
const CHUNK_ROWS: usize = 48;

/// A GRU has no memory cell, so [`State::memory`] keeps the candidate's map of the state for `backward`.
pub struct Gru;

impl Gru {
    /// One step in int8, for a search that chooses each row's next input as it goes.
    pub fn step(weights: &[Quantised], x: &Rows, before: &Rows) -> Rows {
        let (hidden, mut scratch) = (before.width, ByteRows::default());
        let rows = before.values.len() / hidden;
        let mut after = Rows::zeros(rows, hidden);
        let [mut gates, mut from_state] = [(); 2].map(|()| Rows::zeros(rows.min(CHUNK_ROWS), 3 * hidden));
        for first in (0..rows).step_by(CHUNK_ROWS) {
            let len = CHUNK_ROWS.min(rows - first);
            weights[0].apply(x.span(first, len), &mut scratch, gates.span_mut(0, len));
            weights[1].apply(before.span(first, len), &mut scratch, from_state.span_mut(0, len));
            for row in 0..len {
                let (before, after) = (before.row(first + row), after.row_mut(first + row));
                forward(gates.row_mut(row), from_state.row(row), before, after);
            }
        }
        after
    }
}

impl Cell for Gru {
    const NAME: &'static str = "gru";
    const GATES: usize = 3;
    const SUMS_MAPS: bool = false;

    fn forward(gates: &mut [f32], from_state: &[f32], before: State<&[f32]>, after: State<&mut [f32]>) {
        forward(gates, from_state, before.output, after.output);
        after.memory.copy_from_slice(&from_state[2 * after.output.len()..]);
    }

    fn backward(
        gates: &mut [f32],
        d_from_state: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    ) {
        let (d_sums, d_mapped) = d_from_state.split_at_mut(2 * memory_after.len());
        let [reset, update, candidate] = thirds(gates);
        backward(reset, update, candidate, before.output, memory_after, d_mapped, gradient.output);
        d_sums.copy_from_slice(&gates[..d_sums.len()]);
    }
}

#[inline(always)]
fn thirds(gates: &mut [f32]) -> [&mut [f32]; 3] {
    let mut parts = gates.chunks_exact_mut(gates.len() / 3);
    std::array::from_fn(|_| parts.next().expect("three gates"))
}

vectorised! {
    fn forward(gates: &mut [f32], from_state: &[f32], before: &[f32], out: &mut [f32]) {
        let hidden = out.len();
        let (sums, candidate) = gates.split_at_mut(2 * hidden);
        sums.iter_mut().zip(from_state).for_each(|(gate, more)| *gate = sigmoid(*gate + more));
        let (reset, update, candidate) = (&sums[..hidden], &sums[hidden..][..hidden], &mut candidate[..hidden]);
        let (mapped, before) = (&from_state[2 * hidden..][..hidden], &before[..hidden]);
        for i in 0..hidden {
            candidate[i] = tanh(reset[i].mul_add(mapped[i], candidate[i]));
            out[i] = update[i].mul_add(before[i] - candidate[i], candidate[i]);
        }
    }
}

vectorised! {
    fn backward(
        reset: &mut [f32],
        update: &mut [f32],
        candidate: &mut [f32],
        before: &[f32],
        mapped: &[f32],
        d_mapped: &mut [f32],
        d_out: &mut [f32],
    ) {
        let hidden = reset.len();
        let (update, candidate) = (&mut update[..hidden], &mut candidate[..hidden]);
        let (before, mapped) = (&before[..hidden], &mapped[..hidden]);
        let (d_mapped, d_out) = (&mut d_mapped[..hidden], &mut d_out[..hidden]);
        for i in 0..hidden {
            let (r, z, n) = (reset[i], update[i], candidate[i]);
            let d_candidate = d_out[i] * (1.0 - z) * (1.0 - n * n);
            reset[i] = d_candidate * mapped[i] * r * (1.0 - r);
            update[i] = d_out[i] * (before[i] - n) * z * (1.0 - z);
            candidate[i] = d_candidate;
            d_mapped[i] = d_candidate * r;
            d_out[i] *= z;
        }
    }
}
