//! From floats to bytes.

use super::math::ROUNDER;

/// A map whose weights are within ± this takes inputs of the same seven bits, which the fastest
/// kernels need.
pub const NARROW: i8 = 63;

/// The bytes that stand for a row of floats: `zero` ± `limit`, wrapping round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rounding {
    pub limit: i8,
    pub zero: u8,
}

/// Rows of bytes, padded to whole 32-bit words. Each row has its own unit, so no row affects another.
pub struct ByteRows {
    words: Vec<u32>,
    row_words: usize,
    pub units: Vec<f32>,
    pub rounding: Rounding,
}

impl ByteRows {
    pub fn new(values: &[f32], width: usize, rounding: Rounding) -> Self {
        let (rows, row_words) = (values.len() / width, width.div_ceil(4));
        let mut words = vec![u32::from_ne_bytes([rounding.zero; 4]); rows * row_words];
        let mut units = vec![0.0; rows];
        round_rows(values, width, rounding, bytemuck::cast_slice_mut(&mut words), &mut units);
        Self { words, row_words, units, rounding }
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.words[row * self.row_words..][..self.row_words]
    }
}

vectorised! {
    fn round_rows(values: &[f32], width: usize, rounding: Rounding, bytes: &mut [u8], units: &mut [f32]) {
        // Several rows at a time, so that one's division does not hold up the next.
        const GROUP: usize = 8;
        let (stride, offset) = (width.next_multiple_of(4), ROUNDER + f32::from(rounding.zero));
        let groups = values.chunks(GROUP * width).zip(bytes.chunks_mut(GROUP * stride));
        for ((values, bytes), units) in groups.zip(units.chunks_mut(GROUP)) {
            for (unit, row) in units.iter_mut().zip(values.chunks_exact(width)) {
                let largest = f32::from_bits(row.iter().fold(0, |top, value| top.max(value.abs().to_bits())));
                *unit = largest.max(1e-12) / f32::from(rounding.limit);
            }
            let rows = values.chunks_exact(width).zip(bytes.chunks_exact_mut(stride));
            for (unit, (row, bytes)) in units.iter().zip(rows) {
                let per_unit = unit.recip();
                for (byte, value) in bytes.iter_mut().zip(row) {
                    *byte = (value * per_unit + offset).to_bits() as u8;
                }
            }
        }
    }
}

vectorised! {
    /// The nearest weights within ±`limit`, with the unit of each column.
    pub fn round_columns(matrix: &[f32], columns: usize, limit: i8) -> (Vec<i8>, Vec<f32>) {
        let mut largest = vec![1e-12f32.to_bits(); columns];
        for row in matrix.chunks_exact(columns) {
            largest.iter_mut().zip(row).for_each(|(top, value)| *top = value.abs().to_bits().max(*top));
        }
        let units: Vec<f32> = largest.iter().map(|&top| f32::from_bits(top) / f32::from(limit)).collect();
        let mut weights = vec![0; matrix.len()];
        for (weights, row) in weights.chunks_exact_mut(columns).zip(matrix.chunks_exact(columns)) {
            for ((weight, value), unit) in weights.iter_mut().zip(row).zip(&units) {
                *weight = (value / unit + ROUNDER).to_bits() as i8;
            }
        }
        (weights, units)
    }
}
