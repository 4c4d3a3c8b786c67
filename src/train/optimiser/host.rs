//! The updates in plain loops, for weights that the host holds.

use candle_core::Result;
use rayon::prelude::*;

use super::{EPSILON, MOMENTUM, Moments, ROW_DECAY, ROW_EPSILON, Step, VARIANCE_DECAY, muon};
use crate::kernel::{Rows, math};
use crate::train::leaves::{Gradients, NO_ROW};
use crate::train::parameters::{INPUT_TABLES, Layer};

/// Keeps the moments of idle weights from becoming denormal, and slow.
const GRADIENT_OFFSET: f32 = 1e-15;
/// Work is cut at fixed places, so that sums do not depend on the number of threads.
const CHUNK: usize = 1 << 14;
const CHUNK_ROWS: usize = 64;

/// A run of a layer's weights that one rule updates.
struct Span<'a> {
    values: &'a mut [f32],
    mean: &'a mut [f32],
    square: &'a mut [f32],
    gradient: &'a [f32],
}

impl<'a> Span<'a> {
    fn split_off(&mut self, len: usize) -> Self {
        const WITHIN: &str = "a layer holds its maps";
        Self {
            values: self.values.split_off_mut(..len).expect(WITHIN),
            mean: self.mean.split_off_mut(..len).expect(WITHIN),
            square: self.square.split_off_mut(..len).expect(WITHIN),
            gradient: self.gradient.split_off(..len).expect(WITHIN),
        }
    }
}

pub fn update_layers(
    layers: &mut [Layer],
    moments: &mut [Moments<Vec<f32>>],
    shares: &[Gradients],
    mut step: Step,
) -> Result<()> {
    let sum = |layer: usize| {
        let mut sum: Vec<f32> = shares[0].layers[layer].flatten_all()?.to_vec1()?;
        for share in &shares[1..] {
            math::add_to(&mut sum, &share.layers[layer].flatten_all()?.to_vec1()?);
        }
        Ok((math::dot(&sum, &sum), sum))
    };
    let sums = (0..layers.len()).into_par_iter().map(sum).collect::<Result<Vec<_>>>()?;
    step.clip(sums.iter().map(|(squares, _)| squares).sum());

    let layers = (layers, moments, &sums).into_par_iter().enumerate();
    layers.for_each(|(index, (Layer { values, shape, .. }, Moments { mean, square }, (_, gradient)))| {
        let mut rest = Span { values, mean, square, gradient };
        if index >= step.muon_layers {
            return step.adam(rest);
        }
        let maps =
            shape.inputs.iter().map(|inputs| [*inputs, 1].map(|rows| rest.split_off(rows * shape.outputs)));
        maps.collect::<Vec<_>>().into_par_iter().for_each(|[matrix, bias]| {
            step.muon(matrix, shape.outputs, muon::gate_width(shape));
            step.adam(bias);
        });
    });
    Ok(())
}

impl Step {
    fn adam(self, span: Span) {
        let chunks = (
            span.values.par_chunks_mut(CHUNK),
            span.mean.par_chunks_mut(CHUNK),
            span.square.par_chunks_mut(CHUNK),
            span.gradient.par_chunks(CHUNK),
        );
        let stride = self.rate * self.correction;
        chunks.into_par_iter().for_each(|(values, mean, square, gradient)| {
            for (((value, mean), square), gradient) in values.iter_mut().zip(mean).zip(square).zip(gradient) {
                let gradient = gradient * self.scale + GRADIENT_OFFSET;
                *mean += (1.0 - MOMENTUM) * (gradient - *mean);
                *square += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *square);
                *value = *value * self.shrink - stride * *mean / (square.sqrt() + EPSILON);
            }
        });
    }

    /// Updates a matrix of `width` columns, `gate` columns at a time.
    fn muon(self, span: Span, width: usize, gate: usize) {
        let rows = span.values.len() / width;
        if rows == 0 {
            return;
        }
        let stride = self.rate * muon::adam_like_size(rows, gate);
        for first in (0..width).step_by(gate) {
            let parts = (0..rows).map(|row| row * width + first..row * width + first + gate);
            let mut update = Rows::zeros(rows, gate);
            for (update, part) in update.values.chunks_exact_mut(gate).zip(parts.clone()) {
                let each = span.mean[part.clone()].iter_mut().zip(&span.gradient[part]);
                for (update, (mean, gradient)) in update.iter_mut().zip(each) {
                    let gradient = gradient * self.scale + GRADIENT_OFFSET;
                    *mean += (1.0 - MOMENTUM) * (gradient - *mean);
                    // Nesterov's look ahead.
                    *update = gradient + MOMENTUM * (*mean - gradient);
                }
            }
            muon::orthogonalise(&mut update, self.fast);
            for (update, part) in update.values.chunks_exact(gate).zip(parts) {
                let each = span.values[part].iter_mut().zip(update);
                each.for_each(|(value, update)| *value = *value * self.shrink - stride * update);
            }
        }
    }
}

pub fn update_input_tables(
    tables: &mut [(String, Rows)],
    squares: &mut [Vec<f32>],
    shares: &[Gradients],
    rate: f32,
) -> Result<()> {
    let d_inputs =
        shares.par_iter().map(|share| Rows::from_tensor(&share.inputs)).collect::<Result<Vec<_>>>()?;
    for (index, ((_, table), squares)) in tables[..INPUT_TABLES].iter_mut().zip(squares).enumerate() {
        let mut uses = Vec::new();
        for (share, d_inputs) in shares.iter().zip(&d_inputs) {
            for lookup in share.lookups.iter().filter(|lookup| lookup.table == index) {
                let gradients = d_inputs.values.chunks_exact(d_inputs.width).map(|row| &row[lookup.column..]);
                uses.extend(lookup.rows.iter().copied().zip(gradients).filter(|used| used.0 != NO_ROW));
            }
        }
        update_table(table, squares, uses, rate);
    }
    Ok(())
}

/// Each of `uses` is a row, and a slice that starts with a part of its gradient.
pub fn update_table(table: &mut Rows, squares: &mut [f32], mut uses: Vec<(u32, &[f32])>, rate: f32) {
    let width = table.width;
    uses.par_sort_by_key(|used| used.0);
    let chunks = table.values.par_chunks_mut(CHUNK_ROWS * width).zip(squares.par_chunks_mut(CHUNK_ROWS));
    chunks.enumerate().for_each_init(
        || vec![0.0; width],
        |gradient, (chunk, (values, squares))| {
            let [start, end] = [chunk, chunk + 1]
                .map(|chunk| uses.partition_point(|used| (used.0 as usize) < chunk * CHUNK_ROWS));
            for same_row in uses[start..end].chunk_by(|a, b| a.0 == b.0) {
                gradient.fill(0.0);
                same_row.iter().for_each(|(_, part)| math::add_to(gradient, part));
                let row = same_row[0].0 as usize % CHUNK_ROWS;
                squares[row] = ROW_DECAY * squares[row] + math::dot(gradient, gradient) / width as f32;
                let stride = rate / (squares[row].sqrt() + ROW_EPSILON);
                values[row * width..]
                    .iter_mut()
                    .zip(&*gradient)
                    .for_each(|(value, gradient)| *value -= stride * gradient);
            }
        },
    );
}
