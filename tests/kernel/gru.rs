//! The fused GRU against the same layer in plain candle operations.

use candle_core::{Device, Tensor, Var};
use judou::kernel::{Backend, Gru, Lanes, LayerShape};
use judou::train::graph::{Graph, Kernels};

fn waves(rows: usize, columns: usize, pitch: f32) -> Tensor {
    let values = (0..rows * columns).map(|i| 0.6 * ((i * i % 997) as f32 * pitch).sin());
    Tensor::from_vec(values.collect(), (rows, columns), &Device::Cpu).unwrap()
}

/// The output, and the gradients of the input and the weights.
fn run(kernels: Kernels) -> [Tensor; 3] {
    let mut lanes = Lanes::new(9, 2);
    for (lane, len) in [(0, 9), (1, 3), (1, 4)] {
        lanes.push(lane, len);
    }
    let shape = LayerShape::recurrent::<Gru>(5, 7, 1);
    let x = Var::from_tensor(&waves(lanes.rows(), 5, 0.7)).unwrap();
    let weights = Var::from_tensor(&waves(shape.rows(), shape.outputs, 1.3)).unwrap();
    let d_out = waves(lanes.rows(), 7, 2.1);
    let out = Graph::new(lanes, kernels, 0.0, 0)
        .recurrent::<Gru>(&x, &(weights.as_tensor().clone(), shape))
        .unwrap();
    let store = (&out * d_out).unwrap().backward().unwrap();
    [out, store.get(&x).unwrap().clone(), store.get(&weights).unwrap().clone()]
}

#[test]
fn fused_outputs_and_gradients_match_the_composed_ones() {
    let largest = |tensor: &Tensor| tensor.abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap();
    for (fused, composed) in run(Kernels::F32).iter().zip(run(Kernels::Composed)) {
        assert!(largest(&composed) > 0.1);
        assert!(largest(&(fused - composed).unwrap()) < 2e-3);
    }
}
