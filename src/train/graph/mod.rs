//! The networks on candle, with gradients.

mod attach;
mod attention;
mod backend;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod bf16;
mod cells;
mod composed;
#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod cuda;
#[allow(unsafe_code)]
mod float;
mod fused;
mod precision;
mod prepared;
#[cfg(test)]
mod tests;

use candle_core::{Device, Result};

pub use backend::{Graph, Kernels};
pub use float::Matrix;
pub use prepared::Prepared;

/// Where to train.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Processor {
    #[default]
    Cpu,
    Cuda,
}

impl Processor {
    /// The device, which all the workers share.
    pub fn open(self) -> Result<Device> {
        match self {
            Self::Cpu => Ok(Device::Cpu),
            #[cfg(feature = "cuda")]
            Self::Cuda => cuda::device(),
            #[cfg(not(feature = "cuda"))]
            Self::Cuda => {
                candle_core::bail!("this judou was built without CUDA; install it with --features cuda")
            }
        }
    }
}
