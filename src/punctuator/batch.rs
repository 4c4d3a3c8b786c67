//! Sharing work in memory among the cores.

use rayon::prelude::*;

use super::Error;

/// The characters in one call of the model: few enough to share out, and enough to be fast.
pub const SMALLEST: usize = 1000;
pub const LARGEST: usize = 12_000;

/// Runs `work` on batches of `items`, and joins the results in order.
pub fn map<T: Sync, U: Send>(
    items: &[T],
    characters: impl Fn(&T) -> usize,
    work: impl Fn(&[T]) -> Result<Vec<U>, Error> + Sync,
) -> Result<Vec<U>, Error> {
    let total: usize = items.iter().map(&characters).sum();
    if total <= SMALLEST || items.len() == 1 {
        return work(items);
    }
    let threads = rayon::current_num_threads();
    let size = (total / (total.div_ceil(LARGEST * threads) * threads)).max(SMALLEST);
    let batches = runs(items, size, characters);
    let results: Result<Vec<_>, _> = batches.into_par_iter().with_max_len(1).map(&work).collect();
    Ok(results?.into_iter().flatten().collect())
}

/// Cuts `items` into runs of about `limit` by `size`.
pub(crate) fn runs<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut filled = 0;
    let is_full = |item: &T| {
        filled += size(item);
        let is_full = filled >= limit;
        filled %= limit;
        is_full
    };
    items.split_inclusive(is_full).collect()
}
