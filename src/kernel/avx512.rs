//! AVX-512 matrix products in bf16 and int8, on one tile loop.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::tiles::{PANEL, Panels, Tile, Words, for_each_tile};

/// 6 rows of 4 vectors, with 4 for the panel and one to broadcast, fill the 32 registers.
const TILE_ROWS: usize = 6;
pub const VECTORS: usize = PANEL / 16;
/// Words of the left operand that stay in cache while the panels go by.
const BLOCK_WORDS: usize = 256;

/// The sums of a tile of `ROWS` rows.
macro_rules! tile_sums {
    ($tile:expr, $zero:expr, $multiply_add:expr) => {{
        let mut sums = [[$zero; VECTORS]; ROWS];
        for word in 0..$tile.words {
            let panel = $tile.panel.add(word).cast::<[__m512i; VECTORS]>().read();
            for (row, sums) in sums.iter_mut().enumerate() {
                let left = _mm512_set1_epi32(
                    *$tile.left.add(row * $tile.row_stride + word * $tile.word_stride) as i32,
                );
                for (sum, &right) in sums.iter_mut().zip(&panel) {
                    *sum = $multiply_add(*sum, left, right);
                }
            }
        }
        sums
    }};
}

macro_rules! with_rows {
    ($rows:expr, $function:ident $arguments:tt) => {
        match $rows {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            3 => $function::<3> $arguments,
            4 => $function::<4> $arguments,
            5 => $function::<5> $arguments,
            _ => $function::<TILE_ROWS> $arguments,
        }
    };
}

/// Proof that the processor has AVX-512 bf16.
#[derive(Clone, Copy)]
pub struct Bf16(());

impl Bf16 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx512bf16").then_some(Self(()))
    }

    /// Writes the product to `out`, or adds it if `accumulate`.
    pub fn multiply(self, left: Words, right: &Panels, out: &mut [f32], accumulate: bool) {
        for_each_tile(left, right, out, TILE_ROWS, BLOCK_WORDS, |tile, rows| {
            // SAFETY: `self` proves the features, and `for_each_tile` the bounds.
            unsafe { with_rows!(rows, bf16_tile(tile, accumulate || tile.first_word > 0)) }
        });
    }
}

#[target_feature(enable = "avx512f,avx512bf16")]
unsafe fn bf16_tile<const ROWS: usize>(tile: Tile, accumulate: bool) {
    // SAFETY: the caller gives a tile within bounds, and masks leave out the missing columns.
    unsafe {
        let pairs = |words| transmute::<__m512i, __m512bh>(words);
        let sums =
            tile_sums!(tile, _mm512_setzero_ps(), |sum, a, b| _mm512_dpbf16_ps(sum, pairs(a), pairs(b)));
        for (row, sums) in sums.iter().enumerate() {
            for (vector, &sum) in sums.iter().enumerate() {
                let mask = (tile.columns >> (16 * vector)) as u16;
                let out = tile.out.wrapping_add(row * tile.out_stride + 16 * vector);
                let earlier = _mm512_maskz_loadu_ps(if accumulate { mask } else { 0 }, out);
                _mm512_mask_storeu_ps(out, mask, _mm512_add_ps(earlier, sum));
            }
        }
    }
}

/// Turns integer sums into floats: `(sum + offset) * row unit * column unit + bias`.
#[derive(Clone, Copy)]
pub struct Rescale<'a> {
    pub row_units: &'a [f32],
    pub offsets: &'a [i32],
    pub column_units: &'a [f32],
    pub bias: &'a [f32],
    /// Add to what the output holds, in place of the bias.
    pub accumulate: bool,
}

impl Rescale<'_> {
    pub fn check(&self, left: Words, right: &Panels) {
        assert_eq!(self.row_units.len(), left.rows);
        assert_eq!([self.offsets.len(), self.column_units.len(), self.bias.len()], [right.columns; 3]);
    }
}

/// Proof that the processor has AVX-512 VNNI.
#[derive(Clone, Copy)]
pub struct Vnni(());

impl Vnni {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    /// Multiplies unsigned bytes by signed ones.
    pub fn multiply(self, left: Words, right: &Panels, rescale: &Rescale, out: &mut [f32]) {
        rescale.check(left, right);
        // Eight rows go faster as two fours than as a six and a two.
        let tile_rows = left.rows.div_ceil(left.rows.div_ceil(TILE_ROWS).max(1)).max(1);
        for_each_tile(left, right, out, tile_rows, right.words, |tile, rows| {
            // SAFETY: `self` proves the features; the bounds are checked above and by `for_each_tile`.
            unsafe { with_rows!(rows, int8_tile(tile, rescale)) }
        });
    }

    /// Operations a second of the plain instruction, when nothing waits for memory.
    pub fn peak(self) -> f64 {
        const WORDS: usize = 96;
        const ROUNDS: usize = 200_000;
        let right = Panels::new(WORDS, PANEL, |word, _, out| out.fill(word as u32));
        let left = Words {
            data: &[0x0102_0304; TILE_ROWS * WORDS],
            rows: TILE_ROWS,
            row_stride: WORDS,
            word_stride: 1,
        };
        let ones = [1.0; PANEL];
        let rescale = Rescale {
            row_units: &ones[..TILE_ROWS],
            offsets: &[0; PANEL],
            column_units: &ones,
            bias: &ones,
            accumulate: false,
        };
        let mut out = [0.0; TILE_ROWS * PANEL];
        let start = std::time::Instant::now();
        for _ in 0..ROUNDS {
            self.multiply(left, &right, &rescale, std::hint::black_box(&mut out));
        }
        (2 * ROUNDS * TILE_ROWS * PANEL * WORDS * 4) as f64 / start.elapsed().as_secs_f64()
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn int8_tile<const ROWS: usize>(tile: Tile, rescale: &Rescale) {
    // SAFETY: the caller gives a tile within bounds.
    unsafe { store_rescaled(&tile_sums!(tile, _mm512_setzero_si512(), _mm512_dpbusd_epi32), tile, rescale) }
}

#[inline]
#[target_feature(enable = "avx512f")]
pub unsafe fn store_rescaled<const ROWS: usize>(
    sums: &[[__m512i; VECTORS]; ROWS],
    tile: Tile,
    rescale: &Rescale,
) {
    // SAFETY: the caller gives a tile within bounds, and masks leave out the missing columns.
    unsafe {
        for vector in 0..VECTORS {
            let (mask, column) = ((tile.columns >> (16 * vector)) as u16, tile.first_column + 16 * vector);
            let offsets = _mm512_maskz_loadu_epi32(mask, rescale.offsets.as_ptr().wrapping_add(column));
            let units = _mm512_maskz_loadu_ps(mask, rescale.column_units.as_ptr().wrapping_add(column));
            let bias = _mm512_maskz_loadu_ps(mask, rescale.bias.as_ptr().wrapping_add(column));
            for (row, sums) in sums.iter().enumerate() {
                let sum = _mm512_cvtepi32_ps(_mm512_add_epi32(sums[vector], offsets));
                let unit = _mm512_mul_ps(
                    units,
                    _mm512_set1_ps(*rescale.row_units.get_unchecked(tile.first_row + row)),
                );
                let out = tile.out.wrapping_add(row * tile.out_stride + 16 * vector);
                let base = if rescale.accumulate { _mm512_maskz_loadu_ps(mask, out) } else { bias };
                _mm512_mask_storeu_ps(out, mask, _mm512_fmadd_ps(sum, unit, base));
            }
        }
    }
}
