//! Elementwise functions without branches or library calls, so that loops over them vectorise.

/// Partial results that a reduction keeps apart, since floats may not be reordered.
const WIDTH: usize = 16;

/// `a * b + c`, in one instruction if `fused`, which [`has_fma!`] gives.
#[inline(always)]
pub(super) fn multiply_add(fused: bool, a: f32, b: f32, c: f32) -> f32 {
    if fused { a.mul_add(b, c) } else { a * b + c }
}

/// The [7/6] Padé approximant, within 1e-4 everywhere.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    let above = ((square + 378.0) * square + 17325.0) * square + 135135.0;
    let below = ((square * 28.0 + 3150.0) * square + 62370.0) * square + 135135.0;
    x * above / below
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    tanh(0.5 * x) * 0.5 + 0.5
}

/// Adding this to a small float leaves the nearest integer in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// One instruction, which `f32::max` is not, for its care of NaN.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// For `x` at most 0.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // The floor keeps denormal numbers, which are slow, out of later products.
    let x = larger(x, -40.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0].iter().fold(1.0f32 / 120.0, |sum, &c| sum * rest + c);
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
fn reduce(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (blocks, tail) = values.as_chunks::<WIDTH>();
    let mut partial = [start; WIDTH];
    for block in blocks {
        partial = std::array::from_fn(|i| join(partial[i], block[i]));
    }
    let quarter: [f32; 4] = std::array::from_fn(|i| {
        join(join(partial[i], partial[i + 8]), join(partial[i + 4], partial[i + 12]))
    });
    quarter.iter().chain(tail).fold(start, |so_far, &value| join(so_far, value))
}

vectorised! {
    pub fn softmax(values: &mut [f32]) {
        let top = reduce(values, f32::MIN, larger);
        values.iter_mut().for_each(|value| *value = exp(*value - top));
        let share = reduce(values, 0.0, |a, b| a + b).recip();
        values.iter_mut().for_each(|value| *value *= share);
    }
}

vectorised! {
    pub fn dot(a: &[f32], b: &[f32]) -> f32 {
        let ((blocks_a, tail_a), (blocks_b, tail_b)) = (a.as_chunks::<WIDTH>(), b.as_chunks::<WIDTH>());
        let mut partial = [0.0; WIDTH];
        for (a, b) in blocks_a.iter().zip(blocks_b) {
            partial = std::array::from_fn(|i| partial[i] + a[i] * b[i]);
        }
        partial.iter().sum::<f32>() + tail_a.iter().zip(tail_b).map(|(a, b)| a * b).sum::<f32>()
    }
}

vectorised! {
    pub fn add_to(sums: &mut [f32], values: &[f32]) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }
}
