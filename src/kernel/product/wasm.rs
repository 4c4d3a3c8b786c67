//! The vector of WebAssembly. A module cannot ask what its engine has, so the kernel is chosen when
//! it is compiled, and whoever loads it chooses between the builds.

use std::arch::wasm32::*;

use super::Kernel;
use super::method::{Plain, Vector};
use crate::kernel::rounding::NARROW;

const RELAXED: bool = cfg!(feature = "relaxed-simd");

pub fn kernels() -> Vec<Kernel> {
    // SAFETY: an engine refuses a module whose instructions it lacks.
    unsafe {
        vec![
            #[cfg(feature = "relaxed-simd")]
            kernel!(Plain<Simd128>, 4 x 2, "relaxed-simd"),
            #[cfg(not(feature = "relaxed-simd"))]
            kernel!(Plain<Simd128>, 4 x 2),
        ]
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Simd128(v128);

impl Vector for Simd128 {
    const PER_WORD: usize = if RELAXED { 4 } else { 2 };
    // Engines agree on the relaxed product only if its inputs are from 0 to 127.
    const SIGNED: bool = !RELAXED;
    const LIMIT: i8 = if RELAXED { NARROW } else { i8::MAX };

    lanewise! {
        fn splat(word: u32) => u32x4_splat(word);
        fn to_floats(self) => f32x4_convert_i32x4(self.0);
        fn times(self, floats: Self) => f32x4_mul(self.0, floats.0);
        fn plus(self, floats: Self) => f32x4_add(self.0, floats.0);
    }

    #[cfg(feature = "relaxed-simd")]
    lanewise! {
        fn dot(self, inputs: Self, weights: Self) => i32x4_relaxed_dot_i8x16_i7x16_add(weights.0, inputs.0, self.0);
    }

    #[cfg(not(feature = "relaxed-simd"))]
    lanewise! {
        fn dot(self, inputs: Self, weights: Self) => i32x4_add(self.0, i32x4_dot_i16x8(inputs.0, weights.0));
    }
}
