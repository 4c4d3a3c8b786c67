//! The fused and int8 layers against the composed ones, and gradients against finite differences.

use candle_core::{Device, Tensor, Var};

use super::{Graph, Kernels};
use crate::kernel::tests::{assert_close, lanes, noise};
use crate::kernel::{Backend, Gru, Heads, Int8, LayerShape, Lstm, NARROW, Quantised, Rows, round_columns};

const WIDTH: usize = 18;

#[derive(Clone, Copy, Debug)]
enum Layer {
    Linear,
    Lstm { directions: usize, hidden: usize },
    Gru,
    Attention { local: bool },
}

const LAYERS: [Layer; 6] = [
    Layer::Linear,
    // A whole number of vectors, which has a step of its own.
    Layer::Lstm { directions: 1, hidden: 32 },
    Layer::Lstm { directions: 2, hidden: 19 },
    Layer::Gru,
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
            Self::Gru => LayerShape::recurrent::<Gru>(WIDTH, 7, 1),
            Self::Attention { local } => heads(local).positions(),
        }
    }

    fn run<B: Backend<Error: std::fmt::Debug>>(
        self,
        backend: &B,
        x: &B::Value,
        weights: &B::Weights,
    ) -> B::Value {
        match self {
            Self::Linear => backend.linear(x, weights),
            Self::Lstm { .. } => backend.recurrent::<Lstm>(x, weights),
            Self::Gru => backend.recurrent::<Gru>(x, weights),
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

#[test]
fn half_precision_is_near_full_but_not_the_same() {
    assert_matches_composed(Kernels::Half, &Device::Cpu, 2e-2);
    let run = |kernels| Layer::Linear.through_graph(kernels, &Device::Cpu, &Layer::Linear.operands());
    assert!(run(Kernels::Half).iter().zip(run(Kernels::Composed)).all(|(half, full)| *half != full));
}

#[cfg(feature = "cuda")]
#[test]
fn cuda_layers_match_the_composed_ones() {
    let device = super::Processor::Cuda.open().unwrap();
    assert_matches_composed(Kernels::Fast, &device, 2e-2);
    assert_matches_composed(Kernels::F32, &device, 5e-3);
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
fn int8_layers_match_the_composed_ones() {
    // The last gives the two directions inputs of different precision.
    let limits: [fn(usize) -> i8; 3] = [|_| NARROW, |_| i8::MAX, |map| [NARROW, i8::MAX][map / 2]];
    for (layer, limit) in LAYERS.into_iter().flat_map(|layer| limits.map(|limit| (layer, limit))) {
        let ([x, weights], shape) = (layer.operands(), layer.shape());
        let [expected, ..] = layer.through_graph(Kernels::Composed, &Device::Cpu, &layer.operands());
        let maps = shape.maps().enumerate().map(|(map, (first, inputs))| {
            let (matrix, rest) = weights[first * shape.outputs..].split_at(inputs * shape.outputs);
            let (bytes, units) = round_columns(matrix, shape.outputs, limit(map));
            Quantised::new(bytemuck::cast_vec::<i8, u8>(bytes).into(), units, rest[..shape.outputs].into())
        });
        let found = layer.run(&Int8::new(&lanes()), &Rows { values: x, width: WIDTH }, &maps.collect());
        assert_close(&found.values, &expected, 3e-2, layer);
    }
}
