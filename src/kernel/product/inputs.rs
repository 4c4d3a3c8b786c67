//! Rows of inputs, rounded to bytes and arranged for one kernel.

use super::method::Method;
use crate::kernel::rounding::Rounding;

/// Each row has its own unit, so no row affects another.
pub struct Inputs {
    pub(super) form: Form,
    words: Vec<u32>,
    stride: usize,
    units: Vec<f32>,
    /// The row being arranged, padded to whole words.
    bytes: Vec<u32>,
}

/// Maps of one form can share their inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub(super) kernel: &'static str,
    pub(super) width: usize,
    pub rounding: Rounding,
}

impl Inputs {
    pub fn new(form: Form) -> Self {
        let bytes = vec![u32::from_ne_bytes([form.rounding.zero; 4]); form.width.div_ceil(4)];
        Self { form, words: Vec::new(), stride: 0, units: Vec::new(), bytes }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[u32] {
        &self.words[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(super) fn unit(&self, row: usize) -> f32 {
        self.units[row]
    }
}

/// Replaces the rows of `inputs` by those of `values`.
///
/// # Safety
/// The processor must have the method's instructions.
#[inline(always)]
pub unsafe fn round<M: Method>(values: &[f32], inputs: &mut Inputs) {
    // Several rows at a time, so that one's division does not hold up the next.
    const GROUP: usize = 8;
    let Inputs { form: Form { width, rounding, .. }, words, stride, units, bytes } = inputs;
    words.clear();
    units.clear();
    for group in values.chunks(GROUP * *width) {
        let first = units.len();
        for row in group.chunks_exact(*width) {
            units.push(rounding.unit(row));
        }
        for (row, &unit) in group.chunks_exact(*width).zip(&units[first..]) {
            rounding.round(row, unit, bytemuck::cast_slice_mut(bytes));
            // SAFETY: by the caller.
            unsafe { M::arrange_inputs(bytes, words) };
        }
        *stride = words.len() / units.len();
        words.reserve(values.len() / *width * *stride - words.len());
    }
}
