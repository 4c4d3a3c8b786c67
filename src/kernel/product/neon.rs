//! The vector of ARM, with the dot product that Apple's cores and nearly all others since 2018 have.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::Kernel;
use super::method::{Plain, Vector};

pub fn kernels() -> Vec<Kernel> {
    // SAFETY: the feature is detected first.
    let kernel = || unsafe { kernel!(Plain<Neon>, 6 x 4, "dotprod") };
    is_aarch64_feature_detected!("dotprod").then(kernel).into_iter().collect()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Neon(int32x4_t);

/// `vdotq_s32`, which stable Rust does not have yet.
#[inline]
#[target_feature(enable = "dotprod")]
fn add_products(mut sums: int32x4_t, inputs: int32x4_t, weights: int32x4_t) -> int32x4_t {
    // SAFETY: the instruction touches these three registers alone.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) inputs, in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Vector for Neon {
    const SIGNED: bool = true;
    const LIMIT: i8 = i8::MAX;

    lanewise! {
        fn splat(word: u32) => vdupq_n_u32(word);
        fn dot(self, inputs: Self, weights: Self) => add_products(self.0, inputs.0, weights.0);
        fn to_floats(self) => vcvtq_f32_s32(self.0);
        fn times(self, floats: Self) => vmulq_f32(vreinterpretq_f32_s32(self.0), vreinterpretq_f32_s32(floats.0));
        fn plus(self, floats: Self) => vaddq_f32(vreinterpretq_f32_s32(self.0), vreinterpretq_f32_s32(floats.0));
    }
}
