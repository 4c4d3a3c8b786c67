//! Self-attention, a segment and a head at a time.
//!
//! A vector holds one number of each of [`QUERIES`] queries. So keys and values need no transposing,
//! and the softmax never adds across a vector.

use std::ops::Range;

use multiversion::target::target_cfg_f;

use super::backend::Heads;
use super::lanes::{Lanes, Segment};
use super::math::{exp, larger, multiply_add};
use super::rows::Rows;

const QUERIES: usize = 16;
/// Keys, and numbers of a value, are taken in groups of this many, or of half where registers are few.
const WIDEST_GROUP: usize = 8;
pub const OUT_OF_SIGHT: f32 = -1e4;

type Vector = [f32; QUERIES];

/// One head's bias for each distance in a segment of `len`, from the key that is `len` after its
/// query to the one that is `len + margin` before it.
pub fn biases(positions: &[f32], sizes: Heads, head: usize, len: usize, margin: usize) -> Vec<f32> {
    let bias = |query: usize| match sizes.local && query.abs_diff(len) > sizes.radius {
        true => OUT_OF_SIGHT,
        false => positions[head * sizes.span() + sizes.position(query, len)],
    };
    (0..2 * len + margin).map(bias).collect()
}

/// The outputs of the `chosen` heads, and zeros for the others.
pub fn forward(lanes: &Lanes, qkv: &Rows, positions: &[f32], sizes: Heads, chosen: Range<usize>) -> Rows {
    let mut out = Rows::zeros(lanes.rows(), sizes.count * sizes.width);
    for &segment in lanes.segments() {
        let rows: Vec<usize> = lanes.rows_of(segment).collect();
        for head in chosen.clone() {
            let [keys, values] =
                [1, 2].map(|part| gather(lanes, segment, qkv, part * sizes.count + head, sizes));
            let biases = biases(positions, sizes, head, segment.len, QUERIES);
            attend(&Head { sizes, column: head * sizes.width, keys, values, biases }, qkv, &rows, &mut out);
        }
    }
    out
}

/// One head's view of one segment.
struct Head {
    sizes: Heads,
    /// Where its queries and its outputs start in their rows.
    column: usize,
    keys: Rows,
    values: Rows,
    biases: Vec<f32>,
}

/// One part of each row of a segment, padded with zeros to whole groups both ways.
fn gather(lanes: &Lanes, segment: Segment, qkv: &Rows, part: usize, sizes: Heads) -> Rows {
    let mut rows = Rows::zeros(segment.len + WIDEST_GROUP, sizes.width.next_multiple_of(WIDEST_GROUP));
    for (index, row) in lanes.rows_of(segment).enumerate() {
        rows.row_mut(index)[..sizes.width]
            .copy_from_slice(&qkv.row(row)[part * sizes.width..][..sizes.width]);
    }
    rows
}

/// Written out, or the compiler would vectorise across the group, with gathers and scatters.
#[inline(always)]
fn add_products<const GROUP: usize>(
    fused: bool,
    sums: &mut [Vector; GROUP],
    vector: &Vector,
    factors: [f32; GROUP],
) {
    add_product(fused, &mut sums[0], vector, factors[0]);
    add_product(fused, &mut sums[1], vector, factors[1]);
    add_product(fused, &mut sums[2], vector, factors[2]);
    add_product(fused, &mut sums[3], vector, factors[3]);
    if GROUP == WIDEST_GROUP {
        add_product(fused, &mut sums[4], vector, factors[4]);
        add_product(fused, &mut sums[5], vector, factors[5]);
        add_product(fused, &mut sums[6], vector, factors[6]);
        add_product(fused, &mut sums[7], vector, factors[7]);
    }
}

#[inline(always)]
fn add_product(fused: bool, sum: &mut Vector, vector: &Vector, factor: f32) {
    for i in 0..QUERIES {
        sum[i] = multiply_add(fused, vector[i], factor, sum[i]);
    }
}

vectorised! {
    fn attend(head: &Head, qkv: &Rows, rows: &[usize], out: &mut Rows) {
        const GROUP: usize = WIDEST_GROUP / if target_cfg_f!(target_feature = "avx512f") { 1 } else { 2 };
        let (len, width, scale) = (rows.len(), head.sizes.width, head.sizes.scale());
        let fused = has_fma!();
        let reach = if head.sizes.local { head.sizes.radius } else { len };
        let (mut queries, mut mixed) = (vec![[0.0; QUERIES]; width], vec![[0.0; QUERIES]; head.values.width]);
        let mut weights: Vec<Vector> = Vec::new();
        for (first, rows) in (0usize..).step_by(QUERIES).zip(rows.chunks(QUERIES)) {
            for (i, &row) in rows.iter().enumerate() {
                for (query, value) in queries.iter_mut().zip(&qkv.row(row)[head.column..]) {
                    query[i] = value * scale;
                }
            }
            let keys = first.saturating_sub(reach)..len.min(first + QUERIES + reach);
            weights.clear();
            for key in keys.clone().step_by(GROUP) {
                weights.extend(score::<GROUP>(fused, &queries, head.keys.span(key, GROUP)));
            }
            weights.truncate(keys.len());
            let shares = weigh(&mut weights, &head.biases[..len + first + QUERIES - keys.start]);
            let values = head.values.span(keys.start, keys.len()).as_chunks::<GROUP>().0;
            let groups = mixed.len() / GROUP;
            for (group, mixed) in mixed.as_chunks_mut().0.iter_mut().enumerate() {
                let mut sums = [[0.0; QUERIES]; GROUP];
                for (key, weights) in weights.iter().enumerate() {
                    add_products(fused, &mut sums, weights, values[key * groups + group]);
                }
                *mixed = sums;
            }
            for (i, &row) in rows.iter().enumerate() {
                for (out, mixed) in out.row_mut(row)[head.column..][..width].iter_mut().zip(&mixed) {
                    *out = mixed[i] * shares[i];
                }
            }
        }
    }
}

/// The product of the queries with each of a group of keys.
#[inline(always)]
fn score<const GROUP: usize>(fused: bool, queries: &[Vector], keys: &[f32]) -> [Vector; GROUP] {
    let keys: [&[f32]; GROUP] = std::array::from_fn(|key| &keys[key * keys.len() / GROUP..][..queries.len()]);
    let mut sums = [[0.0; QUERIES]; GROUP];
    for (at, query) in queries.iter().enumerate() {
        add_products(fused, &mut sums, query, std::array::from_fn(|key| keys[key][at]));
    }
    sums
}

/// Turns scores into weights, and returns what makes each query's sum to 1. The first key's biases
/// are the last of `biases`, and each later key's start one place earlier.
#[inline(always)]
fn weigh(scores: &mut [Vector], biases: &[f32]) -> Vector {
    let (mut top, mut total) = ([f32::MIN; QUERIES], [0.0; QUERIES]);
    for (scores, biases) in scores.iter_mut().zip(biases.windows(QUERIES).rev()) {
        let biases: Vector = biases.try_into().expect("a window of one vector");
        for i in 0..QUERIES {
            scores[i] += biases[i];
            top[i] = larger(top[i], scores[i]);
        }
    }
    for scores in scores {
        for i in 0..QUERIES {
            scores[i] = exp(scores[i] - top[i]);
            total[i] += scores[i];
        }
    }
    total.map(f32::recip)
}
