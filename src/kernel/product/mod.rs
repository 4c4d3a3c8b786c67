//! Products of byte matrices: one tile loop, and a kernel of it for each instruction set.
//!
//! Sums are exact integers, so on narrow weights every kernel gives the same floats.

/// A [`Kernel`] that runs a [`Method`](tiles::Method) in tiles of `rows` × `vectors`, compiled with
/// `features`. It is unsafe to make one where the processor lacks those.
macro_rules! kernel {
    ($method:ty, $rows:literal x $vectors:literal $(, $features:literal)?) => {{
        use $crate::kernel::product::tiles;
        $(#[target_feature(enable = $features)])?
        unsafe fn pack(map: tiles::Map) -> Option<tiles::Panels> {
            // SAFETY: the caller has the features.
            unsafe { tiles::pack::<$method, $vectors>(map) }
        }
        $(#[target_feature(enable = $features)])?
        unsafe fn multiply(product: tiles::Product) {
            // SAFETY: the caller has the features, and gives panels that `pack` made.
            unsafe { tiles::multiply::<$method, $rows, $vectors>(product) }
        }
        tiles::Kernel::new(pack, multiply)
    }};
}

/// Methods of a [`Vector`](tiles::Vector), each an expression whose bits are the result.
macro_rules! lanewise {
    ($(fn $name:ident $parameters:tt => $bits:expr;)*) => {$(
        #[inline(always)]
        #[allow(clippy::missing_transmute_annotations)]
        unsafe fn $name $parameters -> Self {
            // SAFETY: the caller has the instructions, and any bits make a vector.
            unsafe { std::mem::transmute($bits) }
        }
    )*};
}

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod paired;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod portable;
mod tiles;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use tiles::{Kernel, Map, Packed};

/// Starts fetching `values` into the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch(values: &[f32]) {
    #[cfg(target_arch = "x86_64")]
    for line in values.chunks(16) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: x86-64 has the instruction, and it changes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast()) };
    }
}

/// The kernels that this processor can run, the fastest first. The last takes any weights.
pub fn kernels() -> &'static [Kernel] {
    static KERNELS: std::sync::LazyLock<Vec<Kernel>> = std::sync::LazyLock::new(|| {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            x86::kernels(),
            #[cfg(target_arch = "aarch64")]
            neon::kernels(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            wasm::kernels(),
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            portable::kernels(),
        ];
        kernels.concat()
    });
    &KERNELS
}
