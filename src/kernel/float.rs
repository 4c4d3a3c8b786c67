//! Products of f32 matrices, rounded to int8 or bf16 where that is asked for and the processor has them.

use super::quantised::Quantised;

/// A matrix in a slice, row by row, or its transpose.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    data: &'a [f32],
    rows: usize,
    columns: usize,
    /// The distance between the rows as they lie in `data`.
    stride: usize,
    transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn new(data: &'a [f32], columns: usize) -> Self {
        Self::strided(data, data.len() / columns, columns, columns)
    }

    pub fn strided(data: &'a [f32], rows: usize, columns: usize, stride: usize) -> Self {
        assert!(rows == 0 || (rows - 1) * stride + columns <= data.len());
        Self { data, rows, columns, stride, transposed: false }
    }

    pub fn t(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    /// The distances between columns and between rows.
    fn strides(self) -> (isize, isize) {
        if self.transposed { (self.stride as isize, 1) } else { (1, self.stride as isize) }
    }

    /// Writes the f32 product to `out`, or adds it if `accumulate`.
    pub fn multiply(self, right: Matrix, out: &mut [f32], accumulate: bool) {
        assert!(self.columns == right.rows && out.len() == self.rows * right.columns);
        let ((left_column, left_row), (right_column, right_row)) = (self.strides(), right.strides());
        // SAFETY: the sizes are checked above and when each matrix is made.
        #[rustfmt::skip]
        unsafe {
            gemm::gemm(
                self.rows, right.columns, self.columns,
                out.as_mut_ptr(), 1, right.columns as isize, accumulate,
                self.data.as_ptr(), left_column, left_row,
                right.data.as_ptr(), right_column, right_row,
                1.0, 1.0, false, false, false, gemm::Parallelism::None,
            );
        };
    }
}

/// A right operand, made ready for many products.
pub enum Prepared<'a> {
    F32(Matrix<'a>),
    Int8(Quantised),
    #[cfg(target_arch = "x86_64")]
    Bf16(super::avx512::Bf16, super::tiles::Panels),
}

impl<'a> Prepared<'a> {
    /// For weights. Int8 is exact enough to carry activations forward and their gradients back,
    /// but not to sum a weight's gradient over many rows.
    pub fn weights(right: Matrix<'a>, fast: bool) -> Self {
        let rounded = fast.then(|| Quantised::rounded(right.data, right.stride, right.transposed));
        rounded.flatten().map_or_else(|| Self::new(right, fast), Self::Int8)
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(right: Matrix<'a>, fast: bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = super::avx512::Bf16::detect().filter(|_| fast) {
            return Self::Bf16(kernel, bf16::panels(right));
        }
        Self::F32(right)
    }

    /// Writes `left` times this matrix to `out`, or adds it if `accumulate`.
    pub fn multiply(&self, left: Matrix, out: &mut [f32], accumulate: bool) {
        match self {
            Self::Int8(right) => {
                assert!(!left.transposed && left.stride == left.columns);
                right.multiply(&right.round(left.data), 0, out, accumulate);
            }
            Self::F32(right) => left.multiply(*right, out, accumulate),
            #[cfg(target_arch = "x86_64")]
            Self::Bf16(kernel, panels) => {
                let (data, row_stride, word_stride) = bf16::words(left);
                let words = super::tiles::Words { data: &data, rows: left.rows, row_stride, word_stride };
                kernel.multiply(words, panels, out, accumulate);
            }
        }
    }
}

/// Rounds to bf16 and pairs neighbours along the dimension that a product sums over.
#[cfg(target_arch = "x86_64")]
mod bf16 {
    use super::Matrix;
    use crate::kernel::tiles::Panels;

    #[inline(always)]
    fn pair(low: f32, high: f32) -> u32 {
        let rounded = |value: f32| value.to_bits().wrapping_add(0x8000);
        rounded(low) >> 16 | rounded(high) & 0xffff_0000
    }

    /// Pairs stored row `2 * word` with the next, from column `first`.
    #[inline(always)]
    fn pair_rows(matrix: Matrix, stored_rows: usize, word: usize, first: usize, out: &mut [u32]) {
        let row = |index: usize| &matrix.data[index * matrix.stride + first..];
        if 2 * word + 1 < stored_rows {
            let pairs = row(2 * word).iter().zip(row(2 * word + 1));
            out.iter_mut().zip(pairs).for_each(|(out, (&low, &high))| *out = pair(low, high));
        } else {
            out.iter_mut().zip(row(2 * word)).for_each(|(out, &low)| *out = pair(low, 0.0));
        }
    }

    vectorised! {
        /// The words of a left operand, with the distances between its rows and between its words.
        pub fn words(left: Matrix<'_>) -> (Vec<u32>, usize, usize) {
            let count = left.columns.div_ceil(2);
            let mut words = vec![0; left.rows * count];
            if left.transposed {
                for (word, out) in words.chunks_exact_mut(left.rows).enumerate() {
                    pair_rows(left, left.columns, word, 0, out);
                }
                return (words, 1, left.rows);
            }
            for (row, out) in words.chunks_exact_mut(count).enumerate() {
                let (pairs, odd) = left.data[row * left.stride..][..left.columns].as_chunks();
                out.iter_mut().zip(pairs).for_each(|(out, &[low, high])| *out = pair(low, high));
                if let [low] = odd {
                    out[count - 1] = pair(*low, 0.0);
                }
            }
            (words, count, 1)
        }
    }

    vectorised! {
        pub fn panels(right: Matrix<'_>) -> Panels {
            let count = right.rows.div_ceil(2);
            if !right.transposed {
                return Panels::new(count, right.columns, |word, first, out| pair_rows(right, right.rows, word, first, out));
            }
            let (by_column, ..) = words(right.t());
            Panels::new(count, right.columns, |word, first, out| {
                out.iter_mut().enumerate().for_each(|(column, out)| *out = by_column[(first + column) * count + word]);
            })
        }
    }
}
