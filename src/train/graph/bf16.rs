//! Matrix products in AVX-512 bf16. A word is two neighbours along the dimension that is summed over.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::float::Matrix;
use crate::kernel::vectorised;

const VECTORS: usize = 4;
const PANEL: usize = 16 * VECTORS;
/// 6 rows of 4 vectors, with 4 for the panel and one to broadcast, fill the 32 registers.
const TILE_ROWS: usize = 6;
/// The part of the left operand that stays in cache while the panels go by.
const BLOCK_ROWS: usize = 32 * TILE_ROWS;
const BLOCK_WORDS: usize = 256;

/// One word of each of a panel's columns, aligned to cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct PanelRow([u32; PANEL]);

/// A right operand, in panels of [`PANEL`] columns. One exists only if the processor has bf16.
pub struct Bf16 {
    panels: Vec<PanelRow>,
    rows: usize,
    columns: usize,
}

impl Bf16 {
    pub fn new(right: Matrix) -> Option<Self> {
        let pack = || Self { panels: panels(right), rows: right.rows, columns: right.columns };
        is_x86_feature_detected!("avx512bf16").then(pack)
    }

    /// Writes `left` times this matrix to `out`, or adds it if `accumulate`.
    pub fn multiply(&self, left: Matrix, out: &mut [f32], accumulate: bool) {
        assert!(left.columns == self.rows && out.len() == left.rows * self.columns);
        let ((data, row_stride, word_stride), count) = (words(left), self.rows.div_ceil(2));
        for first in (0..count).step_by(BLOCK_WORDS) {
            for block in (0..left.rows).step_by(BLOCK_ROWS) {
                for (panel, column) in self.panels.chunks_exact(count).zip((0..).step_by(PANEL)) {
                    for row in (block..left.rows.min(block + BLOCK_ROWS)).step_by(TILE_ROWS) {
                        let tile = Tile {
                            left: &data[row * row_stride + first * word_stride..],
                            row_stride,
                            word_stride,
                            panel: &panel[first..count.min(first + BLOCK_WORDS)],
                            rows: TILE_ROWS.min(left.rows - row),
                            columns: PANEL.min(self.columns - column),
                        };
                        let out = &mut out[row * self.columns + column..];
                        // SAFETY: `self` proves the features.
                        unsafe { tile.run(out, self.columns, accumulate || first > 0) };
                    }
                }
            }
        }
    }
}

struct Tile<'a> {
    left: &'a [u32],
    row_stride: usize,
    word_stride: usize,
    panel: &'a [PanelRow],
    rows: usize,
    columns: usize,
}

impl Tile<'_> {
    #[target_feature(enable = "avx512f,avx512bf16")]
    fn run(&self, out: &mut [f32], out_stride: usize, accumulate: bool) {
        // A tile of too few rows works out its last one again, and stores it once.
        let starts: [usize; TILE_ROWS] = std::array::from_fn(|row| row.min(self.rows - 1) * self.row_stride);
        assert!(starts[TILE_ROWS - 1] + (self.panel.len() - 1) * self.word_stride < self.left.len());
        assert!((self.rows - 1) * out_stride + self.columns <= out.len());
        let mut sums = [[_mm512_setzero_ps(); VECTORS]; TILE_ROWS];
        // SAFETY: the bounds are checked above, and masks leave out the missing columns.
        unsafe {
            for (word, right) in self.panel.iter().enumerate() {
                let right = transmute::<PanelRow, [__m512bh; VECTORS]>(*right);
                for (sums, start) in sums.iter_mut().zip(starts) {
                    let left =
                        _mm512_set1_epi32(*self.left.get_unchecked(start + word * self.word_stride) as i32);
                    for (sum, &right) in sums.iter_mut().zip(&right) {
                        *sum = _mm512_dpbf16_ps(*sum, transmute::<__m512i, __m512bh>(left), right);
                    }
                }
            }
            for (row, sums) in sums.iter().enumerate() {
                let columns = if row < self.rows { u64::MAX >> (PANEL - self.columns) } else { 0 };
                for (vector, &sum) in sums.iter().enumerate() {
                    let mask = (columns >> (16 * vector)) as u16;
                    let out = out.as_mut_ptr().wrapping_add(row * out_stride + 16 * vector);
                    let earlier = _mm512_maskz_loadu_ps(if accumulate { mask } else { 0 }, out);
                    _mm512_mask_storeu_ps(out, mask, _mm512_add_ps(earlier, sum));
                }
            }
        }
    }
}

#[inline(always)]
fn pair(low: f32, high: f32) -> u32 {
    let rounded = |value: f32| value.to_bits().wrapping_add(0x8000);
    rounded(low) >> 16 | rounded(high) & 0xffff_0000
}

/// Pairs stored row `2 * word` with the next, from column `first`.
#[inline(always)]
fn pair_rows(matrix: Matrix, stored_rows: usize, word: usize, first: usize, out: &mut [u32]) {
    let row = |index: usize| &matrix.data[index * matrix.stride() + first..];
    if 2 * word + 1 < stored_rows {
        let pairs = row(2 * word).iter().zip(row(2 * word + 1));
        out.iter_mut().zip(pairs).for_each(|(out, (&low, &high))| *out = pair(low, high));
    } else {
        out.iter_mut().zip(row(2 * word)).for_each(|(out, &low)| *out = pair(low, 0.0));
    }
}

vectorised! {
    /// The words of a left operand, with the distances between its rows and between its words.
    fn words(left: Matrix<'_>) -> (Vec<u32>, usize, usize) {
        let count = left.columns.div_ceil(2);
        let mut words = vec![0; left.rows * count];
        if left.transposed {
            for (word, out) in words.chunks_exact_mut(left.rows).enumerate() {
                pair_rows(left, left.columns, word, 0, out);
            }
            return (words, 1, left.rows);
        }
        for (row, out) in words.chunks_exact_mut(count).enumerate() {
            let (pairs, odd) = left.data[row * left.stride()..][..left.columns].as_chunks();
            out.iter_mut().zip(pairs).for_each(|(out, &[low, high])| *out = pair(low, high));
            if let [low] = odd {
                out[count - 1] = pair(*low, 0.0);
            }
        }
        (words, count, 1)
    }
}

vectorised! {
    fn panels(right: Matrix<'_>) -> Vec<PanelRow> {
        let count = right.rows.div_ceil(2);
        let by_column = right.transposed.then(|| words(right.t()).0);
        let mut panels = vec![PanelRow([0; PANEL]); count * right.columns.div_ceil(PANEL)];
        for word in 0..count {
            for (panel, first) in (0..right.columns).step_by(PANEL).enumerate() {
                let out = &mut panels[panel * count + word].0[..PANEL.min(right.columns - first)];
                match &by_column {
                    Some(words) => out.iter_mut().zip(first..).for_each(|(out, at)| *out = words[at * count + word]),
                    None => pair_rows(right, right.rows, word, first, out),
                }
            }
        }
        panels
    }
}
