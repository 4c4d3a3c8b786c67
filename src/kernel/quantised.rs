//! Affine maps with int8 weights.

use std::sync::OnceLock;

use bytes::Bytes;

use super::product::{self, Map, Packed};
use super::rounding::ByteRows;

/// An affine map whose weights are int8, with one unit for each output. They are packed for this
/// processor on first use, so a network that is never run costs neither time nor memory.
pub struct Quantised {
    weights: Bytes,
    units: Vec<f32>,
    bias: Vec<f32>,
    packed: OnceLock<Packed>,
}

impl Quantised {
    /// `weights` are signed, and have a row for each input.
    pub fn new(weights: Bytes, units: Vec<f32>, bias: Vec<f32>) -> Self {
        Self { weights, units, bias, packed: OnceLock::new() }
    }

    fn packed(&self) -> &Packed {
        self.packed.get_or_init(|| {
            let map =
                Map { weights: bytemuck::cast_slice(&self.weights), units: &self.units, bias: &self.bias };
            product::kernels()
                .iter()
                .find_map(|kernel| kernel.pack(map))
                .expect("the last kernel takes any map")
        })
    }

    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn bias(&self) -> &[f32] {
        &self.bias
    }

    /// Whether the two maps take their inputs in the same bytes.
    pub(super) fn rounds_like(&self, other: &Self) -> bool {
        self.packed().rounding() == other.packed().rounding()
    }

    /// Rounds rows of inputs for this map.
    pub(super) fn round(&self, x: &[f32]) -> ByteRows {
        ByteRows::new(x, self.inputs(), self.packed().rounding())
    }

    /// Maps the chosen `rows` of `x` to the rows of `out`.
    pub(super) fn multiply(&self, x: &ByteRows, rows: &[usize], out: &mut [f32]) {
        self.packed().multiply(x, rows, out, false);
    }

    /// Maps each row of `x`, and writes it to `out`, or adds it if `accumulate`.
    pub fn apply(&self, x: &[f32], out: &mut [f32], accumulate: bool) {
        let rows: Vec<usize> = (0..x.len() / self.inputs()).collect();
        self.packed().multiply(&self.round(x), &rows, out, accumulate);
    }
}
