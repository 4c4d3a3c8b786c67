//! AdamW for the layers, and Adagrad with one rate a row for the embedding tables.

use rayon::prelude::*;

use super::{Gradients, Parameters, Settings};
use crate::kernel::{Rows, math};

const MOMENTUM: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.99;
/// The largest norm of the gradient of the loss per character.
const CLIP: f32 = 0.5;
/// Keeps a row's first step small when its gradient is.
const FIRST_ROW_SQUARES: f32 = 1e-4;
/// Adagrad alone would bring common rows to a halt.
const ROW_DECAY: f32 = 0.999;
/// Work is cut at fixed places, so that sums do not depend on the number of threads.
const CHUNK: usize = 1 << 14;
const CHUNK_ROWS: usize = 64;

pub struct Optimiser {
    /// For each layer, the running mean of the gradient and that of its square.
    moments: Vec<[Vec<f32>; 2]>,
    /// For each table, the decaying sum of each row's mean squared gradient.
    row_squares: Vec<Vec<f32>>,
}

impl Optimiser {
    pub fn new(parameters: &Parameters) -> Self {
        let moments = parameters.layers.iter().map(|layer| [(); 2].map(|()| vec![0.0; layer.values.len()]));
        let rows = parameters
            .tables
            .iter()
            .map(|(_, table)| vec![FIRST_ROW_SQUARES; table.values.len() / table.width]);
        Self { moments: moments.collect(), row_squares: rows.collect() }
    }

    /// Everything that a resumed run needs, in a fixed order.
    pub fn state(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.moments.iter_mut().flatten().chain(&mut self.row_squares)
    }

    /// Takes step number `step`, from 0, at `pace` times the full learning rates.
    pub fn update(
        &mut self,
        parameters: &mut Parameters,
        shares: &mut [Gradients],
        settings: &Settings,
        step: u64,
        pace: f32,
    ) {
        let characters = shares.iter().map(|share| share.characters).sum::<usize>().max(1) as f32;
        let norm = sum_into_first(shares).sqrt() / characters;
        let scale = (CLIP / norm).min(1.0) / characters;

        let unbias = |decay: f32| 1.0 - decay.powf((step + 1) as f32);
        let rate = pace * settings.learning_rate;
        let (stride, shrink) =
            (rate * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM), 1.0 - rate * settings.weight_decay);
        for ((layer, [mean, square]), gradient) in
            parameters.layers.iter_mut().zip(&mut self.moments).zip(&shares[0].layers)
        {
            let chunks = (
                layer.values.par_chunks_mut(CHUNK),
                mean.par_chunks_mut(CHUNK),
                square.par_chunks_mut(CHUNK),
                gradient.par_chunks(CHUNK),
            );
            chunks.into_par_iter().for_each(|(values, mean, square, gradient)| {
                for (((value, mean), square), gradient) in
                    values.iter_mut().zip(mean).zip(square).zip(gradient)
                {
                    // The offset keeps the moments of idle weights from becoming denormal, and slow.
                    let gradient = gradient * scale + 1e-15;
                    *mean += (1.0 - MOMENTUM) * (gradient - *mean);
                    *square += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *square);
                    *value = *value * shrink - stride * *mean / (square.sqrt() + 1e-9);
                }
            });
        }
        for (index, ((_, table), squares)) in
            parameters.tables.iter_mut().zip(&mut self.row_squares).enumerate()
        {
            update_table(table, squares, shares, index, pace * settings.embedding_rate);
        }
    }
}

/// Adds every share's layer gradients to the first's, and returns the squared norm of the sum.
fn sum_into_first(shares: &mut [Gradients]) -> f32 {
    let (first, others) = shares.split_first_mut().expect("a step has a worker");
    let mut squares = Vec::new();
    for (index, layer) in first.layers.iter_mut().enumerate() {
        squares.par_extend(layer.par_chunks_mut(CHUNK).enumerate().map(|(chunk, sums)| {
            others.iter().for_each(|other| math::add_to(sums, &other.layers[index][chunk * CHUNK..]));
            math::dot(sums, sums)
        }));
    }
    squares.iter().sum()
}

fn update_table(table: &mut Rows, squares: &mut [f32], shares: &[Gradients], index: usize, rate: f32) {
    let width = table.width;
    let mut uses: Vec<(u32, u32, u32)> = Vec::new();
    for (share, gradients) in (0..).zip(shares) {
        uses.extend(gradients.uses[index].iter().map(|used| (used.row, share, used.offset)));
    }
    uses.par_sort_unstable();
    let chunks = table.values.par_chunks_mut(CHUNK_ROWS * width).zip(squares.par_chunks_mut(CHUNK_ROWS));
    chunks.enumerate().for_each_init(
        || vec![0.0; width],
        |gradient, (chunk, (values, squares))| {
            let [start, end] = [chunk, chunk + 1]
                .map(|chunk| uses.partition_point(|used| (used.0 as usize) < chunk * CHUNK_ROWS));
            for same_row in uses[start..end].chunk_by(|a, b| a.0 == b.0) {
                gradient.fill(0.0);
                for &(_, share, offset) in same_row {
                    math::add_to(gradient, &shares[share as usize].embeddings[offset as usize..]);
                }
                let row = same_row[0].0 as usize % CHUNK_ROWS;
                squares[row] = ROW_DECAY * squares[row] + math::dot(gradient, gradient) / width as f32;
                let stride = rate / (squares[row].sqrt() + 1e-6);
                values[row * width..]
                    .iter_mut()
                    .zip(&*gradient)
                    .for_each(|(value, gradient)| *value -= stride * gradient);
            }
        },
    );
}
