//! The recurrent units' steps as training takes them, forward and backward.

use std::any::TypeId;

use crate::kernel::math::{sigmoid, tanh};
use crate::kernel::{Cell, Gru, Lstm, State, vectorised};

pub fn is_lstm<C: Cell>() -> bool {
    TypeId::of::<C>() == TypeId::of::<Lstm>()
}

pub trait Trainable: Cell {
    /// Whether the two maps are simply added, so that one gradient serves both.
    const SUMS_MAPS: bool;

    /// The step, which leaves in `gates` and in the state's memory what `backward` needs.
    fn forward(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>);

    /// `gradient` comes in as that of the state after, and leaves as that of the state before, less
    /// what flows through the state's map. `gates` leaves as the gradient of the input's map.
    /// `d_from_state` is empty if the cell [sums its maps](Self::SUMS_MAPS).
    fn backward(
        gates: &mut [f32],
        d_from_state: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    );
}

fn split<const GATES: usize>(gates: &mut [f32]) -> [&mut [f32]; GATES] {
    let mut parts = gates.chunks_exact_mut(gates.len() / GATES);
    std::array::from_fn(|_| parts.next().expect("a part for each gate"))
}

impl Trainable for Lstm {
    const SUMS_MAPS: bool = true;

    fn forward(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        lstm_forward(gates, from_state, state.memory, state.output);
    }

    fn backward(
        gates: &mut [f32],
        _: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    ) {
        let ([input, forget, candidate, output], memories) = (split(gates), [before.memory, memory_after]);
        lstm_backward(input, forget, candidate, output, memories, gradient.output, gradient.memory);
    }
}

/// A GRU has no memory cell, so the state's memory keeps the candidate's map of the state.
impl Trainable for Gru {
    const SUMS_MAPS: bool = false;

    fn forward(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        state.memory.copy_from_slice(&from_state[2 * state.output.len()..]);
        <Self as Cell>::step(gates, from_state, state);
    }

    fn backward(
        gates: &mut [f32],
        d_from_state: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    ) {
        let (d_sums, d_mapped) = d_from_state.split_at_mut(2 * memory_after.len());
        let [reset, update, candidate] = split(gates);
        gru_backward(reset, update, candidate, before.output, memory_after, d_mapped, gradient.output);
        d_sums.copy_from_slice(&gates[..d_sums.len()]);
    }
}

vectorised! {
    // Short loops, one function each: their steps are independent, so many are in flight at once.
    fn lstm_forward(gates: &mut [f32], from_state: &[f32], memory: &mut [f32], out: &mut [f32]) {
        let hidden = memory.len();
        let maps = gates.chunks_exact_mut(hidden).zip(from_state.chunks_exact(hidden));
        for (index, (gate, from_state)) in maps.enumerate() {
            let sums = gate.iter_mut().zip(from_state);
            if index == 2 {
                sums.for_each(|(gate, more)| *gate = tanh(*gate + more));
            } else {
                sums.for_each(|(gate, more)| *gate = sigmoid(*gate + more));
            }
        }
        let gate = |index: usize| &gates[index * hidden..][..hidden];
        let (input, forget, candidate, output, out) = (gate(0), gate(1), gate(2), gate(3), &mut out[..hidden]);
        for i in 0..hidden {
            memory[i] = forget[i] * memory[i] + input[i] * candidate[i];
            out[i] = output[i] * tanh(memory[i]);
        }
    }
}

vectorised! {
    fn lstm_backward(
        input: &mut [f32],
        forget: &mut [f32],
        candidate: &mut [f32],
        output: &mut [f32],
        memories: [&[f32]; 2],
        d_out: &mut [f32],
        d_memory: &mut [f32],
    ) {
        let hidden = input.len();
        let (forget, candidate, output) = (&mut forget[..hidden], &mut candidate[..hidden], &mut output[..hidden]);
        let (before, after) = (&memories[0][..hidden], &memories[1][..hidden]);
        let (d_out, d_memory) = (&mut d_out[..hidden], &mut d_memory[..hidden]);
        for k in 0..hidden {
            let (i, f, g, o, squashed) = (input[k], forget[k], candidate[k], output[k], tanh(after[k]));
            let d_after = d_out[k] * o * (1.0 - squashed * squashed) + d_memory[k];
            input[k] = d_after * g * i * (1.0 - i);
            forget[k] = d_after * before[k] * f * (1.0 - f);
            candidate[k] = d_after * i * (1.0 - g * g);
            output[k] = d_out[k] * squashed * o * (1.0 - o);
            d_memory[k] = d_after * f;
            d_out[k] = 0.0;
        }
    }
}

vectorised! {
    fn gru_backward(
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
