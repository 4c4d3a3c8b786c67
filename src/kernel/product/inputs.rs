//! Rows of inputs, rounded to bytes and arranged for one kernel.

use std::any::TypeId;

use super::method::{Method, SLACK};
use crate::kernel::rounding::Rounding;

/// Rows that go through each stage together, so that none waits for its own last result.
const GROUP: usize = 8;

/// Each row has its own unit, so no row affects another.
pub struct Inputs {
    pub(super) form: Form,
    words: Vec<u32>,
    units: Vec<f32>,
}

/// Maps of one form can share their inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub(super) method: TypeId,
    pub(super) inputs: usize,
    /// The words that hold the inputs, and all those of an arranged row.
    pub(super) words: usize,
    pub(super) row_len: usize,
    pub(in crate::kernel) rounding: Rounding,
}

impl Inputs {
    pub fn new(form: Form) -> Self {
        Self { form, words: Vec::new(), units: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> (&[u32], f32) {
        (&self.words[row * self.form.row_len..][..self.form.row_len], self.units[row])
    }
}

/// Replaces the rows of `rounded` by those of `values`.
///
/// # Safety
/// The processor must have the method's instructions.
#[inline(always)]
pub unsafe fn round<M: Method>(values: &[f32], rounded: &mut Inputs) {
    let Form { inputs, words, row_len, rounding, .. } = rounded.form;
    let count = values.len() / inputs;
    rounded.units.resize(count, 0.0);
    rounded.words.resize(count * row_len + SLACK, 0);
    let given = |row: usize| &values[row * inputs..][..inputs];
    for rows in (0..count).step_by(GROUP).map(|first| first..count.min(first + GROUP)) {
        for row in rows.clone() {
            rounded.units[row] = rounding.unit(given(row));
        }
        for row in rows.clone() {
            let bytes = bytemuck::cast_slice_mut(&mut rounded.words[row * row_len..][..words]);
            rounding.round(given(row), rounded.units[row], bytes);
            if inputs < bytes.len() {
                bytes[inputs..].fill(rounding.zero);
            }
        }
        for row in rows {
            // SAFETY: by the caller.
            unsafe { M::arrange_inputs(&mut rounded.words[row * row_len..], words) };
        }
    }
}
