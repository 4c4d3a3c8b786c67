//! The values that pass between layers.

/// Equally wide rows, end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Rows {
    pub fn zeros(rows: usize, width: usize) -> Self {
        Self { values: vec![0.0; rows * width], width }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn span(&self, first: usize, rows: usize) -> &[f32] {
        &self.values[first * self.width..][..rows * self.width]
    }

    pub fn span_mut(&mut self, first: usize, rows: usize) -> &mut [f32] {
        &mut self.values[first * self.width..][..rows * self.width]
    }
}
