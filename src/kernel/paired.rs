//! Int8 products that make one multiplication do for two, by Winograd's identity:
//!
//! `x₀w₀ + x₁w₁ = (x₀ + w₁)(x₁ + w₀) − x₀x₁ − w₀w₁`
//!
//! The last two terms belong to a row and to a column alone, so they cost next to nothing. AMD's
//! cores can add on four pipes but multiply on two. Pairing two words in every three keeps all four
//! busy. The result is exact if the sums fit a byte, so both operands must be within ±[`NARROW`](super::NARROW).

use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::LazyLock;

use super::avx512::{Rescale, VECTORS, Vnni, store_rescaled};
use super::quantised::NARROW_ZERO;
use super::tiles::{PANEL, Panels, Tile, Words, for_each_tile};

const ZERO: i8 = NARROW_ZERO as i8;
/// 4 rows of 4 vectors leave registers for two words of the panel and for their sums with a row's.
const TILE_ROWS: usize = 4;
/// The rows whose own terms are worked out at a time.
const BLOCK_ROWS: usize = 12 * TILE_ROWS;

/// Whether pairing is faster here. Intel's cores add on the same ports on which they multiply.
pub fn pays() -> bool {
    static IS_AMD: LazyLock<bool> = LazyLock::new(|| __cpuid(0).ebx.to_le_bytes() == *b"Auth");
    *IS_AMD
}

/// A right operand. In each three words, the first is lowered by [`ZERO`] and the second raised, so
/// that with the inputs added they come out as a signed and an unsigned byte.
pub struct Paired(Panels);

impl Paired {
    pub fn new(_: Vnni, mut panels: Panels) -> Self {
        for panel in panels.rows.chunks_exact_mut(panels.words) {
            for [lowered, raised, _] in panel.as_chunks_mut().0 {
                for (row, shift) in [(lowered, -ZERO), (raised, ZERO)] {
                    bytemuck::cast_slice_mut(&mut row.0).iter_mut().for_each(|byte: &mut i8| *byte += shift);
                }
            }
        }
        Self(panels)
    }

    /// What must be added to each column's sums: minus those of a row of zeros.
    pub fn offsets(&self) -> Vec<i32> {
        let Self(Panels { rows, words, columns }) = self;
        let zeros = vec![u32::from_ne_bytes([NARROW_ZERO; 4]); *words];
        // SAFETY: a `Paired` is made only where the features are, and the row is as long as a panel.
        let sums = rows.chunks_exact(*words).flat_map(|panel| unsafe {
            let sums = sums::<1>(zeros.as_ptr(), 0, panel.as_ptr().cast(), *words, &[0]);
            transmute::<[[__m512i; VECTORS]; 1], [i32; PANEL]>(sums)
        });
        sums.take(*columns).map(|sum| -sum).collect()
    }

    pub fn multiply(&self, left: Words, rescale: &Rescale, out: &mut [f32]) {
        // SAFETY: a `Paired` is made only where the features are.
        unsafe { self.product(left, rescale, out) }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
    fn product(&self, left: Words, rescale: &Rescale, out: &mut [f32]) {
        let Self(right) = self;
        rescale.check(left, right);
        assert_eq!(left.word_stride, 1);
        for (block, out) in out.chunks_mut(BLOCK_ROWS * right.columns).enumerate() {
            let (first, rows) = (block * BLOCK_ROWS, out.len() / right.columns);
            let left = Words { data: &left.data[first * left.row_stride..], rows, ..left };
            let rescale = Rescale { row_units: &rescale.row_units[first..][..rows], ..*rescale };
            let mut terms = [0; BLOCK_ROWS];
            for (row, term) in terms[..rows].iter_mut().enumerate() {
                *term = row_term(&left.data[row * left.row_stride..][..right.words]);
            }
            for_each_tile(left, right, out, TILE_ROWS, right.words, |tile, rows| {
                let terms = &terms[tile.first_row..];
                // SAFETY: the bounds are checked by `check` and by `for_each_tile`.
                unsafe {
                    match rows {
                        1 => paired_tile::<1>(tile, terms, &rescale),
                        2 => paired_tile::<2>(tile, terms, &rescale),
                        3 => paired_tile::<3>(tile, terms, &rescale),
                        _ => paired_tile::<TILE_ROWS>(tile, terms, &rescale),
                    }
                }
            });
        }
    }
}

/// Minus the part of a row's sums that no weight has a share in.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
fn row_term(row: &[u32]) -> i32 {
    const FIRST_OF_THREE: u16 = 0b001_001_001_001_001;
    let (mut sum, zero) = (_mm512_setzero_si512(), _mm512_set1_epi8(ZERO));
    for words in row[..row.len() / 3 * 3].chunks(15) {
        let mask = FIRST_OF_THREE >> (15 - words.len());
        // SAFETY: the mask keeps both loads within `words`.
        let [first, second] =
            [0, 1].map(|at| unsafe { _mm512_maskz_loadu_epi32(mask, words[at..].as_ptr().cast()) });
        sum =
            _mm512_mask_dpbusd_epi32(sum, mask, _mm512_add_epi8(first, zero), _mm512_sub_epi8(second, zero));
    }
    -_mm512_reduce_add_epi32(sum)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
unsafe fn sums<const ROWS: usize>(
    left: *const u32,
    row_stride: usize,
    panel: *const [__m512i; VECTORS],
    words: usize,
    terms: &[i32],
) -> [[__m512i; VECTORS]; ROWS] {
    let mut sums = [[_mm512_setzero_si512(); VECTORS]; ROWS];
    for (sums, &term) in sums.iter_mut().zip(&terms[..ROWS]) {
        *sums = [_mm512_set1_epi32(term); VECTORS];
    }
    // SAFETY: the caller gives `ROWS` rows and a panel of `words` words.
    unsafe {
        let input = |row: usize, word: usize| _mm512_set1_epi32(*left.add(row * row_stride + word) as i32);
        let plain = |sums: &mut [[__m512i; VECTORS]; ROWS], word: usize| {
            let weights = panel.add(word).read();
            for (row, sums) in sums.iter_mut().enumerate() {
                for (sum, &weights) in sums.iter_mut().zip(&weights) {
                    *sum = _mm512_dpbusd_epi32(*sum, input(row, word), weights);
                }
            }
        };
        for word in (0..words / 3).map(|three| 3 * three) {
            let (lowered, raised) = (panel.add(word).read(), panel.add(word + 1).read());
            for (row, sums) in sums.iter_mut().enumerate() {
                let (first, second) = (input(row, word), input(row, word + 1));
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let unsigned = _mm512_add_epi8(first, raised[vector]);
                    *sum = _mm512_dpbusd_epi32(*sum, unsigned, _mm512_add_epi8(second, lowered[vector]));
                }
            }
            plain(&mut sums, word + 2);
        }
        for word in words / 3 * 3..words {
            plain(&mut sums, word);
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
unsafe fn paired_tile<const ROWS: usize>(tile: Tile, terms: &[i32], rescale: &Rescale) {
    // SAFETY: the caller gives a tile within bounds.
    unsafe {
        let sums = sums::<ROWS>(tile.left, tile.row_stride, tile.panel.cast(), tile.words, terms);
        store_rescaled(&sums, tile, rescale);
    }
}
