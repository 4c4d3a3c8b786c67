//! Products of byte matrices: one tile loop, and a kernel of it for each instruction set.
//!
//! Sums are exact integers, so on narrow weights every kernel gives the same floats.

/// A [`Kernel`] that runs a [`Method`](method::Method) in tiles of `rows` × `vectors`, compiled with
/// `features`. It is unsafe to make one where the processor lacks those.
macro_rules! kernel {
    ($method:ty, $rows:literal x $vectors:literal $(, $features:literal)?) => {{
        use $crate::kernel::product::{inputs, method, panels, tiles};
        $(#[target_feature(enable = $features)])?
        unsafe fn pack(map: panels::Map) -> Option<panels::Panels> {
            // SAFETY: the caller has the features.
            unsafe { panels::pack::<$method, $vectors>(map) }
        }
        $(#[target_feature(enable = $features)])?
        unsafe fn round(values: &[f32], rounded: &mut inputs::Inputs) {
            // SAFETY: the caller has the features.
            unsafe { inputs::round::<$method>(values, rounded) }
        }
        $(#[target_feature(enable = $features)])?
        unsafe fn run<const ROWS: usize>(band: &tiles::Band, pass: &tiles::Pass, ahead: usize) {
            if ROWS <= $rows {
                // SAFETY: the caller has the features, and gives what `pack` and `round` made.
                unsafe { tiles::run::<$method, ROWS, $vectors>(band, pass, ahead) }
            }
        }
        let runs = [run::<1>, run::<2>, run::<3>, run::<4>, run::<5>, run::<6>, run::<7>, run::<8>];
        let columns = $vectors * <<$method as method::Method>::Vector as method::Vector>::LANES;
        let words_per_fetch = <$method as method::Method>::WORDS_PER_FETCH;
        Kernel::new(pack, round, tiles::Tiling { runs, rows: $rows, columns, words_per_fetch })
    }};
}

/// Methods of a [`Vector`](method::Vector), each an expression whose bits are the result.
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

mod inputs;
mod kernel;
mod method;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod paired;
mod panels;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod short;
mod tiles;
mod wanted;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use inputs::{Form, Inputs};
pub use kernel::{Kernel, Packed};
pub use panels::Map;
pub use wanted::Wanted;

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
