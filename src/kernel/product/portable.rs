//! A vector in plain Rust, for processors that have none of the other kernels' instructions.

use super::Kernel;
use super::method::{Plain, Vector};

pub fn kernels() -> Vec<Kernel> {
    // SAFETY: it needs no features.
    vec![unsafe { kernel!(Plain<Portable>, 4 x 2) }]
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Portable([i32; 4]);

impl Portable {
    #[inline(always)]
    fn zip_floats(self, other: Self, join: impl Fn(f32, f32) -> f32) -> [f32; 4] {
        let [a, b]: [[f32; 4]; 2] = bytemuck::cast([self.0, other.0]);
        [join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2]), join(a[3], b[3])]
    }

    #[inline(always)]
    fn add_products(mut self, inputs: Self, weights: Self) -> [i32; 4] {
        let [inputs, weights]: [[[i16; 2]; 4]; 2] = bytemuck::cast([inputs.0, weights.0]);
        for (sum, ([a, b], [v, w])) in self.0.iter_mut().zip(inputs.into_iter().zip(weights)) {
            *sum += i32::from(a) * i32::from(v) + i32::from(b) * i32::from(w);
        }
        self.0
    }
}

impl Vector for Portable {
    const PER_WORD: usize = 2;
    const SIGNED: bool = true;
    const LIMIT: i8 = i8::MAX;

    lanewise! {
        fn splat(word: u32) => [word; 4];
        fn dot(self, inputs: Self, weights: Self) => self.add_products(inputs, weights);
        fn to_floats(self) => self.0.map(|sum| sum as f32);
        fn times(self, floats: Self) => self.zip_floats(floats, |a, b| a * b);
        fn plus(self, floats: Self) => self.zip_floats(floats, |a, b| a + b);
    }
}
