//! The networks on candle, with gradients.

mod backend;
mod composed;
#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod cuda;
mod fused;

use candle_core::{Device, Result};

pub use backend::{Graph, Kernels};

/// Where to train.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Processor {
    #[default]
    Cpu,
    Cuda,
}

impl Processor {
    /// A device for one worker.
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
