//! Whole layers on the CPU, forward and backward, for training.

use super::cells::Trainable;
use super::float::Matrix;
use super::prepared::Prepared;
use crate::kernel::{Lanes, LayerShape, Rows, State, math};

/// One affine map within a layer's weights.
#[derive(Clone, Copy)]
struct Affine<'a> {
    matrix: Matrix<'a>,
    bias: &'a [f32],
}

fn maps<'a>(weights: &'a Rows, shape: &LayerShape) -> Vec<Affine<'a>> {
    let map = |(first, inputs)| Affine {
        matrix: Matrix::new(weights.span(first, inputs), weights.width),
        bias: weights.row(first + inputs),
    };
    shape.maps().map(map).collect()
}

fn matrix(rows: &Rows) -> Matrix<'_> {
    Matrix::new(&rows.values, rows.width)
}

impl Affine<'_> {
    fn apply(self, x: &Rows, fast: bool) -> Rows {
        let mut values = self.bias.repeat(x.values.len() / x.width);
        Prepared::weights(self.matrix, fast).multiply(matrix(x), &mut values, true);
        Rows { values, width: self.bias.len() }
    }
}

/// Appends the gradient of each map that took one of `inputs` and whose output has the gradient `d_out`.
fn push_gradients(inputs: &[Matrix], widths: &[usize], d_out: &Rows, fast: bool, d_weights: &mut Vec<f32>) {
    let mut d_bias = vec![0.0; d_out.width];
    d_out.values.chunks_exact(d_out.width).for_each(|row| math::add_to(&mut d_bias, row));
    let prepared = Prepared::new(matrix(d_out), fast);
    for (input, width) in inputs.iter().zip(widths) {
        let start = d_weights.len();
        d_weights.resize(start + width * d_out.width, 0.0);
        prepared.multiply(input.t(), &mut d_weights[start..], false);
        d_weights.extend_from_slice(&d_bias);
    }
}

pub fn linear(x: &Rows, weights: &Rows, shape: &LayerShape, fast: bool) -> Rows {
    maps(weights, shape)[0].apply(x, fast)
}

/// The gradients of `x` and `weights`.
pub fn linear_backward(
    x: &Rows,
    weights: &Rows,
    shape: &LayerShape,
    d_out: &Rows,
    fast: bool,
) -> (Rows, Vec<f32>) {
    let mut d_x = Rows::zeros(x.values.len() / x.width, x.width);
    Prepared::weights(maps(weights, shape)[0].matrix.t(), fast).multiply(
        matrix(d_out),
        &mut d_x.values,
        false,
    );
    let mut d_weights = Vec::with_capacity(weights.values.len());
    push_gradients(&[matrix(x)], &shape.inputs, d_out, fast, &mut d_weights);
    (d_x, d_weights)
}

impl State<Rows> {
    fn zeros(rows: usize, width: usize) -> Self {
        Self { output: Rows::zeros(rows, width), memory: Rows::zeros(rows, width) }
    }

    fn row(&self, row: usize) -> State<&[f32]> {
        State { output: self.output.row(row), memory: self.memory.row(row) }
    }

    fn row_mut(&mut self, row: usize) -> State<&mut [f32]> {
        State { output: self.output.row_mut(row), memory: self.memory.row_mut(row) }
    }

    fn copy_row(&mut self, from: usize, to: usize) {
        for Rows { values, width } in [&mut self.output, &mut self.memory] {
            values.copy_within(from * *width..(from + 1) * *width, to * *width);
        }
    }

    fn reset(&mut self, row: usize) {
        self.output.row_mut(row).fill(0.0);
        self.memory.row_mut(row).fill(0.0);
    }
}

/// What one direction of a recurrent layer keeps for its backward pass.
pub struct Activations {
    gates: Rows,
    /// One step longer than the batch: a step of zeros stands before the direction's first.
    states: State<Rows>,
}

/// The first rows of the states before and after `step`.
fn state_rows(lanes: &Lanes, direction: usize, step: usize) -> (usize, usize) {
    ((step + direction) * lanes.count, (step + 1 - direction) * lanes.count)
}

