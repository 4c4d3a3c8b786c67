//! Products that make one multiplication do for two, by Winograd's identity:
//!
//! `x₀w₀ + x₁w₁ = (x₀ + w₁)(x₁ + w₀) − x₀x₁ − w₀w₁`
//!
//! The last two terms belong to a row and to a column alone, so they cost next to nothing. Where a
//! core can add on more pipes than it can multiply on, pairing two words in every three keeps them
//! all busy. The result is exact if the sums fit a byte, so both operands must be narrow.

use super::tiles::{Method, Tile, Vector};
use crate::kernel::rounding::NARROW;

/// The byte for an input of 0.
const ZERO: u8 = NARROW as u8 + 1;

/// A mask of the bytes of the first word in each three.
static IS_FIRST: [u8; 768] = {
    let (mut mask, mut byte) = ([0; 768], 0);
    while byte < mask.len() {
        mask[byte] = if byte % 12 < 4 { u8::MAX } else { 0 };
        byte += 1;
    }
    mask
};

/// # Safety
/// As for [`Vector`].
pub trait Adds: Vector {
    unsafe fn add_bytes(self, other: Self) -> Self;
    unsafe fn add_sums(self, other: Self) -> Self;
}

/// Pairs the first word in each three with the second. The weights of the first are lowered by
/// [`ZERO`] and those of the second raised, so that with the inputs added they come out as a signed
/// and an unsigned byte.
pub struct Paired<V>(V);

// SAFETY: it reads a row's words, and the one that it appends.
unsafe impl<V: Adds> Method for Paired<V> {
    type Vector = V;
    const NARROW_ONLY: bool = true;

    #[inline(always)]
    fn shift(word: usize, words: usize) -> i8 {
        if word < words / 3 * 3 { [-(ZERO as i8), ZERO as i8, 0][word % 3] } else { 0 }
    }

    /// After the row comes minus the part of its sums that no weight has a share in.
    #[inline(always)]
    fn arrange_inputs(row: &[u32], arranged: &mut Vec<u32>) {
        let mut sum = 0;
        for bytes in bytemuck::cast_slice::<_, u8>(&row[..row.len() / 3 * 3]).chunks(IS_FIRST.len()) {
            for ((first, second), mask) in bytes.iter().zip(&bytes[4..]).zip(&IS_FIRST) {
                sum -=
                    i32::from(first.wrapping_add(ZERO) & mask) * i32::from(second.wrapping_sub(ZERO) as i8);
            }
        }
        arranged.extend_from_slice(row);
        arranged.push(sum as u32);
    }

    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<V, VECTORS>,
        sums: &mut [[V; VECTORS]; ROWS],
    ) {
        let threes = tile.words / 3;
        // SAFETY: by the caller.
        unsafe {
            for (row, sums) in sums.iter_mut().enumerate() {
                for sum in sums {
                    *sum = sum.add_sums(tile.input(row, tile.words));
                }
            }
            for word in (0..threes).map(|three| 3 * three) {
                let (lowered, raised) = (tile.weights(word), tile.weights(word + 1));
                for (row, sums) in sums.iter_mut().enumerate() {
                    let (first, second) = (tile.input(row, word), tile.input(row, word + 1));
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.dot(first.add_bytes(raised[vector]), second.add_bytes(lowered[vector]));
                    }
                }
                tile.add_word(sums, word + 2);
            }
            for word in 3 * threes..tile.words {
                tile.add_word(sums, word);
            }
        }
    }
}
