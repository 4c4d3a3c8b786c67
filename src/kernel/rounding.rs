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

/// The largest size among `values`, but never zero.
#[inline(always)]
pub(super) fn largest(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |top, value| top.max(value.abs().to_bits()))).max(1e-12)
}

impl Rounding {
    /// The size of a byte's step in `row`.
    #[inline(always)]
    pub fn unit(self, row: &[f32]) -> f32 {
        largest(row) / f32::from(self.limit)
    }

    #[inline(always)]
    pub fn round(self, row: &[f32], unit: f32, bytes: &mut [u8]) {
        let (per_unit, offset) = (unit.recip(), ROUNDER + f32::from(self.zero));
        for (byte, value) in bytes.iter_mut().zip(row) {
            *byte = (value * per_unit + offset).to_bits() as u8;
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
