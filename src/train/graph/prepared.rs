//! Right operands made ready for many products, in int8 or bf16 if that is asked for and is faster here.

#[cfg(target_arch = "x86_64")]
use super::bf16::Bf16;
use super::float::Matrix;
use crate::kernel::rounding::Rounding;
use crate::kernel::{Quantised, round_columns, vectorised};

pub enum Prepared<'a> {
    F32(Matrix<'a>),
    Int8(Box<Quantised>),
    #[cfg(target_arch = "x86_64")]
    Bf16(Bf16),
}

impl<'a> Prepared<'a> {
    /// For weights. Int8 is exact enough to carry activations forward and their gradients back,
    /// but not to sum a weight's gradient over many rows.
    pub fn weights(right: Matrix<'a>, fast: bool) -> Self {
        if !(fast && has_vnni()) {
            return Self::new(right, fast);
        }
        let (weights, units) = match right.transposed {
            false => round_columns(right.data, right.columns, i8::MAX),
            true => round_transposed(right.data, right.rows),
        };
        let weights = bytemuck::cast_vec::<i8, u8>(weights).into();
        Self::Int8(Quantised::new(weights, units, vec![0.0; right.columns]).into())
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(right: Matrix<'a>, fast: bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        if fast && let Some(packed) = Bf16::new(right) {
            return Self::Bf16(packed);
        }
        Self::F32(right)
    }

    /// Writes `left` times this matrix to `out`, or adds it if `accumulate`.
    pub fn multiply(&self, left: Matrix, out: &mut [f32], accumulate: bool) {
        match self {
            Self::F32(right) => left.multiply(*right, out, accumulate),
            Self::Int8(right) => {
                assert!(!left.transposed);
                right.apply(left.data, out, accumulate);
            }
            #[cfg(target_arch = "x86_64")]
            Self::Bf16(right) => right.multiply(left, out, accumulate),
        }
    }
}

/// Without it x86 takes inputs of only seven bits, and int8 training has been tried on nothing else.
fn has_vnni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

vectorised! {
    /// [`round_columns`] of a matrix that is stored column by column. It transposes four bytes at a time.
    fn round_transposed(columns: &[f32], height: usize) -> (Vec<i8>, Vec<f32>) {
        let (rounding, stride) = (Rounding { limit: i8::MAX, zero: 0 }, height.div_ceil(4));
        let width = columns.len() / height;
        let (mut units, mut rounded) = (vec![0.0; width], vec![0u32; width * stride]);
        for ((column, unit), words) in columns.chunks_exact(height).zip(&mut units).zip(rounded.chunks_exact_mut(stride)) {
            *unit = rounding.unit(column);
            rounding.round(column, *unit, bytemuck::cast_slice_mut(words));
        }
        let (mut weights, mut words) = (vec![0; height * width], vec![0; width]);
        for (word, rows) in weights.chunks_mut(4 * width).enumerate() {
            words.iter_mut().enumerate().for_each(|(column, out)| *out = rounded[column * stride + word]);
            for (byte, row) in rows.chunks_exact_mut(width).enumerate() {
                row.iter_mut().zip(&words).for_each(|(weight, word)| *weight = (word >> (8 * byte)) as i8);
            }
        }
        (weights, units)
    }
}
