//! Large products in half precision, between tensors that stay in f32.
//!
//! The half is bf16. It has the range of f32, so gradients need no scaling.

use candle_core::{DType, Result, Tensor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Full,
    Half,
}

impl Precision {
    /// `x` as [`product`](Self::product) takes it. An operand of several products is best rounded once.
    pub fn operand(self, x: &Tensor) -> Result<Tensor> {
        x.to_dtype(if self == Self::Half { DType::BF16 } else { DType::F32 })
    }

    /// The matrix product, in f32.
    pub fn product(self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let product = if left.device().is_cpu() {
            // Candle's CPU device cannot multiply bf16. This rounds where a GPU does.
            self.operand(&left.to_dtype(DType::F32)?.matmul(&right.to_dtype(DType::F32)?)?)?
        } else {
            left.matmul(&right)?
        };
        product.to_dtype(DType::F32)
    }
}
