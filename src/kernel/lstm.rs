//! The LSTM step for tagging. Gates are in PyTorch's order: input, forget, candidate, output.
//!
//! Each curve is kept as a fraction, so that a unit's five curves need only two divisions.

use super::backend::{Cell, State};
use super::math::{larger, multiply_add};

/// tanh x is within 1.4e-4 of x · ABOVE(x²) / BELOW(x²), which reaches 1 at `REACH`.
const ABOVE: [f32; 3] = [0.056_609_234, 7.536_843, 70.297_29];
const BELOW: [f32; 2] = [30.991_546, 70.297_29];
const REACH: f32 = 4.8;

pub struct Lstm;

impl Cell for Lstm {
    const GATES: usize = 4;

    fn step(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>) {
        step(gates, from_state, state.memory, state.output);
    }
}

/// `height` × tanh(x / `stretch`) as two factors over a divisor. The constants fold into the polynomials.
#[inline(always)]
fn curve(fused: bool, x: f32, stretch: f32, height: f32) -> (f32, f32, f32) {
    let reach = REACH * stretch;
    let x = larger(if x < reach { x } else { reach }, -reach);
    let (square, scale, height) = (x * x, stretch * stretch, height / stretch);
    let above = multiply_add(fused, square, height * ABOVE[0], height * scale * ABOVE[1]);
    let above = multiply_add(fused, square, above, height * scale * scale * ABOVE[2]);
    (x, above, multiply_add(fused, square, square + scale * BELOW[0], scale * scale * BELOW[1]))
}

/// Twice the sigmoid, as a fraction.
#[inline(always)]
fn double_gate(fused: bool, x: f32) -> (f32, f32) {
    let (x, above, below) = curve(fused, x, 2.0, 1.0);
    (multiply_add(fused, x, above, below), below)
}

#[inline(always)]
fn half_tanh(fused: bool, x: f32) -> (f32, f32) {
    let (x, above, below) = curve(fused, x, 1.0, 0.5);
    (x * above, below)
}

vectorised! {
    // Two loops, so that more of their steps are in flight at once.
    fn step(gates: &[f32], from_state: &[f32], memory: &mut [f32], out: &mut [f32]) {
        let (fused, hidden) = (has_fma!(), memory.len());
        let maps = |gate: usize| (&gates[gate * hidden..][..hidden], &from_state[gate * hidden..][..hidden]);
        let ([input, forget, candidate, output], out) = ([maps(0), maps(1), maps(2), maps(3)], &mut out[..hidden]);
        #[expect(clippy::needless_range_loop, reason = "an iterator leaves the last units unvectorised")]
        for i in 0..hidden {
            let input = double_gate(fused, input.0[i] + input.1[i]);
            let forget = double_gate(fused, forget.0[i] + forget.1[i]);
            let candidate = half_tanh(fused, candidate.0[i] + candidate.1[i]);
            let added = (input.0 * candidate.0, input.1 * candidate.1);
            let kept = forget.0 * (0.5 * memory[i]);
            memory[i] = multiply_add(fused, kept, added.1, added.0 * forget.1) / (forget.1 * added.1);
        }
        for i in 0..hidden {
            let (gate, shown) = (double_gate(fused, output.0[i] + output.1[i]), half_tanh(fused, memory[i]));
            out[i] = gate.0 * shown.0 / (gate.1 * shown.1);
        }
    }
}
