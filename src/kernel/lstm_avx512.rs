//! The LSTM step for tagging on AVX-512, with its curves looked up in registers.
//!
//! Both curves are 32 straight pieces, within 1e-3 of the truth: well inside the rounding of int8,
//! and cheaper than [`math::tanh`](super::math::tanh).

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::backend::State;
use super::math::ROUNDER;

const PIECES: usize = 32;
const PIECES_PER_UNIT: f32 = 7.0;
const LANES: usize = 16;

type Vector = [f32; LANES];

/// The slope, half the slope and the intercept of each piece of tanh over x ≥ 0. Piece `n` is centred on `n` steps.
static TANH: LazyLock<[[f32; PIECES]; 3]> = LazyLock::new(|| {
    let line = |piece: usize| {
        let [left, middle, right] = [-0.5, 0.0, 0.5].map(|side| (piece as f32 + side) / PIECES_PER_UNIT);
        let slope = (right.tanh() - left.tanh()) / (right - left);
        let height = (left.tanh() + 2.0 * middle.tanh() + right.tanh()) / 4.0;
        [slope, slope / 2.0, height - slope * middle]
    };
    [0, 1, 2].map(|part| std::array::from_fn(|piece| line(piece)[part]))
});

type Step = fn(&[f32], &[f32], State<&mut [f32]>);

/// The step for `hidden` units, unless the processor or the size is wrong for it.
pub fn step_for(hidden: usize) -> Option<Step> {
    // SAFETY: it is handed out only where the processor has AVX-512.
    let step: Step =
        |gates, from_state, state| unsafe { vector_step(gates, from_state, state.memory, state.output) };
    (is_x86_feature_detected!("avx512dq") && hidden.is_multiple_of(LANES)).then_some(step)
}

#[target_feature(enable = "avx512f,avx512dq")]
fn vector_step(gates: &[f32], from_state: &[f32], memory: &mut [f32], out: &mut [f32]) {
    // SAFETY: the array is a whole vector.
    let load = |values: &Vector| unsafe { _mm512_loadu_ps(values.as_ptr()) };
    // SAFETY: as above.
    let store = |values: &mut Vector, vector| unsafe { _mm512_storeu_ps(values.as_mut_ptr(), vector) };
    let splat = |value| _mm512_set1_ps(value);
    let table = |values: &[f32; PIECES]| (load(&values.as_chunks().0[0]), load(&values.as_chunks().0[1]));
    let [slopes, half_slopes, intercepts] = &*TANH;
    let (slopes, half_slopes, intercepts) = (table(slopes), table(half_slopes), table(intercepts));
    // tanh(x * squeeze), with slopes to match.
    let curve = |x: __m512, squeeze: f32, slopes| {
        let pieces_per_unit = PIECES_PER_UNIT * squeeze;
        // 0b1010 takes the smaller size of the two, without its sign.
        let size = _mm512_range_ps::<0b1010>(x, splat((PIECES - 1) as f32 / pieces_per_unit));
        let piece = _mm512_castps_si512(_mm512_fmadd_ps(size, splat(pieces_per_unit), splat(ROUNDER)));
        let pick = |(low, high)| _mm512_permutex2var_ps(low, piece, high);
        let height = _mm512_castps_si512(_mm512_fmadd_ps(size, pick(slopes), pick(intercepts)));
        // 0xf8 is a | b & c, which gives the height the sign of x.
        _mm512_castsi512_ps(_mm512_ternarylogic_epi32::<0xf8>(
            height,
            _mm512_castps_si512(x),
            _mm512_set1_epi32(i32::MIN),
        ))
    };
    let tanh = |x| curve(x, 1.0, slopes);
    let sigmoid = |x| _mm512_fmadd_ps(curve(x, 0.5, half_slopes), splat(0.5), splat(0.5));

    let (memory, out) = (memory.as_chunks_mut().0, out.as_chunks_mut().0);
    let vectors = memory.len();
    let gate = |index: usize| {
        let first = index * vectors;
        gates.as_chunks().0[first..].iter().zip(&from_state.as_chunks().0[first..])
    };
    let sum = |(a, b)| _mm512_add_ps(load(a), load(b));
    // Short loops, so that many of their steps are in flight at once.
    for (added, (input, candidate)) in out.iter_mut().zip(gate(0).zip(gate(2))) {
        store(added, _mm512_mul_ps(sigmoid(sum(input)), tanh(sum(candidate))));
    }
    for (memory, (forget, added)) in memory.iter_mut().zip(gate(1).zip(&*out)) {
        store(memory, _mm512_fmadd_ps(sigmoid(sum(forget)), load(memory), load(added)));
    }
    for (out, (output, memory)) in out.iter_mut().zip(gate(3).zip(&*memory)) {
        store(out, _mm512_mul_ps(sigmoid(sum(output)), tanh(load(memory))));
    }
}
