//! The arithmetic of tagging: layers with int8 weights, on the instructions that the processor has.
//!
//! A network is written once, against [`Backend`]. [`Int8`] runs it here; training has a backend of
//! its own, with gradients.

/// Compiles a function once for each vector instruction set, and picks one at run time.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2+fma",
            "x86_64+avx2+fma",
        ))]
        $function
    };
}
pub(crate) use vectorised;

/// Within [`vectorised!`]: whether one instruction multiplies and adds. Elsewhere that is a slow library call.
macro_rules! has_fma {
    () => {
        multiversion::target::target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"))
    };
}

pub mod attention;
mod backend;
mod gru;
mod int8;
mod lanes;
mod lstm;
pub mod math;
#[allow(unsafe_code)]
mod product;
mod quantised;
mod recurrence;
mod remembered;
pub mod rounding;
mod rows;
#[cfg(test)]
pub mod tests;

pub use backend::{Backend, Cell, Heads, LayerShape, State};
pub use gru::Gru;
pub use int8::{Embedded, Int8};
pub use lanes::{Lanes, Segment};
pub use lstm::Lstm;
pub use quantised::Quantised;
pub use remembered::Remembered;
pub use rounding::{NARROW, round_columns};
pub use rows::Rows;
