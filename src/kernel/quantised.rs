//! Affine maps with int8 weights, and the choice of a kernel for them.

use super::portable::Portable;
use super::{NARROW, math};
#[cfg(target_arch = "x86_64")]
use super::{
    avx2::Avx2,
    avx512::{Rescale, Vnni},
    paired::{self, Paired},
    tiles::{Panels, Words},
};

/// The byte that stands for 0 among 7-bit inputs.
pub(super) const NARROW_ZERO: u8 = NARROW as u8 + 1;

/// The ways to multiply bytes, the fastest first. On [narrow](NARROW) weights they agree exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int8Kernel {
    /// AVX-512 VNNI with a third fewer multiplications, for narrow weights alone.
    Paired,
    Avx512Vnni,
    AvxVnni,
    Avx2,
    /// NEON, and every other processor.
    Portable,
}

impl Int8Kernel {
    pub const ALL: [Self; 5] = [Self::Paired, Self::Avx512Vnni, Self::AvxVnni, Self::Avx2, Self::Portable];

    /// The packed weights and the byte for an input of 0, unless the processor or the weights do not suit.
    fn pack(self, weights: &[i8], outputs: usize, is_narrow: bool) -> Option<(Packed, u8)> {
        // Without VNNI, x86 adds pairs of products in 16 bits, which only 7-bit inputs cannot overflow.
        let zero = |may_saturate| if is_narrow || may_saturate { NARROW_ZERO } else { 128 };
        match self {
            _ if weights.is_empty() => Some((Packed::BiasOnly, zero(false))),
            #[cfg(target_arch = "x86_64")]
            Self::Paired => {
                let kernel = Vnni::detect().filter(|_| is_narrow)?;
                Some((Packed::Paired(Paired::new(kernel, panels(weights, outputs))), zero(false)))
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni => Some((Packed::Vnni(Vnni::detect()?, panels(weights, outputs)), zero(false))),
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni => Some((Packed::Avx2(Avx2::with_vnni()?, panels(weights, outputs)), zero(false))),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                Some((Packed::Avx2(Avx2::detect(is_narrow)?, panels(weights, outputs)), zero(true)))
            }
            Self::Portable => {
                Some((Packed::Portable(Portable::new(weights, outputs)), zero(Portable::may_saturate())))
            }
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }

    fn pays(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self != Self::Paired || paired::pays();
        #[cfg(not(target_arch = "x86_64"))]
        true
    }
}

enum Packed {
    #[cfg(target_arch = "x86_64")]
    Paired(Paired),
    #[cfg(target_arch = "x86_64")]
    Vnni(Vnni, Panels),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2, Panels),
    Portable(Portable),
    /// The map has no inputs.
    BiasOnly,
}

/// An affine map whose weights are int8, with one unit for each output, packed for this processor.
pub struct Quantised {
    packed: Packed,
    inputs: usize,
    /// The byte that stands for an input of 0.
    zero: u8,
    /// Takes the inputs' `zero` out of each sum.
    offsets: Vec<i32>,
    units: Vec<f32>,
    bias: Vec<f32>,
}

/// Input rows as bytes, each row with its own unit, so that no row affects another.
#[derive(Default)]
pub struct ByteRows {
    words: Vec<u32>,
    units: Vec<f32>,
}

impl ByteRows {
    /// Rows are padded to whole words with `zero`.
    fn fill(&mut self, x: &[f32], width: usize, zero: u8) {
        let row_words = width.div_ceil(4);
        self.words.resize(x.len() / width * row_words, u32::from_ne_bytes([zero; 4]));
        self.units.resize(x.len() / width, 0.0);
        math::quantise(x, zero, bytemuck::cast_slice_mut(&mut self.words), &mut self.units);
    }
}

impl Quantised {
    /// `weights` has a row for each input.
    pub fn new(weights: &[i8], units: Vec<f32>, bias: Vec<f32>) -> Self {
        let mut kernels = Int8Kernel::ALL.into_iter().filter(|kernel| kernel.pays());
        kernels.find_map(|kernel| Self::on(kernel, weights, &units, &bias)).expect("one kernel runs anywhere")
    }

    /// The same map on a chosen kernel, if that can run it here.
    pub fn on(kernel: Int8Kernel, weights: &[i8], units: &[f32], bias: &[f32]) -> Option<Self> {
        let outputs = units.len();
        let (packed, zero) = kernel.pack(weights, outputs, is_narrow(weights))?;
        let offsets = match &packed {
            #[cfg(target_arch = "x86_64")]
            Packed::Paired(paired) => paired.offsets(),
            _ => offsets(weights, outputs, zero),
        };
        Some(Self {
            packed,
            inputs: weights.len() / outputs,
            zero,
            offsets,
            units: units.into(),
            bias: bias.into(),
        })
    }

