//! The CRF's features: each n-gram has a row of weights, for the gaps in and around it.

use rustc_hash::FxHashMap;

use crate::model::weights::Embeddings;
use crate::text::Vocabulary;

pub const MAX_ORDER: usize = 3;
/// The gaps that an n-gram speaks for.
pub const GAPS: usize = 6;
/// Gaps before a text's first and after its last, so that the n-grams at its ends need no clipping.
pub const MARGIN: usize = 4;

/// Each n-gram of one order in a text, whose edges count as characters, as a number.
pub fn keys(ids: &[u16], order: usize) -> impl Iterator<Item = u64> {
    let id = |place: usize| ids.get(place.wrapping_sub(1)).copied().unwrap_or(Vocabulary::EDGE);
    let key =
        move |start: usize| (start..start + order).fold(1, |key, place| key << 16 | u64::from(id(place)));
    (0..ids.len() + 3 - order).map(key)
}

/// A known n-gram in a text.
pub struct Occurrence {
    pub row: usize,
    /// The first of its [`GAPS`], counted from the start of the [`MARGIN`].
    pub gap: usize,
}

/// The row of each known n-gram.
pub struct Grams(FxHashMap<u64, u32>);

impl Grams {
    pub fn new(keys: &[u64]) -> Self {
        Self(keys.iter().copied().zip(0..).collect())
    }

    pub fn find(&self, ids: &[u16]) -> Vec<Occurrence> {
        let mut found = Vec::with_capacity(MAX_ORDER * (ids.len() + 2));
        for order in 1..=MAX_ORDER {
            let known =
                |(start, key)| Some(Occurrence { row: *self.0.get(&key)? as usize, gap: start + order / 2 });
            found.extend(keys(ids, order).enumerate().filter_map(known));
        }
        found
    }
}

/// For each character of a text of length `len`, a score for each kind of stop after it.
pub fn logits(found: &[Occurrence], weights: &impl Embeddings, len: usize) -> Vec<f32> {
    let kinds = weights.width() / GAPS;
    let (mut sums, mut row) = (vec![0.0; (len + 2 * MARGIN) * kinds], vec![0.0; weights.width()]);
    for occurrence in found {
        weights.copy_row(occurrence.row, &mut row);
        sums[occurrence.gap * kinds..].iter_mut().zip(&row).for_each(|(sum, weight)| *sum += weight);
    }
    sums[MARGIN * kinds..][..len * kinds].to_vec()
}
