//! Elementwise functions without branches or library calls, so that loops over them vectorise.

/// Partial results that a reduction keeps apart, since floats may not be reordered.
const WIDTH: usize = 16;

/// The [7/6] Padé approximant, within 1e-4 everywhere.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    let above = (square + 378.0).mul_add(square, 17325.0).mul_add(square, 135135.0);
    let below = square.mul_add(28.0, 3150.0).mul_add(square, 62370.0).mul_add(square, 135135.0);
    x * above / below
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    tanh(0.5 * x).mul_add(0.5, 0.5)
}

/// Adding this to a small float leaves the nearest integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// For `x` at most 0.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // The floor keeps denormal numbers, which are slow, out of later products.
    let x = if x < -40.0 { -40.0 } else { x };
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let rest = (shifted - ROUNDER).mul_add(-std::f32::consts::LN_2, x);
    let series =
        [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0].iter().fold(1.0f32 / 120.0, |sum, &c| sum.mul_add(rest, c));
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
        let top = reduce(values, f32::MIN, |a, b| if a > b { a } else { b });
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
            partial = std::array::from_fn(|i| a[i].mul_add(b[i], partial[i]));
        }
        partial.iter().sum::<f32>() + tail_a.iter().zip(tail_b).map(|(a, b)| a * b).sum::<f32>()
    }
}

vectorised! {
    pub fn add_to(sums: &mut [f32], values: &[f32]) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }
}

vectorised! {
    /// Writes each value as a byte within `zero` ± (`zero` - 1), and what one step is worth in each row.
    pub fn quantise(values: &[f32], zero: u8, bytes: &mut [u8], units: &mut [f32]) {
        // Several rows at a time, so that one's division does not hold up the next.
        const GROUP: usize = 12;
        let (width, stride) = (values.len() / units.len().max(1), bytes.len() / units.len().max(1));
        let offset = ROUNDER + f32::from(zero);
        for (group, units) in units.chunks_mut(GROUP).enumerate() {
            let rows = || values[group * GROUP * width..].chunks_exact(width);
            for (unit, row) in units.iter_mut().zip(rows()) {
                let largest = f32::from_bits(row.iter().fold(0, |top, value| top.max(value.abs().to_bits())));
                *unit = largest.max(1e-12) / f32::from(zero - 1);
            }
            for ((unit, row), bytes) in units.iter().zip(rows()).zip(bytes[group * GROUP * stride..].chunks_exact_mut(stride)) {
                let per_unit = unit.recip();
                bytes.iter_mut().zip(row).for_each(|(byte, value)| *byte = value.mul_add(per_unit, offset).to_bits() as u8);
            }
        }
    }
}
