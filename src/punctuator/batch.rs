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
    let mut filled = 0;
    let is_full = |item: &T| {
        filled += characters(item);
        let is_full = filled >= size;
        filled %= size;
        is_full
    };
    let batches: Vec<&[T]> = items.split_inclusive(is_full).collect();
    let results: Result<Vec<_>, _> = batches.into_par_iter().with_max_len(1).map(&work).collect();
    Ok(results?.into_iter().flatten().collect())
}
