//! What an embedding adds to a map's outputs. It is the same wherever the character stands, so it is
//! worked out once.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::math::ROUNDER;
use super::quantised::Quantised;
use super::rounding::largest;
use super::rows::Rows;

/// Only so many ids are kept, which bounds the memory. The commonest characters have the first.
const KEPT_IDS: usize = 2560;
/// Embeddings mapped at a time.
const BLOCK_ROWS: usize = 48;

/// Writes the embedding of an id.
pub type Embed<'a> = &'a (dyn Fn(u16, &mut [f32]) + Sync);

/// One embedding, mapped. Sixteen bits are ample, and half as much to fetch as floats.
#[derive(Clone)]
pub struct Share<'a> {
    pub values: Cow<'a, [i16]>,
    unit: f32,
}

impl Share<'_> {
    pub fn write(&self, out: &mut [f32]) {
        widen(&self.values, self.unit, out);
    }
}

vectorised! {
    fn share_of(mapped: &[f32]) -> Share<'static> {
        let unit = largest(mapped) / f32::from(i16::MAX);
        let (per_unit, mut values) = (unit.recip(), vec![0; mapped.len()]);
        for (value, mapped) in values.iter_mut().zip(mapped) {
            *value = (mapped * per_unit + ROUNDER).to_bits() as i16;
        }
        Share { values: values.into(), unit }
    }
}

vectorised! {
    fn widen(values: &[i16], unit: f32, out: &mut [f32]) {
        out.iter_mut().zip(values).for_each(|(out, &value)| *out = f32::from(value) * unit);
    }
}

/// A map of embeddings, with its results so far.
pub struct Remembered {
    map: Quantised,
    kept: OnceLock<Box<[OnceLock<Share<'static>>]>>,
}

impl Remembered {
    pub fn new(map: Quantised) -> Self {
        Self { map, kept: OnceLock::new() }
    }

    /// The share of each of `ids`.
    pub fn shares(&self, ids: &[u16], embed: Embed) -> Vec<Share<'_>> {
        let kept = self.kept.get_or_init(|| (0..KEPT_IDS).map(|_| OnceLock::new()).collect());
        let find = |id: u16| kept.get(usize::from(id))?.get();
        let mut missing: Vec<u16> = ids.iter().copied().filter(|&id| find(id).is_none()).collect();
        missing.sort_unstable();
        missing.dedup();
        let mut rare = FxHashMap::default();
        for ids in missing.chunks(BLOCK_ROWS) {
            let [mut x, mut mapped] =
                [self.map.inputs(), self.map.outputs()].map(|width| Rows::zeros(ids.len(), width));
            ids.iter().enumerate().for_each(|(row, &id)| embed(id, x.row_mut(row)));
            self.map.apply(&x.values, &mut mapped.values, false);
            for (row, &id) in ids.iter().enumerate() {
                let share = share_of(mapped.row(row));
                match kept.get(usize::from(id)) {
                    // Another thread may have been first, with the same numbers.
                    Some(place) => drop(place.set(share)),
                    None => drop(rare.insert(id, share)),
                }
            }
        }
        let share = |&id: &u16| match find(id) {
            Some(Share { values, unit }) => Share { values: Cow::Borrowed(values), unit: *unit },
            None => rare[&id].clone(),
        };
        ids.iter().map(share).collect()
    }
}
