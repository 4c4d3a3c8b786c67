//! The fused and int8 layers against the composed ones, and gradients against finite differences.

mod gru;

use candle_core::{Device, Tensor, Var};
use judou::kernel::{Backend, Heads, Int8, Int8Kernel, Lanes, LayerShape, Lstm, NARROW, Quantised, Rows};
use judou::train::graph::{Graph, Kernels};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const WIDTH: usize = 18;

#[derive(Clone, Copy, Debug)]
enum Layer {
    Linear,
    Lstm { directions: usize, hidden: usize },
    Attention { local: bool },
}

const LAYERS: [Layer; 5] = [
    Layer::Linear,
    // A whole number of vectors, which has a step of its own.
    Layer::Lstm { directions: 1, hidden: 32 },
    Layer::Lstm { directions: 2, hidden: 19 },
    Layer::Attention { local: true },
    Layer::Attention { local: false },
];

fn heads(local: bool) -> Heads {
    Heads { count: 2, width: WIDTH / 6, radius: 5, local }
}

impl Layer {
    /// Odd sizes, so that every kernel has a remainder to deal with.
    fn shape(self) -> LayerShape {
        match self {
            Self::Linear => LayerShape::linear(WIDTH, 71),
            Self::Lstm { directions, hidden } => LayerShape::recurrent::<Lstm>(WIDTH, hidden, directions),
            Self::Attention { local } => heads(local).positions(),
        }
    }

    fn run<B: Backend>(self, backend: &B, x: &B::Value, weights: &B::Weights) -> B::Value {
        match self {
            Self::Linear => backend.linear(x, weights),
            Self::Lstm { .. } => backend.recurrent::<Lstm>(x, weights),
            Self::Attention { local } => backend.attention(x, weights, heads(local)),
        }
        .unwrap()
    }

    fn operands(self) -> [Vec<f32>; 2] {
        [noise(lanes().rows() * WIDTH, 1.0, 1), noise(self.shape().rows() * self.shape().outputs, 0.3, 2)]
    }

    /// The output, and the gradients of a fixed random projection of it.
    fn through_graph(self, kernels: Kernels, device: &Device, [x, weights]: &[Vec<f32>; 2]) -> [Vec<f32>; 3] {
        let x = Var::from_slice(x, (lanes().rows(), WIDTH), device).unwrap();
        let weights = Var::from_slice(weights, (self.shape().rows(), self.shape().outputs), device).unwrap();
        let out =
            self.run(&Graph::new(lanes(), kernels, 0.0, 0), &x, &(weights.as_tensor().clone(), self.shape()));
        let projection = Tensor::from_vec(noise(out.elem_count(), 1.0, 3), out.shape(), device).unwrap();
        let store = (&out * projection).unwrap().sum_all().unwrap().backward().unwrap();
        [&out, store.get(&x).unwrap(), store.get(&weights).unwrap()]
            .map(|tensor| tensor.flatten_all().unwrap().to_vec1().unwrap())
    }
}

fn lanes() -> Lanes {
    let mut lanes = Lanes::new(41, 7);
    for (lane, lengths) in [&[41][..], &[1, 39], &[7, 7, 7], &[], &[35], &[20, 20], &[2]].iter().enumerate() {
        for &len in *lengths {
            lanes.push(lane, len);
        }
    }
    lanes
}

fn noise(len: usize, bound: f32, seed: u64) -> Vec<f32> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    (0..len).map(|_| random.random_range(-bound..bound)).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    let size = expected.iter().fold(0.0f32, |top, value| top.max(value.abs()));
    assert!(size > 0.0, "{what:?} is all zeros");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance * size,
            "{what:?}: {found} for {expected}, among sizes to {size}"
        );
    }
}

fn assert_matches_composed(kernels: Kernels, device: &Device, tolerance: f32) {
    for layer in LAYERS {
        let expected = layer.through_graph(Kernels::Composed, &Device::Cpu, &layer.operands());
        let found = layer.through_graph(kernels, device, &layer.operands());
        for (part, (found, expected)) in
            ["output", "input gradient", "weight gradient"].iter().zip(found.iter().zip(&expected))
        {
            assert_close(found, expected, tolerance, (layer, kernels, part));
        }
    }
}

#[test]
fn fused_layers_match_the_composed_ones() {
    assert_matches_composed(Kernels::F32, &Device::Cpu, 3e-4);
    assert_matches_composed(Kernels::Fast, &Device::Cpu, 2e-2);
}

