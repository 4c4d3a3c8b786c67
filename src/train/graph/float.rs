//! Products of f32 matrices.

/// A matrix in a slice, row by row, or its transpose.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub(super) data: &'a [f32],
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn new(data: &'a [f32], columns: usize) -> Self {
        Self { data, rows: data.len() / columns, columns, transposed: false }
    }

    pub fn t(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    /// The distance between the rows as they lie in `data`.
    pub(super) fn stride(self) -> usize {
        if self.transposed { self.rows } else { self.columns }
    }

    /// The distances between columns and between rows.
    fn strides(self) -> (isize, isize) {
        if self.transposed { (self.stride() as isize, 1) } else { (1, self.stride() as isize) }
    }

    /// Writes the f32 product to `out`, or adds it if `accumulate`.
    pub fn multiply(self, right: Matrix, out: &mut [f32], accumulate: bool) {
        assert!(self.columns == right.rows && out.len() == self.rows * right.columns);
        assert!([self, right].iter().all(|matrix| matrix.rows * matrix.columns == matrix.data.len()));
        let ((left_column, left_row), (right_column, right_row)) = (self.strides(), right.strides());
        // SAFETY: the sizes are checked above.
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
