//! Int8 products in 256-bit vectors, for the many laptops without AVX-512.

use std::arch::x86_64::*;

use super::tiles::{Panels, Tile, Words, for_each_tile};

/// Eight vectors of sums, with their operands, fill the 16 registers.
const TILE_ROWS: usize = 4;
const LANES: usize = 8;

#[derive(Clone, Copy)]
enum Method {
    Vnni,
    /// Products of seven bits by seven are small enough to add two words' worth in 16 bits.
    Narrow,
    Wide,
}

/// Proof that the processor has the instructions of a method.
#[derive(Clone, Copy)]
pub struct Avx2(Method);

impl Avx2 {
    /// Takes 7-bit inputs.
    pub fn detect(is_narrow: bool) -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(if is_narrow {
            Method::Narrow
        } else {
            Method::Wide
        }))
    }

    pub fn with_vnni() -> Option<Self> {
        is_x86_feature_detected!("avxvnni").then_some(Self(Method::Vnni))
    }

    /// Multiplies unsigned bytes by signed ones, and leaves the bits of the integer sums in `out`.
    pub fn sums(self, left: Words, right: &Panels, out: &mut [f32]) {
        for_each_tile(left, right, out, TILE_ROWS, right.words, |tile, rows| {
            // SAFETY: `self` proves the features, and `for_each_tile` the bounds.
            unsafe {
                match rows {
                    1 => self.tile::<1, 8>(tile),
                    2 => self.tile::<2, 4>(tile),
                    3 => self.tile::<3, 2>(tile),
                    _ => self.tile::<TILE_ROWS, 2>(tile),
                }
            }
        });
    }

    unsafe fn tile<const ROWS: usize, const VECTORS: usize>(self, tile: Tile) {
        // SAFETY: the caller gives a tile within bounds.
        unsafe {
            match self.0 {
                Method::Vnni => vnni_tile::<ROWS, VECTORS>(tile),
                Method::Narrow => plain_tile::<ROWS, VECTORS, 2>(tile),
                Method::Wide => plain_tile::<ROWS, VECTORS, 1>(tile),
            }
        }
    }
}

#[target_feature(enable = "avx2,avxvnni")]
unsafe fn vnni_tile<const ROWS: usize, const VECTORS: usize>(tile: Tile) {
    // SAFETY: the caller gives a tile within bounds.
    unsafe {
        strips::<ROWS, VECTORS, 1>(tile, |sum, [left], [right]| _mm256_dpbusd_avx_epi32(sum, left, right))
    }
}

#[target_feature(enable = "avx2")]
unsafe fn plain_tile<const ROWS: usize, const VECTORS: usize, const WORDS: usize>(tile: Tile) {
    let multiply_add = |sum, left: [__m256i; WORDS], right: [__m256i; WORDS]| {
        let mut pairs = _mm256_maddubs_epi16(left[0], right[0]);
        for word in 1..WORDS {
            pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(left[word], right[word]));
        }
        _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
    };
    // SAFETY: the caller gives a tile within bounds.
    unsafe { strips::<ROWS, VECTORS, WORDS>(tile, multiply_add) }
}

/// Works through a tile `VECTORS` vectors of columns and `WORDS` words at a time.
#[inline(always)]
unsafe fn strips<const ROWS: usize, const VECTORS: usize, const WORDS: usize>(
    tile: Tile,
    multiply_add: impl Fn(__m256i, [__m256i; WORDS], [__m256i; WORDS]) -> __m256i,
) {
    let columns = tile.columns.count_ones() as usize;
    // SAFETY: the caller has AVX2 and gives a tile within bounds; only its columns are written.
    unsafe {
        let zero = _mm256_setzero_si256();
        for first in (0..columns).step_by(VECTORS * LANES) {
            let mut sums = [[zero; VECTORS]; ROWS];
            macro_rules! add_words {
                ($first_word:expr, $count:expr) => {
                    for (row, sums) in sums.iter_mut().enumerate() {
                        for (vector, sum) in sums.iter_mut().enumerate() {
                            let (mut left, mut right) = ([zero; WORDS], [zero; WORDS]);
                            for at in 0..$count {
                                let word = $first_word + at;
                                left[at] = _mm256_set1_epi32(
                                    *tile.left.add(row * tile.row_stride + word * tile.word_stride) as i32,
                                );
                                right[at] =
                                    *tile.panel.add(word).cast::<__m256i>().add(first / LANES + vector);
                            }
                            *sum = multiply_add(*sum, left, right);
                        }
                    }
                };
            }
            for group in 0..tile.words / WORDS {
                add_words!(group * WORDS, WORDS);
            }
            for word in tile.words / WORDS * WORDS..tile.words {
                add_words!(word, 1);
            }
            for (row, sums) in sums.into_iter().enumerate() {
                let out = tile.out.add(row * tile.out_stride + first);
                if first + VECTORS * LANES <= columns {
                    out.cast::<[__m256i; VECTORS]>().write_unaligned(sums);
                } else {
                    store_part(sums, out, columns - first);
                }
            }
        }
    }
}

#[cold]
#[inline(never)]
unsafe fn store_part<const VECTORS: usize>(sums: [__m256i; VECTORS], out: *mut f32, len: usize) {
    // SAFETY: the caller has room for `len` sums, fewer than there are.
    unsafe { sums.as_ptr().cast::<f32>().copy_to_nonoverlapping(out, len) }
}
