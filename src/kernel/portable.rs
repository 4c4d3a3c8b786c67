//! Int8 products on rten-gemm, for processors that judou has no kernel of its own for.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

// rten-gemm hands any larger product to the thread pool, which costs more than the product and sets
// the pool's threads against judou's one worker a core.
const MOST_COLUMNS: usize = 128;
const MOST_ROWS: usize = 64;

thread_local! {
    // An executor cannot be sent between threads.
    static EXECUTOR: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

/// A right operand, in blocks of columns.
pub struct Portable {
    blocks: Vec<PackedBMatrix<i8>>,
    inputs: usize,
    outputs: usize,
}

impl Portable {
    pub fn new(weights: &[i8], outputs: usize) -> Self {
        let inputs = weights.len() / outputs;
        let block = |first: usize| {
            let shape = [inputs, MOST_COLUMNS.min(outputs - first)];
            let matrix = Matrix::from_slice_with_strides(shape, &weights[first..], [outputs, 1]);
            EXECUTOR.with(|executor| executor.prepack_b(matrix.expect("columns of the weights")))
        };
        Self { blocks: (0..outputs).step_by(MOST_COLUMNS).map(block).collect(), inputs, outputs }
    }

    /// Whether 8-bit inputs could overflow.
    pub fn may_saturate() -> bool {
        EXECUTOR.with(GemmExecutor::may_saturate)
    }

    /// `left` has a row every `stride` bytes.
    pub fn sums(&self, left: &[u8], stride: usize, out: &mut [i32]) {
        let mut scratch = vec![0; MOST_ROWS.min(left.len() / stride) * MOST_COLUMNS];
        for (left, out) in left.chunks(MOST_ROWS * stride).zip(out.chunks_mut(MOST_ROWS * self.outputs)) {
            let rows = left.len() / stride;
            let left = Matrix::from_slice_with_strides([rows, self.inputs], left, [stride, 1])
                .expect("rows of bytes");
            for (first, block) in (0..).step_by(MOST_COLUMNS).zip(&self.blocks) {
                let (sums, options) = (&mut scratch[..rows * block.cols()], GemmOptions::default());
                EXECUTOR
                    .with(|executor| {
                        executor.gemm(sums, GemmInputA::Unpacked(left), GemmInputB::Packed(block), options)
                    })
                    .expect("the sizes agree");
                for (out, sums) in out.chunks_exact_mut(self.outputs).zip(sums.chunks_exact(block.cols())) {
                    out[first..][..sums.len()].copy_from_slice(sums);
                }
            }
        }
    }
}
