//! Weights packed into panels a few vectors wide.
//!
//! A panel has a row of starting sums, a row for each word, a row of units and a row of biases.

use std::any::TypeId;

use super::inputs::Form;
use super::method::{Method, SLACK, Tile, Vector};
use super::wanted::CACHE_LINE;
use crate::kernel::rounding::{NARROW, Rounding};

/// An affine map, with a row of weights for each input.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub weights: &'a [i8],
    pub units: &'a [f32],
    pub bias: &'a [f32],
}

pub struct Panels {
    /// They start at `first`, on a cache line.
    store: Vec<u32>,
    first: usize,
    /// The 32-bit lanes of one panel.
    pub len: usize,
    pub survey: u32,
    pub outputs: usize,
    pub form: Form,
}

impl Panels {
    pub fn panel(&self, index: usize) -> &[u32] {
        &self.store[self.first + index * self.len..][..self.len]
    }
}

/// The rows of a panel that hold no weights.
const OTHER_ROWS: usize = 3;

/// # Safety
/// The processor must have the method's instructions.
#[inline(always)]
pub unsafe fn pack<M: Method, const VECTORS: usize>(map: Map) -> Option<Panels> {
    let is_narrow = map.weights.iter().fold(0, |top, weight| weight.unsigned_abs().max(top)) <= NARROW as u8;
    if M::NARROW_ONLY && !is_narrow {
        return None;
    }
    let limit = if is_narrow { NARROW } else { M::Vector::LIMIT };
    let rounding = Rounding { limit, zero: if M::SIGNED { 0 } else { limit as u8 + 1 } };
    let (outputs, width, per_word) = (map.bias.len(), VECTORS * M::Vector::LANES, M::Vector::PER_WORD);
    let inputs = map.weights.len() / outputs;
    let words = (inputs.next_multiple_of(4) / per_word).next_multiple_of(M::WORD_GROUP);
    let panel_len = (words + OTHER_ROWS) * width;
    let mut store = vec![0u32; outputs.div_ceil(width) * panel_len + CACHE_LINE / 4];
    let first = store.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;

    let (bits, mut all_columns) = (32 / per_word, vec![0u32; outputs.next_multiple_of(width)]);
    for word in 0..words {
        let shift = M::shift(word, words);
        let field = |weight: i8| i32::from(weight + shift) as u32 & u32::MAX >> (32 - bits);
        all_columns.fill(0);
        for (at, input) in (word * per_word..).take(per_word).enumerate() {
            match map.weights.get(input * outputs..(input + 1) * outputs) {
                Some(weights) => {
                    all_columns
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(word, &w)| *word |= field(w) << (bits * at));
                }
                None => all_columns.iter_mut().for_each(|word| *word |= field(0) << (bits * at)),
            }
        }
        for (panel, columns) in
            store[first..].chunks_exact_mut(panel_len).zip(all_columns.chunks_exact(width))
        {
            panel[(1 + word) * width..][..width].copy_from_slice(columns);
        }
    }

    let mut zeros = vec![u32::from_ne_bytes([rounding.zero; 4]); M::row_len(words) + SLACK];
    // SAFETY: the caller has the instructions.
    unsafe { M::arrange_inputs(&mut zeros, words) };
    let survey = M::survey(map.weights, outputs);
    let floats = map.units.chunks(width).zip(map.bias.chunks(width));
    for (panel, (units, bias)) in store[first..].chunks_exact_mut(panel_len).zip(floats) {
        let tile = Tile { inputs: [zeros.as_ptr()], panel: panel.as_ptr().cast(), words, survey, ahead: 0 };
        // SAFETY: the caller has the instructions, the tile is one row and a whole panel, and a panel's
        // row is as wide as the sums.
        unsafe {
            let mut sums = [[M::Vector::splat(0); VECTORS]];
            M::add_sums(tile, &mut sums);
            panel.as_mut_ptr().cast::<[M::Vector; VECTORS]>().write_unaligned(sums[0]);
        }
        // Starting from minus the sums of a row of zeros cancels whatever the method adds.
        panel[..width].iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
        panel[(words + 1) * width..][..units.len()].copy_from_slice(bytemuck::cast_slice(units));
        panel[(words + 2) * width..][..bias.len()].copy_from_slice(bytemuck::cast_slice(bias));
    }
    let form = Form { method: TypeId::of::<M>(), inputs, words, row_len: M::row_len(words), rounding };
    Some(Panels { store, first, len: panel_len, survey, outputs, form })
}
