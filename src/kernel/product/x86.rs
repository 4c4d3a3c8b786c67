//! The vectors of x86: AVX-512 and AVX-VNNI, which multiply bytes into 32-bit sums at once, and AVX2.

use std::arch::x86_64::*;

use super::Kernel;
use super::method::{Plain, Vector};
use super::paired::{Adds, Paired};
use super::short::Short;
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
            kernels.push(kernel!(Short, 6 x 2, "avx2"));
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
        pub(super) fn $name(mut sums: $vector, unsigned: $vector, signed: $vector) -> $vector {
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
    const ROOMY: bool = true;

    lanewise! {
        fn and(self, mask: Self) => _mm512_and_si512(self.0, mask.0);
        fn add_bytes(self, other: Self) => _mm512_add_epi8(self.0, other.0);
        fn add_sums(self, other: Self) => _mm512_add_epi32(self.0, other.0);
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx<const VNNI: bool>(pub __m256i);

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

impl<const VNNI: bool> Adds for Avx<VNNI> {
    const ROOMY: bool = false;

    lanewise! {
        fn and(self, mask: Self) => _mm256_and_si256(self.0, mask.0);
        fn add_bytes(self, other: Self) => _mm256_add_epi8(self.0, other.0);
        fn add_sums(self, other: Self) => _mm256_add_epi32(self.0, other.0);
    }
}
