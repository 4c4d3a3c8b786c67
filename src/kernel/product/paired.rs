//! Products that make one multiplication do for two, by Winograd's identity:
//!
//! `x₀w₀ + x₁w₁ = (x₀ + w₁)(x₁ + w₀) − x₀x₁ − w₀w₁`
//!
//! The last two terms belong to a row and to a column alone, so they cost next to nothing. Where a
//! core can add on more pipes than it can multiply on, pairing two words in every three keeps them
//! all busy. The result is exact if the sums fit a byte, so both operands must be narrow.

use super::method::{Method, Tile, Vector};
use crate::kernel::rounding::NARROW;

/// The byte for an input of 0.
const ZERO: u8 = NARROW as u8 + 1;

/// Five threes of words with the first of each masked in, then nothing.
static FIRSTS: [u32; 31] = {
    let (mut mask, mut word) = ([0; 31], 0);
    while word < 15 {
        mask[word] = u32::MAX;
        word += 3;
    }
    mask
};

/// # Safety
/// As for [`Vector`].
pub trait Adds: Vector {
    /// Whether there are registers for a tile's sums and three words of its weights.
    const ROOMY: bool;

    unsafe fn add_bytes(self, other: Self) -> Self;
    unsafe fn add_sums(self, other: Self) -> Self;
    unsafe fn and(self, mask: Self) -> Self;
}

/// Pairs the first word in each three with the second. The weights of the first are lowered by
/// [`ZERO`] and those of the second raised, so that with the inputs added they come out as a signed
/// and an unsigned byte.
pub struct Paired<V>(V);

// SAFETY: it reads a row's words, and the one that it appends.
unsafe impl<V: Adds> Method for Paired<V> {
    type Vector = V;
    const NARROW_ONLY: bool = true;
    const WORDS_PER_FETCH: usize = 3;

    #[inline(always)]
    fn shift(word: usize, words: usize) -> i8 {
        if word < words / 3 * 3 { [-(ZERO as i8), ZERO as i8, 0][word % 3] } else { 0 }
    }

    #[inline(always)]
    fn row_len(words: usize) -> usize {
        words + 1
    }

    /// After the row comes minus the part of its sums that no weight has a share in.
    #[inline(always)]
    unsafe fn arrange_inputs(row: &mut [u32], words: usize) {
        let (paired, step) = (words / 3 * 3, V::LANES / 3 * 3);
        // SAFETY: the caller has the instructions. Each vector is read from a slice of its length.
        let sum = unsafe {
            let [raise, lower] = [ZERO, ZERO.wrapping_neg()].map(|byte| u32::from_ne_bytes([byte; 4]));
            let mut sums = V::splat(0);
            for word in (0..paired).step_by(step) {
                let mask = V::load(&FIRSTS[15 - step.min(paired - word)..]);
                let first = V::load(&row[word..]).add_bytes(V::splat(raise)).and(mask);
                sums = sums.dot(first, V::load(&row[word + 1..]).add_bytes(V::splat(lower)));
            }
            std::slice::from_raw_parts((&raw const sums).cast::<i32>(), V::LANES).iter().sum::<i32>()
        };
        row[words] = sum.wrapping_neg() as u32;
    }

    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<V, ROWS, VECTORS>,
        sums: &mut [[V; VECTORS]; ROWS],
    ) {
        let threes = tile.words / 3;
        // SAFETY: by the caller.
        unsafe {
            // With few rows each sum would wait for its last product, so the third words have their own.
            let mut thirds = [[V::splat(0); VECTORS]; ROWS];
            let is_split = ROWS * VECTORS <= 4;
            for (row, sums) in sums.iter_mut().enumerate() {
                for sum in sums {
                    *sum = sum.add_sums(tile.input(row, tile.words));
                }
            }
            for word in (0..threes).map(|three| 3 * three) {
                tile.fetch_ahead(word / 3);
                let (lowered, raised, plain) =
                    (tile.weights(word), tile.weights(word + 1), tile.weights(word + 2));
                for (row, sums) in sums.iter_mut().enumerate() {
                    let (first, second, third) =
                        (tile.input(row, word), tile.input(row, word + 1), tile.input(row, word + 2));
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.dot(first.add_bytes(raised[vector]), second.add_bytes(lowered[vector]));
                        if V::ROOMY && !is_split {
                            *sum = sum.dot(third, plain[vector]);
                        }
                    }
                }
                if is_split {
                    tile.add_word(&mut thirds, word + 2);
                } else if !V::ROOMY {
                    tile.add_word(sums, word + 2);
                }
            }
            for word in 3 * threes..tile.words {
                tile.add_word(sums, word);
            }
            if is_split {
                for (sum, &third) in sums.as_flattened_mut().iter_mut().zip(thirds.as_flattened()) {
                    *sum = sum.add_sums(third);
                }
            }
        }
    }
}
