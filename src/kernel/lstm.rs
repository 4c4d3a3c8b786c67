//! The LSTM step. Gates are in PyTorch's order: input, forget, candidate, output.

use super::backend::{Cell, State};
use super::math::{sigmoid, tanh};

pub struct Lstm;

impl Cell for Lstm {
    const GATES: usize = 4;

    fn step(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(step) = super::lstm_avx512::step_for(state.output.len()) {
            return step(gates, from_state, state);
        }
        Self::exact_step(gates, from_state, state);
    }
}

impl Lstm {
    /// The step on any processor. It leaves each gate's activation in `gates`.
    pub fn exact_step(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        step(gates, from_state, state.memory, state.output);
    }
}

vectorised! {
    // Short loops, one function each: their steps are independent, so many are in flight at once.
    fn step(gates: &mut [f32], from_state: &[f32], memory: &mut [f32], out: &mut [f32]) {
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
