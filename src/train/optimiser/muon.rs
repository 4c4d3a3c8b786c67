//! The heart of Muon: an update whose singular values are all about 1, so that a matrix learns as
//! fast in the directions that its gradient barely shows as in those that dominate it.

use candle_core::{D, DType, Result, Tensor};

use crate::kernel::{LayerShape, Rows, math};
use crate::train::graph::{Matrix, Prepared};

/// A round of Newton and Schulz's iteration maps each singular value s to as + bs³ + cs⁵.
const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
/// These bring every singular value above a fiftieth of the largest to between 0.7 and 1.2.
const ROUNDS: usize = 3;

/// The columns of a layer that are orthogonalised together: one gate of a recurrent layer, or all.
pub fn gate_width(shape: &LayerShape) -> usize {
    // A recurrent layer's second map takes its state, which is as wide as one gate.
    shape.inputs.get(1).copied().unwrap_or(shape.outputs)
}

/// The factor that makes an orthogonal update as large as a usual one of Adam, so that one rate serves both.
pub fn adam_like_size(rows: usize, columns: usize) -> f32 {
    0.2 * (rows.max(columns) as f32).sqrt()
}

/// Keeps the singular vectors of `x`, and brings its singular values near to 1. With `fast`, in bf16.
pub fn orthogonalise(x: &mut Rows, fast: bool) {
    let multiply = |left: Matrix, right: Matrix, out: &mut [f32]| {
        Prepared::new(right, fast).multiply(left, out, false);
    };
    let scale = |values: &mut [f32], factor: f32| values.iter_mut().for_each(|value| *value *= factor);
    let norm = |values: &[f32]| math::dot(values, values).sqrt().max(1e-20);
    let (rows, [a, b, c]) = (x.values.len() / x.width, POLYNOMIAL);
    let (is_tall, side) = (rows >= x.width, rows.min(x.width));
    let [mut gram, mut factor] = [(); 2].map(|()| vec![0.0; side * side]);
    let mut next = vec![0.0; x.values.len()];

    let size = norm(&x.values);
    scale(&mut x.values, size.recip());
    for round in 0..ROUNDS {
        let matrix = Matrix::new(&x.values, x.width);
        let (left, right) = if is_tall { (matrix.t(), matrix) } else { (matrix, matrix.t()) };
        multiply(left, right, &mut gram);
        // The Gram matrix bounds the largest singular value more tightly than `x` did, which saves a round.
        let largest_squared = if round == 0 { norm(&gram) } else { 1.0 };
        scale(&mut gram, largest_squared.recip());
        multiply(Matrix::new(&gram, side), Matrix::new(&gram, side), &mut factor);
        factor.iter_mut().zip(&gram).for_each(|(square, gram)| *square = b * gram + c * *square);
        factor.iter_mut().step_by(side + 1).for_each(|diagonal| *diagonal += a);
        scale(&mut factor, largest_squared.sqrt().recip());
        let factor = Matrix::new(&factor, side);
        let (left, right) = if is_tall { (matrix, factor) } else { (factor, matrix) };
        multiply(left, right, &mut next);
        std::mem::swap(&mut x.values, &mut next);
    }
}

/// The same for a stack of matrices on a device, with the products in `precision`.
pub fn orthogonalise_stack(stack: &Tensor, precision: DType) -> Result<Tensor> {
    let norms = |x: &Tensor| {
        let squares = x.to_dtype(DType::F32)?.sqr()?.sum_keepdim(D::Minus1)?.sum_keepdim(D::Minus2)?;
        squares.sqrt()?.maximum(1e-20)?.to_dtype(x.dtype())
    };
    let ((_, rows, columns), [a, b, c]) = (stack.dims3()?, POLYNOMIAL.map(f64::from));
    if rows < columns {
        return orthogonalise_stack(&stack.t()?.contiguous()?, precision)?.t();
    }
    let mut x = stack.broadcast_div(&norms(stack)?)?.to_dtype(precision)?;
    for round in 0..ROUNDS {
        let mut gram = x.t()?.matmul(&x)?;
        if round == 0 {
            let largest_squared = norms(&gram)?.maximum(1e-4)?;
            (gram, x) = (gram.broadcast_div(&largest_squared)?, x.broadcast_div(&largest_squared.sqrt()?)?);
        }
        x = ((&x * a)? + x.matmul(&((gram.matmul(&gram)? * c)? + (gram * b)?)?)?)?;
    }
    x.to_dtype(DType::F32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_singular_values_come_out_near_one_with_their_vectors_kept() {
        const SINGULAR: [f32; 4] = [3e-4, 1e-4, 3e-5, 1e-5];
        // Rows of a Hadamard matrix, scaled to length 1.
        let basis = |size: usize, k: usize, at: usize| {
            (1.0 - 2.0 * ((k & at).count_ones() % 2) as f32) / (size as f32).sqrt()
        };
        for (rows, width, fast) in [(16, 8, false), (8, 16, false), (16, 8, true), (8, 16, true)] {
            let term = |k: usize, at: usize| basis(rows, k, at / width) * basis(width, k + 2, at % width);
            let entry = |at| SINGULAR.iter().enumerate().map(|(k, size)| size * term(k, at)).sum();
            let mut x = Rows { values: (0..rows * width).map(entry).collect(), width };
            orthogonalise(&mut x, fast);
            let along = |k| x.values.iter().enumerate().map(|(at, value)| value * term(k, at)).sum::<f32>();
            let sizes = [0, 1, 2, 3].map(along);
            assert!(sizes.iter().all(|size| (0.6..1.25).contains(size)), "{sizes:?}");
            assert!(math::dot(&x.values, &x.values) < 1.05 * math::dot(&sizes, &sizes));
        }
    }

    #[test]
    fn a_zero_matrix_stays_zero() {
        let mut x = Rows::zeros(4, 4);
        orthogonalise(&mut x, false);
        assert_eq!(x.values, [0.0; 16]);
    }
}
