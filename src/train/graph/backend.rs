//! The backend that trains: candle tensors, with whole layers as single operations.

use std::cell::RefCell;
use std::sync::Arc;

use candle_core::{Device, Result, Tensor};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::attach::attach;
use super::cells::{Trainable, is_lstm};
use super::precision::Precision;
use super::{attention, composed, fused};
use crate::kernel::{self, Backend, Cell, Gru, Heads, Lanes, LayerShape, Lstm, Rows};

/// How a [`Graph`] computes its layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernels {
    /// Fused layers, with int8 and bf16 products where the CPU has them, and bf16 products on a GPU.
    #[default]
    Fast,
    /// Fused layers in f32.
    F32,
    /// Plain candle operations, which devices without fused layers always use.
    Composed,
    /// The same with a GPU's bf16 products, so that its arithmetic can be tried without one.
    Half,
}

impl Kernels {
    pub fn are_fused(self) -> bool {
        matches!(self, Self::Fast | Self::F32)
    }

    /// That of the large products which candle computes.
    fn precision(self) -> Precision {
        if matches!(self, Self::Fast | Self::Half) { Precision::Half } else { Precision::Full }
    }
}

pub struct Graph {
    lanes: Arc<Lanes>,
    kernels: Kernels,
    dropout: f32,
    random: RefCell<Pcg64Mcg>,
}

impl Graph {
    pub fn new(lanes: Lanes, kernels: Kernels, dropout: f32, seed: u64) -> Self {
        Self { lanes: Arc::new(lanes), kernels, dropout, random: Pcg64Mcg::seed_from_u64(seed).into() }
    }

    fn fuses_on_cpu(&self, x: &Tensor) -> bool {
        self.kernels.are_fused() && x.device().is_cpu()
    }

    fn fused_recurrent<C: Trainable>(
        &self,
        x: &Tensor,
        weights: &Tensor,
        shape: &LayerShape,
    ) -> Result<Tensor> {
        let (lanes, shape, fast) = (self.lanes.clone(), shape.clone(), self.kernels == Kernels::Fast);
        on_cpu(x, weights, |x, weights| {
            let (out, kept) = fused::recurrent::<C>(&lanes, x, weights, &shape, fast);
            (out, move |x: &Rows, weights: &Rows, d_out: &Rows| {
                fused::recurrent_backward::<C>(&lanes, x, weights, &shape, kept, d_out, fast)
            })
        })
    }
}

impl Backend for Graph {
    type Value = Tensor;
    type Error = candle_core::Error;
    type Weights = (Tensor, LayerShape);

    fn linear(&self, x: &Tensor, (weights, shape): &Self::Weights) -> Result<Tensor> {
        if !self.fuses_on_cpu(x) {
            return composed::linear(x, weights, shape, self.kernels.precision());
        }
        let (shape, fast) = (shape.clone(), self.kernels == Kernels::Fast);
        on_cpu(x, weights, |x, weights| {
            let out = fused::linear(x, weights, &shape, fast);
            (out, move |x: &Rows, weights: &Rows, d_out: &Rows| {
                fused::linear_backward(x, weights, &shape, d_out, fast)
            })
        })
    }

    fn recurrent<C: Cell>(&self, x: &Tensor, (weights, shape): &Self::Weights) -> Result<Tensor> {
        #[cfg(feature = "cuda")]
        if self.kernels.are_fused() && x.device().is_cuda() && is_lstm::<C>() && shape.inputs.len() == 4 {
            return super::cuda::bilstm(&self.lanes, x, weights, shape, self.kernels.precision());
        }
        if !self.fuses_on_cpu(x) {
            return composed::recurrent::<C>(&self.lanes, x, weights, shape, self.kernels.precision());
        }
        match is_lstm::<C>() {
            true => self.fused_recurrent::<Lstm>(x, weights, shape),
            false => self.fused_recurrent::<Gru>(x, weights, shape),
        }
    }

    fn attention(&self, qkv: &Tensor, (positions, _): &Self::Weights, heads: Heads) -> Result<Tensor> {
        if !self.fuses_on_cpu(qkv) {
            return composed::attention(&self.lanes, qkv, positions, heads);
        }
        let lanes = self.lanes.clone();
        on_cpu(qkv, positions, |qkv, positions| {
            let out = kernel::attention::forward(&lanes, qkv, &positions.values, heads, 0..heads.count);
            (out, move |qkv: &Rows, positions: &Rows, d_out: &Rows| {
                attention::backward(&lanes, qkv, &positions.values, heads, d_out)
            })
        })
    }

    fn add_linear(&self, sums: Tensor, x: &Tensor, weights: &Self::Weights) -> Result<Tensor> {
        self.linear(x, weights)? + sums
    }

    fn add_recurrent<C: Cell>(&self, x: Tensor, weights: &Self::Weights) -> Result<Tensor> {
        self.dropout(self.recurrent::<C>(&x, weights)?)? + x
    }

    /// A lane loses the same features at every step, so the mask is small enough to draw on the host.
    fn dropout(&self, x: Tensor) -> Result<Tensor> {
        if self.dropout == 0.0 {
            return Ok(x);
        }
        let mut random = self.random.borrow_mut();
        let kept = (1.0 - self.dropout).recip();
        let draws = (0..self.lanes.count * x.dim(1)?)
            .map(|_| if random.random::<f32>() < self.dropout { 0.0 } else { kept });
        let mask = Tensor::from_iter(draws, x.device())?;
        let apply = |x: &Tensor, mask: &Tensor| {
            x.reshape(((), mask.elem_count()))?.broadcast_mul(mask)?.reshape(x.shape())
        };
        attach(&x, &mask, apply(&x.detach(), &mask)?, move |_, mask, d_out| Ok((apply(d_out, mask)?, None)))
    }
}

impl Rows {
    pub fn from_tensor(tensor: &Tensor) -> Result<Self> {
        Ok(Self { values: tensor.flatten_all()?.to_vec1()?, width: tensor.dim(1)? })
    }

    pub fn into_tensor(self, device: &Device) -> Result<Tensor> {
        Tensor::from_vec(self.values, ((), self.width), device)
    }
}

/// Runs a layer whose `forward` returns its output and its backward pass.
fn on_cpu<B>(x: &Tensor, weights: &Tensor, forward: impl FnOnce(&Rows, &Rows) -> (Rows, B)) -> Result<Tensor>
where
    B: FnOnce(&Rows, &Rows, &Rows) -> (Rows, Vec<f32>) + Send + 'static,
{
    let (x_rows, weight_rows) = (Rows::from_tensor(x)?, Rows::from_tensor(weights)?);
    let (out, backward) = forward(&x_rows, &weight_rows);
    attach(x, weights, out.into_tensor(&Device::Cpu)?, move |_, weights, d_out| {
        let (d_x, d_weights) = backward(&x_rows, &weight_rows, &Rows::from_tensor(d_out)?);
        Ok((
            d_x.into_tensor(&Device::Cpu)?,
            Some(Tensor::from_vec(d_weights, weights.shape(), &Device::Cpu)?),
        ))
    })
}