    /// Rounds a matrix of floats, or its transpose, if the processor has the VNNI kernel.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn rounded(stored: &[f32], stored_width: usize, transposed: bool) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = Vnni::detect() {
            if !transposed {
                let (weights, units) = round_columns(stored, stored_width, i8::MAX);
                return Self::on(Int8Kernel::Avx512Vnni, &weights, &units, &vec![0.0; stored_width]);
            }
            let (outputs, row_words) = (stored.len() / stored_width, stored_width.div_ceil(4));
            let mut rows = ByteRows::default();
            rows.fill(stored, stored_width, 128);
            // Flipping the top bit takes the 128 out of each byte.
            let panels = Panels::new(row_words, outputs, |word, first, out| {
                out.iter_mut()
                    .zip(rows.words[first * row_words + word..].iter().step_by(row_words))
                    .for_each(|(out, word)| *out = word ^ 0x8080_8080);
            });
            let bytes = bytemuck::cast_slice::<_, u8>(&rows.words).chunks_exact(4 * row_words);
            let offsets =
                bytes.map(|row| -128 * row.iter().map(|&byte| i32::from(byte) - 128).sum::<i32>()).collect();
            let packed = Packed::Vnni(kernel, panels);
            return Some(Self {
                packed,
                inputs: stored_width,
                zero: 128,
                offsets,
                units: rows.units,
                bias: vec![0.0; outputs],
            });
        }
        None
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// Whether the two maps take their inputs in the same bytes.
    pub fn rounds_like(&self, other: &Self) -> bool {
        self.zero == other.zero
    }

    pub fn bias(&self) -> &[f32] {
        &self.bias
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Rounds rows of inputs for this map.
    pub(super) fn round(&self, x: &[f32]) -> ByteRows {
        let mut bytes = ByteRows::default();
        bytes.fill(x, self.inputs, self.zero);
        bytes
    }

    /// Maps each row of `x` to a row of `out`.
    pub(super) fn apply(&self, x: &[f32], scratch: &mut ByteRows, out: &mut [f32]) {
        scratch.fill(x, self.inputs, self.zero);
        self.multiply(scratch, 0, out, false);
    }

    /// Fills `out` from the rows of `x` that start at `first`. With `accumulate`, which only the
    /// AVX-512 kernels take, `out` stands in for the bias.
    pub(super) fn multiply(&self, x: &ByteRows, first: usize, out: &mut [f32], accumulate: bool) {
        let (rows, row_words) = (out.len() / self.outputs(), self.inputs.div_ceil(4));
        let (words, row_units) =
            (&x.words[first * row_words..][..rows * row_words], &x.units[first..][..rows]);
        #[cfg(target_arch = "x86_64")]
        let (left, scales) = (
            Words { data: words, rows, row_stride: row_words, word_stride: 1 },
            Rescale {
                row_units,
                offsets: &self.offsets,
                column_units: &self.units,
                bias: &self.bias,
                accumulate,
            },
        );
        let rescale_all = |sums: &mut [f32]| {
            assert!(!accumulate);
            for (row, &unit) in sums.chunks_exact_mut(self.outputs()).zip(row_units) {
                rescale(row, unit, &self.offsets, &self.units, &self.bias);
            }
        };
        match &self.packed {
            #[cfg(target_arch = "x86_64")]
            Packed::Vnni(kernel, panels) => kernel.multiply(left, panels, &scales, out),
            #[cfg(target_arch = "x86_64")]
            Packed::Paired(paired) => paired.multiply(left, &scales, out),
            #[cfg(target_arch = "x86_64")]
            Packed::Avx2(kernel, panels) => {
                kernel.sums(left, panels, out);
                rescale_all(out);
            }
            Packed::Portable(portable) => {
                portable.sums(bytemuck::cast_slice(words), 4 * row_words, bytemuck::cast_slice_mut(out));
                rescale_all(out);
            }
            Packed::BiasOnly => unreachable!("a map without inputs has no rows to map"),
        }
    }
}

vectorised! {
    /// `row` comes in holding the bits of integer sums.
    fn rescale(row: &mut [f32], row_unit: f32, offsets: &[i32], units: &[f32], bias: &[f32]) {
        for (((value, offset), unit), &bias) in row.iter_mut().zip(offsets).zip(units).zip(bias) {
            *value = ((value.to_bits() as i32 + offset) as f32).mul_add(unit * row_unit, bias);
        }
    }
}

vectorised! {
    fn is_narrow(weights: &[i8]) -> bool {
        weights.iter().fold(0, |top, weight| weight.unsigned_abs().max(top)) < NARROW_ZERO
    }
}

vectorised! {
    fn offsets(weights: &[i8], outputs: usize, zero: u8) -> Vec<i32> {
        let mut sums = vec![0; outputs];
        for row in weights.chunks_exact(outputs) {
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i32::from(weight));
        }
        sums.iter().map(|sum| -sum * i32::from(zero)).collect()
    }
}

#[cfg(target_arch = "x86_64")]
vectorised! {
    fn panels(weights: &[i8], outputs: usize) -> Panels {
        Panels::new((weights.len() / outputs).div_ceil(4), outputs, #[inline(always)] |word, first, out| {
            for byte in 0..4 {
                let row = weights.get((4 * word + byte) * outputs + first..).unwrap_or_default();
                out.iter_mut().zip(row).for_each(|(out, &weight)| *out |= u32::from(weight as u8) << (8 * byte));
            }
        })
    }
}

vectorised! {
    /// The nearest weights within ±`limit`, with the unit of each column.
    pub fn round_columns(matrix: &[f32], columns: usize, limit: i8) -> (Vec<i8>, Vec<f32>) {
        let mut largest = vec![1e-12f32.to_bits(); columns];
        for row in matrix.chunks_exact(columns) {
            largest.iter_mut().zip(row).for_each(|(top, value)| *top = value.abs().to_bits().max(*top));
        }
        let units: Vec<f32> = largest.iter().map(|&top| f32::from_bits(top) / f32::from(limit)).collect();
        let mut weights = vec![0; matrix.len()];
        for (weights, row) in weights.chunks_exact_mut(columns).zip(matrix.chunks_exact(columns)) {
            for ((weight, value), unit) in weights.iter_mut().zip(row).zip(&units) {
                *weight = (value / unit + math::ROUNDER).to_bits() as i8;
            }
        }
        (weights, units)
    }
}
