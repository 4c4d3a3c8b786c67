//! The LSTM step. Gates are in PyTorch's order: input, forget, candidate, output.

use super::math::{sigmoid, tanh};
use super::{Cell, State};

pub struct Lstm;

impl Cell for Lstm {
    const NAME: &'static str = "lstm";
    const GATES: usize = 4;
    const SUMS_MAPS: bool = true;

    fn forward(gates: &mut [f32], from_state: &[f32], before: State<&[f32]>, after: State<&mut [f32]>) {
        forward(gates, from_state, before.memory, after.memory, after.output);
    }

    #[cfg(target_arch = "x86_64")]
    fn infer(gates: &mut [f32], from_state: &[f32], before: State<&[f32]>, mut after: State<&mut [f32]>) {
        if !super::lstm_avx512::step(gates, from_state, before.memory, &mut after) {
            Self::forward(gates, from_state, before, after);
        }
    }

    fn backward(
        gates: &mut [f32],
        _: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    ) {
        let [input, forget, candidate, output] = quarters(gates);
        backward(
            input,
            forget,
            candidate,
            output,
            [before.memory, memory_after],
            gradient.output,
            gradient.memory,
        );
    }
}

#[inline(always)]
fn quarters(gates: &mut [f32]) -> [&mut [f32]; 4] {
    let mut parts = gates.chunks_exact_mut(gates.len() / 4);
    std::array::from_fn(|_| parts.next().expect("four gates"))
}

vectorised! {
    // Short loops, one function each: their steps are independent, so many are in flight at once.
    fn forward(gates: &mut [f32], from_state: &[f32], before: &[f32], memory: &mut [f32], out: &mut [f32]) {
        let hidden = memory.len();
        for (index, (gate, from_state)) in gates.chunks_exact_mut(hidden).zip(from_state.chunks_exact(hidden)).enumerate() {
            let sums = gate.iter_mut().zip(from_state);
            if index == 2 {
                sums.for_each(|(gate, more)| *gate = tanh(*gate + more));
            } else {
                sums.for_each(|(gate, more)| *gate = sigmoid(*gate + more));
            }
        }
        let [input, forget, candidate, output] = quarters(gates).map(|gate| &gate[..hidden]);
        let (before, out) = (&before[..hidden], &mut out[..hidden]);
        for i in 0..hidden {
            memory[i] = forget[i].mul_add(before[i], input[i] * candidate[i]);
            out[i] = output[i] * tanh(memory[i]);
        }
    }
}

vectorised! {
    fn backward(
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
            let d_after = (d_out[k] * o).mul_add(1.0 - squashed * squashed, d_memory[k]);
            input[k] = d_after * g * i * (1.0 - i);
            forget[k] = d_after * before[k] * f * (1.0 - f);
            candidate[k] = d_after * i * (1.0 - g * g);
            output[k] = d_out[k] * squashed * o * (1.0 - o);
            d_memory[k] = d_after * f;
            d_out[k] = 0.0;
        }
    }
}
