//! The gradients of self-attention on the CPU, a segment, a head and a block of queries at a time.

use std::ops::Range;

use super::float::Matrix;
use crate::kernel::attention::{OUT_OF_SIGHT, biases};
use crate::kernel::{Heads, Lanes, Rows, Segment, math};

/// Small enough that local attention computes few scores outside its band.
const BLOCK: usize = 32;
/// Keys are taken in whole vectors, past the end of the segment if need be.
const VECTOR: usize = 16;

/// One head's view of one segment.
struct Head {
    sizes: Heads,
    /// Already scaled.
    queries: Rows,
    keys: Rows,
    values: Rows,
    /// The bias of each distance from `-len` on.
    bias: Vec<f32>,
    len: usize,
}

fn gather(lanes: &Lanes, segment: Segment, source: &Rows, part: usize, width: usize) -> Rows {
    let mut values = Vec::with_capacity((segment.len + VECTOR) * width);
    lanes
        .rows_of(segment)
        .for_each(|row| values.extend_from_slice(&source.row(row)[part * width..][..width]));
    values.resize((segment.len + VECTOR) * width, 0.0);
    Rows { values, width }
}

fn scatter(lanes: &Lanes, segment: Segment, source: &Rows, part: usize, target: &mut Rows) {
    for (row, values) in lanes.rows_of(segment).zip(source.values.chunks_exact(source.width)) {
        target.row_mut(row)[part * source.width..][..source.width].copy_from_slice(values);
    }
}

fn rows<'a>(source: &'a Rows, range: &Range<usize>) -> Matrix<'a> {
    Matrix::new(source.span(range.start, range.len()), source.width)
}

impl Head {
    fn new(
        lanes: &Lanes,
        segment: Segment,
        qkv: &Rows,
        positions: &[f32],
        sizes: Heads,
        head: usize,
    ) -> Self {
        let [mut queries, keys, values] =
            [0, 1, 2].map(|part| gather(lanes, segment, qkv, part * sizes.count + head, sizes.width));
        let (scale, len) = (sizes.scale(), segment.len);
        queries.values.iter_mut().for_each(|value| *value *= scale);
        let mut bias = biases(positions, sizes, head, len, 1);
        bias.reverse();
        bias.resize(2 * len + VECTOR, 0.0);
        Self { sizes, queries, keys, values, bias, len }
    }

    /// Each block of queries, with the keys that it can see.
    fn blocks(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let reach = if self.sizes.local { self.sizes.radius } else { self.len };
        (0..self.len).step_by(BLOCK).map(move |first| {
            let end = self.len.min(first + BLOCK);
            let start = first.saturating_sub(reach);
            (first..end, start..start + (self.len.min(end + reach) - start).next_multiple_of(VECTOR))
        })
    }

    fn weigh(&self, queries: &Range<usize>, keys: &Range<usize>, weights: &mut Vec<f32>) {
        weights.resize(queries.len() * keys.len(), 0.0);
        rows(&self.queries, queries).multiply(rows(&self.keys, keys).t(), weights, false);
        for (query, row) in queries.clone().zip(weights.chunks_exact_mut(keys.len())) {
            math::add_to(row, &self.bias[self.len + keys.start - query..]);
            row[keys.len().min(self.len - keys.start)..].fill(OUT_OF_SIGHT);
            math::softmax(row);
        }
    }
}

/// The gradients of `qkv` and `positions`. The weights are computed again, not kept.
pub fn backward(
    lanes: &Lanes,
    qkv: &Rows,
    positions: &[f32],
    sizes: Heads,
    d_out: &Rows,
) -> (Rows, Vec<f32>) {
    let mut d_qkv = Rows::zeros(lanes.rows(), qkv.width);
    let mut d_positions = vec![0.0; positions.len()];
    let (mut weights, mut d_scores) = (Vec::new(), Vec::new());
    for &segment in lanes.segments() {
        for index in 0..sizes.count {
            let head = Head::new(lanes, segment, qkv, positions, sizes, index);
            let d_mixed = gather(lanes, segment, d_out, index, sizes.width);
            let [mut d_queries, mut d_keys, mut d_values] =
                [(); 3].map(|()| Rows::zeros(head.len + VECTOR, sizes.width));
            let mut d_bias = vec![0.0; head.bias.len()];
            for (queries, keys) in head.blocks() {
                head.weigh(&queries, &keys, &mut weights);
                d_scores.resize(weights.len(), 0.0);
                let d_mixed = rows(&d_mixed, &queries);
                d_mixed.multiply(rows(&head.values, &keys).t(), &mut d_scores, false);
                let pairs = d_scores.chunks_exact_mut(keys.len()).zip(weights.chunks_exact(keys.len()));
                for (query, (d_row, row)) in queries.clone().zip(pairs) {
                    let mean = math::dot(d_row, row);
                    d_row.iter_mut().zip(row).for_each(|(d, weight)| *d = weight * (*d - mean));
                    math::add_to(&mut d_bias[head.len + keys.start - query..], d_row);
                }
                let (weights, d_scores) =
                    (Matrix::new(&weights, keys.len()), Matrix::new(&d_scores, keys.len()));
                weights.t().multiply(d_mixed, d_values.span_mut(keys.start, keys.len()), true);
                d_scores.t().multiply(
                    rows(&head.queries, &queries),
                    d_keys.span_mut(keys.start, keys.len()),
                    true,
                );
                d_scores.multiply(
                    rows(&head.keys, &keys),
                    d_queries.span_mut(queries.start, queries.len()),
                    false,
                );
            }
            let scale = sizes.scale();
            d_queries.values.iter_mut().for_each(|value| *value *= scale);
            for (part, gradient) in [d_queries, d_keys, d_values].iter().enumerate() {
                scatter(lanes, segment, gradient, part * sizes.count + index, &mut d_qkv);
            }
            for (key, gradient) in d_bias.iter().enumerate() {
                d_positions[index * sizes.span() + sizes.position(head.len, key)] += gradient;
            }
        }
    }
    (d_qkv, d_positions)
}
