//! The vectors of x86: AVX-512 and AVX-VNNI, which multiply bytes into 32-bit sums at once, and AVX2.

use std::arch::x86_64::*;

use super::paired::{Adds, Paired};
use super::tiles::{Kernel, Method, Plain, Tile, Vector};
use crate::kernel::rounding::NARROW;

pub fn kernels() -> Vec<Kernel> {
    let mut kernels = Vec::new();
    // SAFETY: each kernel's features are detected first.
    unsafe {
        if is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw") {
            // Intel's cores add such wide vectors on the same two ports on which they multiply.
            if __cpuid(0).ebx.to_le_bytes() == *b"Auth" {
                kernels.push(kernel!(Paired<Avx512>, 8 x 2, "avx512bw,avx512vnni"));
            }
            kernels.push(kernel!(Plain<Avx512>, 6 x 4, "avx512bw,avx512vnni"));
        }
        if is_x86_feature_detected!("avxvnni") {
            kernels.push(kernel!(Paired<Avx<true>>, 4 x 2, "avx2,avxvnni"));
            kernels.push(kernel!(Plain<Avx<true>>, 6 x 2, "avx2,avxvnni"));
        }
        if is_x86_feature_detected!("avx2") {
            kernels.push(kernel!(Short, 4 x 2, "avx2"));
            kernels.push(kernel!(Plain<Avx<false>>, 4 x 2, "avx2"));
        }
    }
    kernels
}

/// Functions that add the products of `unsigned` and `signed` bytes to `sums`. They are assembly
/// because the compiler reorders the intrinsics until a tile no longer fits the registers.
macro_rules! in_order {
    ($($features:literal fn $name:ident($vector:ty, $register:ident $(, $spare:ident)?) => $code:literal;)*) => {$(
        #[inline]
        #[target_feature(enable = $features)]
        fn $name(mut sums: $vector, unsigned: $vector, signed: $vector) -> $vector {
            // SAFETY: the instructions touch these registers alone.
            unsafe {
                std::arch::asm!(
                    $code,
                    sums = inout($register) sums,
                    unsigned = in($register) unsigned,
                    signed = in($register) signed,
                    $($spare = out($register) _,)?
                    options(nostack, preserves_flags),
                );
            }
            sums
        }
    )*};
}

in_order! {
    "avx512vnni" fn dot_512(__m512i, zmm_reg) => "vpdpbusd {sums}, {unsigned}, {signed}";
    "avxvnni" fn dot_256(__m256i, ymm_reg) => "{{vex}} vpdpbusd {sums}, {unsigned}, {signed}";
    "avx2" fn dot_short(__m256i, ymm_reg, pairs) => "vpmaddubsw {pairs}, {unsigned}, {signed}; vpaddw {sums}, {sums}, {pairs}";
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

impl Vector for Avx512 {
    const SIGNED: bool = false;
    const LIMIT: i8 = i8::MAX;

    lanewise! {
        fn splat(word: u32) => _mm512_set1_epi32(word as i32);
        fn dot(self, inputs: Self, weights: Self) => dot_512(self.0, inputs.0, weights.0);
        fn to_floats(self) => _mm512_cvtepi32_ps(self.0);
        fn times(self, floats: Self) => _mm512_mul_ps(_mm512_castsi512_ps(self.0), _mm512_castsi512_ps(floats.0));
        fn plus(self, floats: Self) => _mm512_add_ps(_mm512_castsi512_ps(self.0), _mm512_castsi512_ps(floats.0));
    }
}

impl Adds for Avx512 {
    lanewise! {
        fn add_bytes(self, other: Self) => _mm512_add_epi8(self.0, other.0);
        fn add_sums(self, other: Self) => _mm512_add_epi32(self.0, other.0);
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx<const VNNI: bool>(__m256i);

impl<const VNNI: bool> Vector for Avx<VNNI> {
    const SIGNED: bool = false;
    // Without VNNI, pairs of products are added in 16 bits, which larger inputs could overflow.
    const LIMIT: i8 = if VNNI { i8::MAX } else { NARROW };

    lanewise! {
        fn splat(word: u32) => _mm256_set1_epi32(word as i32);
        fn dot(self, inputs: Self, weights: Self) => if VNNI {
            dot_256(self.0, inputs.0, weights.0)
        } else {
            let pairs = _mm256_maddubs_epi16(inputs.0, weights.0);
            _mm256_add_epi32(self.0, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        };
        fn to_floats(self) => _mm256_cvtepi32_ps(self.0);
        fn times(self, floats: Self) => _mm256_mul_ps(_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(floats.0));
        fn plus(self, floats: Self) => _mm256_add_ps(_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(floats.0));
    }
}

impl Adds for Avx<true> {
    lanewise! {
        fn add_bytes(self, other: Self) => _mm256_add_epi8(self.0, other.0);
        fn add_sums(self, other: Self) => _mm256_add_epi32(self.0, other.0);
    }
}

/// The words whose products [`Short`] adds up in 16 bits: each half of a lane then holds eight
/// products of narrow operands, which cannot overflow it.
const RUN: usize = 4;
/// What makes narrow weights unsigned.
const RAISED: i8 = NARROW + 1;

/// For AVX2, where widening the sums costs as much as multiplying: it widens once a [`RUN`].
///
/// The instruction wants one operand unsigned, so the weights are raised. A run starts from minus
/// what that adds, so its sums may wrap round on the way and still end right.
struct Short;

// SAFETY: it reads whole runs with their starts, as they are arranged.
unsafe impl Method for Short {
    type Vector = Avx<false>;
    const SIGNED: bool = true;
    const NARROW_ONLY: bool = true;
    const WORD_GROUP: usize = RUN;

    #[inline(always)]
    fn shift(_: usize, _: usize) -> i8 {
        RAISED
    }

    /// After the row comes the start of each run.
    #[inline(always)]
    fn arrange_inputs(row: &[u32], arranged: &mut Vec<u32>) {
        let (first, words) = (arranged.len(), row.len().next_multiple_of(RUN));
        arranged.extend_from_slice(row);
        arranged.resize(first + words + words / RUN, 0);
        let (row, starts) = arranged[first..].split_at_mut(words);
        for (run, start) in row.as_chunks::<RUN>().0.iter().zip(starts) {
            // SAFETY: x86-64 has SSE2, and a run is one of its vectors.
            *start = unsafe {
                let inputs = _mm_loadu_si128(run.as_ptr().cast());
                let pairs = _mm_add_epi16(
                    _mm_srai_epi16::<8>(inputs),
                    _mm_srai_epi16::<8>(_mm_slli_epi16::<8>(inputs)),
                );
                let halves = _mm_add_epi16(pairs, _mm_srli_si128::<8>(pairs));
                let sums = _mm_add_epi16(halves, _mm_srli_si128::<4>(halves));
                _mm_cvtsi128_si32(_mm_mullo_epi16(sums, _mm_set1_epi16(-i16::from(RAISED)))) as u32
            };
        }
    }

    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<Self::Vector, VECTORS>,
        sums: &mut [[Self::Vector; VECTORS]; ROWS],
    ) {
        // SAFETY: by the caller.
        unsafe {
            for run in 0..tile.words / RUN {
                let mut short = [[_mm256_setzero_si256(); VECTORS]; ROWS];
                for (row, short) in short.iter_mut().enumerate() {
                    *short = [tile.input(row, tile.words + run).0; VECTORS];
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