pub fn recurrent<C: Trainable>(
    lanes: &Lanes,
    x: &Rows,
    weights: &Rows,
    shape: &LayerShape,
    fast: bool,
) -> (Rows, Vec<Activations>) {
    let (count, hidden) = (lanes.count, shape.inputs[1]);
    let mut out = Rows::zeros(lanes.rows(), hidden * shape.inputs.len() / 2);
    let mut from_state = Rows::zeros(count, shape.outputs);
    let mut kept = Vec::new();
    for (direction, &[input_map, state_map]) in maps(weights, shape).as_chunks().0.iter().enumerate() {
        let mut gates = input_map.apply(x, fast);
        let mut states = State::zeros(lanes.rows() + count, hidden);
        let prepared = Prepared::weights(state_map.matrix, fast);
        for step in lanes.order(direction) {
            let (before_row, after_row) = state_rows(lanes, direction, step);
            from_state
                .values
                .chunks_exact_mut(shape.outputs)
                .for_each(|row| row.copy_from_slice(state_map.bias));
            prepared.multiply(
                Matrix::new(states.output.span(before_row, count), hidden),
                &mut from_state.values,
                true,
            );
            for (lane, row) in
                (step * count..(step + 1) * count).enumerate().filter(|&(_, row)| lanes.is_live(row))
            {
                states.copy_row(before_row + lane, after_row + lane);
                C::forward(gates.row_mut(row), from_state.row(lane), states.row_mut(after_row + lane));
                let output = states.output.row(after_row + lane);
                out.row_mut(row)[direction * hidden..][..hidden].copy_from_slice(output);
            }
        }
        kept.push(Activations { gates, states });
    }
    (out, kept)
}

/// The gradients of `x` and `weights`.
pub fn recurrent_backward<C: Trainable>(
    lanes: &Lanes,
    x: &Rows,
    weights: &Rows,
    shape: &LayerShape,
    kept: Vec<Activations>,
    d_out: &Rows,
    fast: bool,
) -> (Rows, Vec<f32>) {
    let (count, hidden) = (lanes.count, shape.inputs[1]);
    let mut d_x = Rows::zeros(lanes.rows(), x.width);
    let mut d_weights = Vec::with_capacity(weights.values.len());
    let maps = maps(weights, shape);
    for (direction, (&[input_map, state_map], kept)) in maps.as_chunks().0.iter().zip(kept).enumerate() {
        let Activations { mut gates, states } = kept;
        let mut d_from_state = Rows::zeros(lanes.rows(), if C::SUMS_MAPS { 0 } else { shape.outputs });
        let mut gradient = State::zeros(count, hidden);
        let prepared = Prepared::weights(state_map.matrix.t(), fast);
        for step in lanes.order(direction).rev() {
            let (before_row, after_row) = state_rows(lanes, direction, step);
            for (lane, row) in (step * count..(step + 1) * count).enumerate() {
                if lanes.is_live(row) {
                    math::add_to(gradient.output.row_mut(lane), &d_out.row(row)[direction * hidden..]);
                    let (before, memory) =
                        (states.row(before_row + lane), states.memory.row(after_row + lane));
                    C::backward(
                        gates.row_mut(row),
                        d_from_state.row_mut(row),
                        before,
                        memory,
                        gradient.row_mut(lane),
                    );
                } else {
                    gates.row_mut(row).fill(0.0);
                    gradient.reset(lane);
                }
            }
            let d_step = if C::SUMS_MAPS { &gates } else { &d_from_state }.span(step * count, count);
            prepared.multiply(Matrix::new(d_step, shape.outputs), &mut gradient.output.values, true);
        }
        Prepared::weights(input_map.matrix.t(), fast).multiply(
            matrix(&gates),
            &mut d_x.values,
            direction > 0,
        );
        let earlier = Matrix::new(states.output.span(direction * count, lanes.rows()), hidden);
        if C::SUMS_MAPS {
            push_gradients(&[matrix(x), earlier], &shape.inputs, &gates, fast, &mut d_weights);
        } else {
            push_gradients(&[matrix(x)], &[x.width], &gates, fast, &mut d_weights);
            push_gradients(&[earlier], &[hidden], &d_from_state, fast, &mut d_weights);
        }
    }
    (d_x, d_weights)
}
