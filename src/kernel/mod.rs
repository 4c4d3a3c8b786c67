//! The arithmetic of tagging: layers with int8 weights, on the instructions that the processor has.
//!
//! A network is written once, against [`Backend`]. [`Int8`] runs it here; training has a backend of
//! its own, with gradients.

/// Compiles a function once for each vector instruction set, and picks one at run time.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2",
            "x86_64+avx2",
        ))]
        $function
    };
}
pub(crate) use vectorised;

pub mod attention;
mod backend;
mod gru;
mod int8;
mod lanes;
mod lstm;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod lstm_avx512;
pub mod math;
#[allow(unsafe_code)]
mod product;
mod quantised;
pub mod rounding;
mod rows;
#[cfg(test)]
pub mod tests;

pub use backend::{Backend, Cell, Heads, LayerShape, State};
pub use gru::Gru;
pub use int8::Int8;
pub use lanes::{Lanes, Segment};
pub use lstm::Lstm;
pub use quantised::Quantised;
pub use rounding::{NARROW, round_columns};
pub use rows::Rows;
