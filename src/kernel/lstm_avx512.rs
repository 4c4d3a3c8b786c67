//! The LSTM step for tagging on AVX-512, with its curves looked up in registers.
//!
//! Both curves are 32 straight pieces, within 1e-3 of the truth: well inside the rounding of int8,
//! and cheaper than [`math::tanh`](super::math::tanh).

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::State;
use super::math::ROUNDER;

const PIECES: usize = 32;
const PIECES_PER_UNIT: f32 = 7.0;
const LANES: usize = 16;

/// The slope and intercept of each piece of tanh over x ≥ 0. Piece `n` is centred on `n` steps.
static TANH: LazyLock<[[f32; PIECES]; 2]> = LazyLock::new(|| {
    let line = |piece: usize| {
        let [left, middle, right] = [-0.5, 0.0, 0.5].map(|side| (piece as f32 + side) / PIECES_PER_UNIT);
        let slope = (right.tanh() - left.tanh()) / (right - left);
        let height = (left.tanh() + 2.0 * middle.tanh() + right.tanh()) / 4.0;
        [slope, height - slope * middle]
    };
    [0, 1].map(|part| std::array::from_fn(|piece| line(piece)[part]))
});

/// Takes the step, unless the processor or the size is wrong for it.
pub fn step(gates: &[f32], from_state: &[f32], before: &[f32], after: &mut State<&mut [f32]>) -> bool {
    let suits = is_x86_feature_detected!("avx512f") && before.len().is_multiple_of(LANES);
    if suits {
        // SAFETY: the processor has AVX-512.
        unsafe { vector_step(gates, from_state, before, after.memory, after.output) };
    }
    suits
}

#[target_feature(enable = "avx512f")]
fn vector_step(gates: &[f32], from_state: &[f32], before: &[f32], memory: &mut [f32], out: &mut [f32]) {
    let load = |values: &[f32], at: usize| {
        // SAFETY: the slice holds a whole vector.
        unsafe { _mm512_loadu_ps(values[at..at + LANES].as_ptr()) }
    };
    let store = |values: &mut [f32], at: usize, vector| {
        // SAFETY: the slice holds a whole vector.
        unsafe { _mm512_storeu_ps(values[at..at + LANES].as_mut_ptr(), vector) }
    };
    let [slopes, intercepts] = [0, 1].map(|part| (load(&TANH[part], 0), load(&TANH[part], LANES)));
    let splat = |value| _mm512_set1_ps(value);
    let tanh = |x: __m512| {
        let size = _mm512_min_ps(_mm512_abs_ps(x), splat((PIECES - 1) as f32 / PIECES_PER_UNIT));
        let piece = _mm512_castps_si512(_mm512_fmadd_ps(size, splat(PIECES_PER_UNIT), splat(ROUNDER)));
        let pick = |(low, high)| _mm512_permutex2var_ps(low, piece, high);
        let height = _mm512_castps_si512(_mm512_fmadd_ps(size, pick(slopes), pick(intercepts)));
        // 0xf8 is a | b & c, which gives the height the sign of x.
        _mm512_castsi512_ps(_mm512_ternarylogic_epi32::<0xf8>(
            height,
            _mm512_castps_si512(x),
            _mm512_set1_epi32(i32::MIN),
        ))
    };
    let sigmoid = |x| _mm512_fmadd_ps(tanh(_mm512_mul_ps(x, splat(0.5))), splat(0.5), splat(0.5));
    let hidden = before.len();
    let gate = |index: usize, at: usize| {
        _mm512_add_ps(load(gates, index * hidden + at), load(from_state, index * hidden + at))
    };
    for at in (0..hidden).step_by(LANES) {
        let new = _mm512_mul_ps(sigmoid(gate(0, at)), tanh(gate(2, at)));
        store(memory, at, _mm512_fmadd_ps(sigmoid(gate(1, at)), load(before, at), new));
    }
    for at in (0..hidden).step_by(LANES) {
        store(out, at, _mm512_mul_ps(sigmoid(gate(3, at)), tanh(load(memory, at))));
    }
}
