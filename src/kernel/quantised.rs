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

impl Quantised {
    /// `weights` has a row for each input.
    pub fn new(weights: &[i8], units: Vec<f32>, bias: Vec<f32>) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = Vnni::detect().filter(|_| !weights.is_empty()) {
            return Self::with(Packed::Vnni(kernel, panels(weights, units.len())), 128, weights, units, bias);
        }
        Self::portable(weights, units, bias)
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

    /// Maps each row of `x` to a row of `out`.
    pub(super) fn apply(&self, x: &[f32], scratch: &mut ByteRows, out: &mut [f32]) {
        let (rows, row_words) = (x.len() / self.inputs, self.inputs.div_ceil(4));
        scratch.words.resize(rows * row_words, 0);
        scratch.units.clear();
        let bytes = bytemuck::cast_slice_mut(&mut scratch.words);
        let pairs = x.chunks_exact(self.inputs).zip(bytes.chunks_exact_mut(4 * row_words));
        scratch.units.extend(pairs.map(|(row, bytes)| math::quantise(row, self.zero, bytes)));
        match &self.packed {
            #[cfg(target_arch = "x86_64")]
            Packed::Vnni(kernel, panels) => {
                let left = Words { data: &scratch.words, rows, row_stride: row_words, word_stride: 1 };
                let rescale = Rescale {
                    row_units: &scratch.units,
                    offsets: &self.offsets,
                    column_units: &self.units,
                    bias: &self.bias,
                };
                kernel.multiply(left, panels, &rescale, out);
            }
            Packed::Portable(packed) => {
                let left = Matrix::from_slice_with_strides([rows, self.inputs], bytes, [4 * row_words, 1]);
                let (left, right) =
                    (GemmInputA::Unpacked(left.expect("rows of bytes")), GemmInputB::Packed(packed));
                let sums = bytemuck::cast_slice_mut(out);
                PORTABLE
                    .with(|executor| executor.gemm(sums, left, right, GemmOptions::default()))
                    .expect("the sizes agree");
                for (row, &unit) in out.chunks_exact_mut(self.outputs()).zip(&scratch.units) {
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