#[cfg(feature = "cuda")]
#[test]
fn cuda_layers_match_the_composed_ones() {
    let device = judou::kernel::Processor::Cuda.open().unwrap();
    assert_matches_composed(Kernels::Fast, &device, 5e-3);
    assert_matches_composed(Kernels::Composed, &device, 5e-3);
}

#[test]
fn gradients_match_finite_differences() {
    const NUDGE: f32 = 0.01;
    for layer in LAYERS {
        let [out, gradients @ ..] = layer.through_graph(Kernels::F32, &Device::Cpu, &layer.operands());
        let projection = noise(out.len(), 1.0, 3);
        for (operand, gradient) in gradients.iter().enumerate() {
            let loss = |index: usize, nudge: f32| {
                let mut operands = layer.operands();
                operands[operand][index] += nudge;
                let [out, ..] = layer.through_graph(Kernels::F32, &Device::Cpu, &operands);
                out.iter().zip(&projection).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>()
            };
            let indices = || (0..gradient.len()).step_by(gradient.len().div_ceil(23));
            let numeric: Vec<f32> = indices()
                .map(|index| (loss(index, NUDGE) - loss(index, -NUDGE)) as f32 / (2.0 * NUDGE))
                .collect();
            assert_close(
                &indices().map(|index| gradient[index]).collect::<Vec<_>>(),
                &numeric,
                5e-3,
                (layer, operand),
            );
        }
    }
}

#[test]
fn int8_layers_match_the_composed_ones_on_every_kernel() {
    for (layer, limit) in LAYERS.into_iter().flat_map(|layer| [(layer, NARROW), (layer, i8::MAX)]) {
        let ([x, weights], shape, unit) = (layer.operands(), layer.shape(), 0.3 / f32::from(limit));
        let [expected, ..] = layer.through_graph(Kernels::Composed, &Device::Cpu, &layer.operands());
        for kernel in Int8Kernel::ALL {
            let maps = shape.maps().map(|(first, inputs)| {
                let (matrix, rest) = weights[first * shape.outputs..].split_at(inputs * shape.outputs);
                let bytes: Vec<i8> = matrix.iter().map(|weight| (weight / unit).round() as i8).collect();
                Quantised::on(kernel, &bytes, &vec![unit; shape.outputs], &rest[..shape.outputs])
            });
            if let Some(maps) = maps.collect() {
                let found = layer.run(&Int8(&lanes()), &Rows { values: x.clone(), width: WIDTH }, &maps);
                assert_close(&found.values, &expected, 3e-2, (layer, kernel, limit));
            }
        }
    }
}

#[test]
fn every_kernel_multiplies_narrow_weights_exactly() {
    let mut random = Pcg64Mcg::seed_from_u64(4);
    for round in 0..200 {
        let [rows, inputs, outputs] = [70, 140, 200].map(|most| random.random_range(1..most));
        // Half the rounds have nothing but the largest values, where a byte would overflow.
        let mut draw = |count: usize| -> Vec<i8> {
            let values = (0..count).map(|_| random.random_range(-NARROW..=NARROW));
            values.map(|value| if round % 2 == 0 { value } else { NARROW * (value | 1).signum() }).collect()
        };
        let (mut x, weights) = (draw(rows * inputs), draw(inputs * outputs));
        // This makes each row's unit 1.
        x.iter_mut().step_by(inputs).for_each(|first| *first = NARROW);
        let product = |row: &[i8], column: usize| {
            let terms = row.iter().zip(weights[column..].iter().step_by(outputs));
            terms.map(|(&a, &b)| f32::from(a) * f32::from(b)).sum::<f32>()
        };
        let expected: Vec<f32> =
            x.chunks(inputs).flat_map(|row| (0..outputs).map(|column| product(row, column))).collect();

        let x = Rows { values: x.into_iter().map(f32::from).collect(), width: inputs };
        let on = |kernel| {
            Some((kernel, Quantised::on(kernel, &weights, &vec![1.0; outputs], &vec![0.0; outputs])?))
        };
        for (kernel, map) in Int8Kernel::ALL.into_iter().filter_map(on) {
            let found = Int8(&lanes()).linear(&x, &vec![map]).unwrap();
            assert!(found.values == expected, "{kernel:?} on {rows}×{inputs}×{outputs}");
        }
    }
}
