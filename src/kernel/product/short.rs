//! Products for AVX2, where widening sums to 32 bits costs as much as multiplying.
//!
//! The products of a whole run of words are added in 16 bits, two sums to a lane. By the
//! Cauchy–Schwarz inequality such a sum fits if its inputs and its weights, as vectors, are short enough.
//! They nearly always are. A tile that has a longer one widens after every word.
//!
//! The instruction wants one operand unsigned, so the weights are raised. A run starts from minus
//! what that adds, so its sums may wrap round on the way and still end right.

use std::arch::x86_64::*;

use super::method::{Method, Tile, Vector};
use super::paired::Adds;
use super::x86::{Avx, dot_short};
use crate::kernel::rounding::NARROW;

/// The words of a run.
const RUN: usize = 16;
/// The lines fetched ahead in a run.
const FETCHES: usize = 4;
/// What makes narrow weights unsigned.
const RAISED: i8 = NARROW + 1;

/// After a row's words come the greatest squared length in it, what the raising adds to the whole
/// row, and the start of each run.
const LENGTH: usize = 0;
const WHOLE_START: usize = 1;
const RUN_STARTS: usize = 2;

pub struct Short;

// SAFETY: it reads whole runs and what follows them, as they are arranged.
unsafe impl Method for Short {
    type Vector = Avx<false>;
    const SIGNED: bool = true;
    const NARROW_ONLY: bool = true;
    const WORD_GROUP: usize = RUN;
    const WORDS_PER_FETCH: usize = RUN / FETCHES;

    #[inline(always)]
    fn shift(_: usize, _: usize) -> i8 {
        RAISED
    }

    /// The greatest squared length that inputs may have.
    #[inline(always)]
    fn survey(weights: &[i8], outputs: usize) -> u32 {
        let (mut longest, mut lengths) = (1, vec![0u32; outputs]);
        for (run, half) in weights.chunks(4 * RUN * outputs).flat_map(|run| [(run, 0), (run, 1)]) {
            lengths.fill(0);
            for (_, weights) in run.chunks(outputs).enumerate().filter(|(input, _)| input / 2 % 2 == half) {
                for (length, &weight) in lengths.iter_mut().zip(weights) {
                    *length += (i16::from(weight) * i16::from(weight)) as u32;
                }
            }
            longest = lengths.iter().copied().fold(longest, u32::max);
        }
        (i16::MAX as u32).pow(2) / longest
    }

    #[inline(always)]
    fn row_len(words: usize) -> usize {
        words + RUN_STARTS + words / RUN
    }

    #[inline(always)]
    unsafe fn arrange_inputs(row: &mut [u32], words: usize) {
        let (row, notes) = row.split_at_mut(words);
        notes[..RUN_STARTS].fill(0);
        for (index, run) in row.as_chunks::<RUN>().0.iter().enumerate() {
            // SAFETY: the caller has AVX2, and a run is two of its vectors.
            let [sums, lengths]: [[i32; 2]; 2] = unsafe {
                let [low, high]: [__m256i; 2] = std::mem::transmute(*run);
                let (one, sizes) = (_mm256_set1_epi8(1), [_mm256_abs_epi8(low), _mm256_abs_epi8(high)]);
                [total_by_half([one; 2], [low, high]), total_by_half(sizes, sizes)]
            };
            let [low, high] = sums.map(|sum| (-i32::from(RAISED) * sum) as u32);
            notes[LENGTH] = notes[LENGTH].max(lengths[0].max(lengths[1]) as u32);
            notes[WHOLE_START] = notes[WHOLE_START].wrapping_add(low).wrapping_add(high);
            notes[RUN_STARTS + index] = low & 0xffff | high << 16;
        }
    }

    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<Self::Vector, ROWS, VECTORS>,
        sums: &mut [[Self::Vector; VECTORS]; ROWS],
    ) {
        // SAFETY: by the caller.
        unsafe {
            if tile.inputs.iter().any(|row| *row.add(tile.words + LENGTH) > tile.survey) {
                return add_widely(tile, sums);
            }
            for run in 0..tile.words / RUN {
                (0..FETCHES).for_each(|line| tile.fetch_ahead(run * FETCHES + line));
                let mut short = [[_mm256_setzero_si256(); VECTORS]; ROWS];
                for (row, short) in short.iter_mut().enumerate() {
                    *short = [tile.input(row, tile.words + RUN_STARTS + run).0; VECTORS];
                }
                for word in run * RUN..(run + 1) * RUN {
                    let weights = tile.weights(word);
                    for (row, short) in short.iter_mut().enumerate() {
                        let input = tile.input(row, word).0;
                        for (short, weights) in short.iter_mut().zip(&weights) {
                            *short = dot_short(*short, weights.0, input);
                        }
                    }
                }
                for (sum, &short) in sums.as_flattened_mut().iter_mut().zip(short.as_flattened()) {
                    sum.0 = _mm256_add_epi32(sum.0, _mm256_madd_epi16(short, _mm256_set1_epi16(1)));
                }
            }
        }
    }
}

/// The sum of the products in the low halves of a run's words, and that of those in the high halves.
#[inline(always)]
unsafe fn total_by_half(unsigned: [__m256i; 2], signed: [__m256i; 2]) -> [i32; 2] {
    // SAFETY: the caller has AVX2.
    unsafe {
        // Eight products of narrow operands still fit 16 bits.
        let both = dot_short(_mm256_maddubs_epi16(unsigned[0], signed[0]), unsigned[1], signed[1]);
        let four = _mm_add_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
        let two = _mm_add_epi32(_mm_cvtepi16_epi32(four), _mm_cvtepi16_epi32(_mm_srli_si128::<8>(four)));
        let one = _mm_add_epi32(two, _mm_srli_si128::<8>(two));
        [_mm_cvtsi128_si32(one), _mm_extract_epi32::<1>(one)]
    }
}

#[inline(always)]
unsafe fn add_widely<const ROWS: usize, const VECTORS: usize>(
    tile: Tile<Avx<false>, ROWS, VECTORS>,
    sums: &mut [[Avx<false>; VECTORS]; ROWS],
) {
    for (row, sums) in sums.iter_mut().enumerate() {
        for (vector, sum) in sums.iter_mut().enumerate() {
            // SAFETY: the caller has AVX2, and gives a whole tile.
            unsafe {
                *sum = sum.add_sums(tile.input(row, tile.words + WHOLE_START));
                for word in 0..tile.words {
                    *sum = sum.dot(tile.weights(word)[vector], tile.input(row, word));
                }
            }
        }
    }
}
