//! AVX-512 matrix products in bf16 and int8.
//!
//! Both instructions multiply 32-bit words (two bf16, or four bytes) and add into 32-bit sums, so
//! one tile loop serves both. The right operand is packed into panels of [`PANEL`] columns, each
//! holding its words row by row.

use std::arch::x86_64::*;
use std::mem::transmute;

pub const PANEL: usize = 64;
/// 6 rows of 4 vectors, with 4 for the panel and one to broadcast, fill the 32 registers.
const TILE_ROWS: usize = 6;
const VECTORS: usize = PANEL / 16;
/// Rows and words of the left operand that stay in cache while the panels go by.
const BLOCK_ROWS: usize = 32 * TILE_ROWS;
const BLOCK_WORDS: usize = 256;

/// One row of a panel, aligned to cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct PanelRow(pub [u32; PANEL]);

/// A packed right operand.
pub struct Panels {
    rows: Vec<PanelRow>,
    words: usize,
    columns: usize,
}

impl Panels {
    /// `fill(word, first_column, out)` writes one word for each column from the first.
    #[inline(always)]
    pub fn new(words: usize, columns: usize, fill: impl Fn(usize, usize, &mut [u32])) -> Self {
        let mut rows = vec![PanelRow([0; PANEL]); words * columns.div_ceil(PANEL)];
        for word in 0..words {
            for (panel, first) in (0..columns).step_by(PANEL).enumerate() {
                fill(word, first, &mut rows[panel * words + word].0[..PANEL.min(columns - first)]);
            }
        }
        Self { rows, words, columns }
    }
}

/// A left operand: word `k` of row `r` is at `r * row_stride + k * word_stride`.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub data: &'a [u32],
    pub rows: usize,
    pub row_stride: usize,
    pub word_stride: usize,
}

/// Where one tile reads and writes.
#[derive(Clone, Copy)]
struct Tile {
    left: *const u32,
    row_stride: usize,
    word_stride: usize,
    panel: *const PanelRow,
    words: usize,
    out: *mut f32,
    out_stride: usize,
    /// One bit for each column of the panel that exists.
    columns: u64,
    first_row: usize,
    first_column: usize,
    first_word: usize,
}

/// Calls `run(tile, rows)` over the whole product, having checked that every tile is in bounds.
#[inline(always)]
fn for_each_tile(
    left: Words,
    right: &Panels,
    out: &mut [f32],
    block_words: usize,
    run: impl Fn(Tile, usize),
) {
    let Words { data, rows, row_stride, word_stride } = left;
    assert_eq!(out.len(), rows * right.columns);
    assert!(
        right.words > 0
            && (rows == 0 || (rows - 1) * row_stride + (right.words - 1) * word_stride < data.len())
    );
    for first_word in (0..right.words).step_by(block_words) {
        for block in (0..rows).step_by(BLOCK_ROWS) {
            for (panel, first_column) in (0..right.columns).step_by(PANEL).enumerate() {
                for first_row in (block..rows.min(block + BLOCK_ROWS)).step_by(TILE_ROWS) {
                    let tile = Tile {
                        left: data[first_row * row_stride + first_word * word_stride..].as_ptr(),
                        row_stride,
                        word_stride,
                        panel: right.rows[panel * right.words + first_word..].as_ptr(),
                        words: block_words.min(right.words - first_word),
                        out: out[first_row * right.columns + first_column..].as_mut_ptr(),
                        out_stride: right.columns,
                        columns: u64::MAX >> PANEL.saturating_sub(right.columns - first_column),
                        first_row,
                        first_column,
                        first_word,
                    };
                    run(tile, TILE_ROWS.min(rows - first_row));
                }
            }
        }
    }
}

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
        for_each_tile(left, right, out, BLOCK_WORDS, |tile, rows| {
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

/// Proof that the processor has AVX-512 VNNI.
#[derive(Clone, Copy)]
pub struct Vnni(());

impl Vnni {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx512vnni").then_some(Self(()))
    }

    /// Multiplies unsigned bytes by signed ones.
    pub fn multiply(self, left: Words, right: &Panels, rescale: &Rescale, out: &mut [f32]) {
        assert_eq!(rescale.row_units.len(), left.rows);
        assert_eq!(
            [rescale.offsets.len(), rescale.column_units.len(), rescale.bias.len()],
            [right.columns; 3]
        );
        for_each_tile(left, right, out, right.words, |tile, rows| {
            // SAFETY: `self` proves the features; the bounds are checked above and by `for_each_tile`.
            unsafe { with_rows!(rows, int8_tile(tile, rescale)) }
        });
    }

    /// Operations a second when nothing waits for memory.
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
    // SAFETY: the caller gives a tile within bounds, and masks leave out the missing columns.
    unsafe {
        let sums = tile_sums!(tile, _mm512_setzero_si512(), _mm512_dpbusd_epi32);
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
