//! Affine maps with int8 weights.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

#[cfg(target_arch = "x86_64")]
use super::avx512::{Panels, Rescale, Vnni, Words};
use super::math;

thread_local! {
    // AVX2, NEON and plain kernels. An executor cannot be sent between threads.
    static PORTABLE: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

enum Packed {
    #[cfg(target_arch = "x86_64")]
    Vnni(Vnni, Panels),
    Portable(PackedBMatrix<i8>),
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
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = Vnni::detect().filter(|_| !weights.is_empty()) {
            return Self::with(Packed::Vnni(kernel, panels(weights, units.len())), 128, weights, units, bias);
        }
        Self::portable(weights, units, bias)
    }

    /// Rounds a matrix of floats, or its transpose, if the processor has the VNNI kernel.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn rounded(stored: &[f32], stored_width: usize, transposed: bool) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = Vnni::detect() {
            if !transposed {
                let (weights, units) = round_columns(stored, stored_width);
                return Some(Self::new(&weights, units, vec![0.0; stored_width]));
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

    /// The same map on the kernels that processors without AVX-512 VNNI use.
    pub fn portable(weights: &[i8], units: Vec<f32>, bias: Vec<f32>) -> Self {
        if weights.is_empty() {
            return Self::with(Packed::BiasOnly, 128, weights, units, bias);
        }
        PORTABLE.with(|executor| {
            let matrix = Matrix::from_data([weights.len() / units.len(), units.len()], weights);
            // AVX2 adds pairs of products in 16 bits, which only 7-bit inputs cannot overflow.
            let zero = if executor.may_saturate() { 64 } else { 128 };
            Self::with(Packed::Portable(executor.prepack_b(matrix)), zero, weights, units, bias)
        })
    }

    fn with(packed: Packed, zero: u8, weights: &[i8], units: Vec<f32>, bias: Vec<f32>) -> Self {
        let offsets = offsets(weights, units.len(), zero);
        Self { packed, inputs: weights.len() / units.len(), zero, offsets, units, bias }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn bias(&self) -> &[f32] {
        &self.bias
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Rounds rows of inputs for this map.
    pub(super) fn round(&self, x: &[f32], bytes: &mut ByteRows) {
        bytes.fill(x, self.inputs, self.zero);
    }

    /// Maps each row of `x` to a row of `out`.
    pub(super) fn apply(&self, x: &[f32], scratch: &mut ByteRows, out: &mut [f32]) {
        self.round(x, scratch);
        self.multiply(scratch, 0, out, false);
    }

    /// Fills `out` from the rows of `x` that start at `first`. With `accumulate`, which only the
    /// VNNI kernel takes, `out` stands in for the bias.
    pub(super) fn multiply(&self, x: &ByteRows, first: usize, out: &mut [f32], accumulate: bool) {
        let (rows, row_words) = (out.len() / self.outputs(), self.inputs.div_ceil(4));
        let (words, row_units) =
            (&x.words[first * row_words..][..rows * row_words], &x.units[first..][..rows]);
        match &self.packed {
            #[cfg(target_arch = "x86_64")]
            Packed::Vnni(kernel, panels) => {
                let left = Words { data: words, rows, row_stride: row_words, word_stride: 1 };
                let rescale = Rescale {
                    row_units,
                    offsets: &self.offsets,
                    column_units: &self.units,
                    bias: &self.bias,
                    accumulate,
                };
                kernel.multiply(left, panels, &rescale, out);
            }
            Packed::Portable(packed) => {
                assert!(!accumulate);
                let left = Matrix::from_slice_with_strides(
                    [rows, self.inputs],
                    bytemuck::cast_slice::<_, u8>(words),
                    [4 * row_words, 1],
                );
                let (left, right) =
                    (GemmInputA::Unpacked(left.expect("rows of bytes")), GemmInputB::Packed(packed));
                let sums = bytemuck::cast_slice_mut(out);
                PORTABLE
                    .with(|executor| executor.gemm(sums, left, right, GemmOptions::default()))
                    .expect("the sizes agree");
                for (row, &unit) in out.chunks_exact_mut(self.outputs()).zip(row_units) {
                    rescale(row, unit, &self.offsets, &self.units, &self.bias);
                }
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
    /// The nearest int8 weights, with the unit of each column.
    pub fn round_columns(matrix: &[f32], columns: usize) -> (Vec<i8>, Vec<f32>) {
        let mut largest = vec![1e-12f32.to_bits(); columns];
        for row in matrix.chunks_exact(columns) {
            largest.iter_mut().zip(row).for_each(|(top, value)| *top = value.abs().to_bits().max(*top));
        }
        let units: Vec<f32> = largest.iter().map(|&top| f32::from_bits(top) / f32::from(i8::MAX)).collect();
        let mut weights = vec![0; matrix.len()];
        for (weights, row) in weights.chunks_exact_mut(columns).zip(matrix.chunks_exact(columns)) {
            for ((weight, value), unit) in weights.iter_mut().zip(row).zip(&units) {
                *weight = (value / unit + math::ROUNDER).to_bits() as i8;
            }
        }
        (weights, units)
    }
}
