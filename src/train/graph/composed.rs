//! The layers in plain candle operations: the reference for the fused ones, and what any device can run.

use candle_core::{D, DType, Device, Result, Tensor};
use candle_nn::ops;

use super::attach::attach;
use super::cells::is_lstm;
use super::precision::Precision;
use crate::kernel::{Cell, Heads, Lanes, LayerShape, State};

/// A column with 1 for each row in a segment and 0 for each idle one.
pub fn live_rows(lanes: &Lanes, device: &Device) -> Result<Tensor> {
    Tensor::from_iter((0..lanes.rows()).map(|row| f32::from(lanes.is_live(row))), device)?.unsqueeze(1)
}

fn affine(
    x: &Tensor,
    weights: &Tensor,
    (first, inputs): (usize, usize),
    precision: Precision,
) -> Result<Tensor> {
    precision.product(x, &weights.narrow(0, first, inputs)?)?.broadcast_add(&weights.narrow(
        0,
        first + inputs,
        1,
    )?)
}

pub fn linear(x: &Tensor, weights: &Tensor, shape: &LayerShape, precision: Precision) -> Result<Tensor> {
    affine(x, weights, (0, shape.inputs[0]), precision)
}

/// Cuts `x` into `steps` equal runs of rows by halving. Candle pads the gradient of each slice to
/// the size of its source, so cutting them all from `x` itself would take quadratic time.
fn split(x: &Tensor, steps: usize) -> Result<Vec<Tensor>> {
    if steps == 1 {
        return Ok(vec![x.clone()]);
    }
    let (rows, half) = (x.dim(0)?, steps / 2);
    let cut = rows / steps * half;
    Ok([split(&x.narrow(0, 0, cut)?, half)?, split(&x.narrow(0, cut, rows - cut)?, steps - half)?].concat())
}

fn lstm_step(from_input: &Tensor, from_state: &Tensor, before: &State<Tensor>) -> Result<State<Tensor>> {
    let gates = (from_input + from_state)?.chunk(4, 1)?;
    let gate = |index: usize| ops::sigmoid(&gates[index].contiguous()?);
    let memory = ((gate(1)? * &before.memory)? + (gate(0)? * gates[2].tanh()?)?)?;
    Ok(State { output: (gate(3)? * memory.tanh()?)?, memory })
}

fn gru_step(from_input: &Tensor, from_state: &Tensor, before: &State<Tensor>) -> Result<State<Tensor>> {
    let (input, state) = (from_input.chunk(3, 1)?, from_state.chunk(3, 1)?);
    let gate = |index: usize| ops::sigmoid(&(&input[index] + &state[index])?);
    let candidate = (&input[2] + (gate(0)? * &state[2])?)?.tanh()?;
    let output = (&candidate + (gate(1)? * (&before.output - &candidate)?)?)?;
    Ok(State { output, memory: before.memory.clone() })
}

pub fn recurrent<C: Cell>(
    lanes: &Lanes,
    x: &Tensor,
    weights: &Tensor,
    shape: &LayerShape,
    precision: Precision,
) -> Result<Tensor> {
    let live = split(&live_rows(lanes, x.device())?, lanes.steps)?;
    let zeros = Tensor::zeros((lanes.count, shape.inputs[1]), DType::F32, x.device())?;
    let maps: Vec<_> = shape.maps().collect();
    let cell = if is_lstm::<C>() { lstm_step } else { gru_step };
    let mut directions = Vec::new();
    for (direction, &[input_map, (first, hidden)]) in maps.as_chunks().0.iter().enumerate() {
        let from_input = split(&affine(x, weights, input_map, precision)?, lanes.steps)?;
        let (matrix, bias) = (weights.narrow(0, first, hidden)?, weights.narrow(0, first + hidden, 1)?);
        let mut state = State { output: zeros.clone(), memory: zeros.clone() };
        let mut outputs = vec![zeros.clone(); lanes.steps];
        for step in lanes.order(direction) {
            let from_state = state.output.matmul(&matrix)?.broadcast_add(&bias)?;
            let State { output, memory } = cell(&from_input[step], &from_state, &state)?;
            state = State {
                output: output.broadcast_mul(&live[step])?,
                memory: memory.broadcast_mul(&live[step])?,
            };
            outputs[step] = state.output.clone();
        }
        directions.push(Tensor::cat(&outputs, 0)?);
    }
    Tensor::cat(&directions, 1)?.contiguous()
}

pub fn attention(lanes: &Lanes, qkv: &Tensor, positions: &Tensor, heads: Heads) -> Result<Tensor> {
    let (steps, count, device) = (lanes.steps, lanes.count, qkv.device());
    let parts =
        qkv.reshape((steps, count, 3, heads.count, heads.width))?.permute((2, 1, 3, 0, 4))?.contiguous()?;
    let scores = (parts.get(0)? * f64::from(heads.scale()))?.matmul(&parts.get(1)?.t()?)?;

    let pairs = || (0..steps).flat_map(|query| (0..steps).map(move |key| (query, key)));
    let chosen = Tensor::from_iter(pairs().map(|(query, key)| heads.position(query, key) as u32), device)?;
    // A product with a one-hot matrix, because the gradient of an index is slow on a GPU.
    let one_hot =
        Tensor::arange(0, heads.span() as u32, device)?.unsqueeze(1)?.broadcast_eq(&chosen.unsqueeze(0)?)?;
    let bias = positions.reshape((heads.count, heads.span()))?.matmul(&one_hot.to_dtype(DType::F32)?)?;
    let too_far = pairs().map(|(query, key)| u8::from(heads.local && query.abs_diff(key) > heads.radius));
    let too_far = Tensor::from_iter(too_far, device)?.reshape((1, 1, steps, steps))?;

    let mut owners = vec![0u32; count * steps];
    for (owner, segment) in (1..).zip(lanes.segments()) {
        owners[segment.lane * steps + segment.start..][..segment.len].fill(owner);
    }
    let owners = Tensor::from_vec(owners, (count, 1, steps, 1), device)?;
    let hidden = owners.broadcast_ne(&owners.t()?)?.broadcast_maximum(&too_far)?.to_dtype(DType::F32)?;

    let scores = scores.broadcast_add(&bias.reshape((1, heads.count, steps, steps))?)?;
    let weights = softmax(&scores, &(hidden * -1e4)?)?;
    let mixed = weights.matmul(&parts.get(2)?)?.permute((2, 0, 1, 3))?.reshape((lanes.rows(), ()))?;
    mixed.broadcast_mul(&live_rows(lanes, device)?)
}

/// The softmax of `scores + mask`. Candle's fast softmax has no gradient, so this gives it one.
fn softmax(scores: &Tensor, mask: &Tensor) -> Result<Tensor> {
    let weights = candle_nn::ops::softmax_last_dim(&scores.detach().broadcast_add(mask)?)?;
    attach(scores, mask, weights.clone(), move |_, _, d_weights| {
        let product = (d_weights * &weights)?;
        Ok(((&product - weights.broadcast_mul(&product.sum_keepdim(D::Minus1)?)?)?, None))
    })
}
