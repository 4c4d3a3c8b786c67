//! Finding near-duplicates by the runs of five characters that passages share.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::File;
use super::sample::{Cell, Sample};
use super::{Genre, Split};
use crate::text::{Stop, UNKNOWN};

const SHINGLE: usize = 5;
/// Fewer characters than this in common with one text are a set phrase, not a copy.
const SET_PHRASE: usize = 10;
/// In verse and up to this length one variant reading matters, so more of a passage's shingles are indexed.
const SHORT: usize = 64;

fn hash(cells: &[Cell]) -> u64 {
    let mix = |state: u64, cell: &Cell| {
        (state ^ u64::from(cell.code())).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    };
    cells.iter().fold(0, mix)
}

/// Remembers, for each shingle added, the first text that had it.
#[derive(Default)]
pub struct Index {
    /// A collision of these short hashes is one stray shingle, which [`SET_PHRASE`] discounts.
    owners: FxHashMap<u32, u32>,
    lengths: Vec<usize>,
}

/// How much of a passage is found in an [`Index`].
#[derive(Default)]
pub struct Overlap {
    /// Half of it is, in one text or spread over several.
    is_contained: bool,
    /// It holds half of some text.
    contains: bool,
    /// The most characters that it shares with any one text.
    pub most_shared: usize,
}

impl Overlap {
    pub fn is_near_duplicate(&self) -> bool {
        self.is_contained || self.contains
    }
}

impl Index {
    /// Indexes every shingle of `samples`.
    pub fn dense<'a>(samples: impl Iterator<Item = &'a Sample>) -> Self {
        let mut index = Self::default();
        samples.for_each(|sample| index.add(&sample.cells, 1));
        index
    }

    fn add(&mut self, cells: &[Cell], stride: usize) {
        let owner = self.lengths.len() as u32;
        self.lengths.push(cells.len());
        let is_legible = |shingle: &&[Cell]| shingle.iter().filter(|cell| cell.char() == UNKNOWN).count() < 3;
        let last = cells.windows(SHINGLE).next_back();
        for shingle in cells.windows(SHINGLE).step_by(stride).chain(last).filter(is_legible) {
            self.owners.entry(hash(shingle) as u32).or_insert(owner);
        }
    }

    pub fn overlap(&self, cells: &[Cell]) -> Overlap {
        let mut overlap = Overlap::default();
        if self.owners.is_empty() {
            return overlap;
        }
        let owner = |shingle| self.owners.get(&(hash(shingle) as u32)).copied();
        let mut hits: Vec<(u32, usize)> = cells
            .windows(SHINGLE)
            .enumerate()
            .filter_map(|(start, shingle)| Some((owner(shingle)?, start)))
            .collect();
        hits.sort_unstable();
        let mut copied = Vec::new();
        for hits in hits.chunk_by(|a, b| a.0 == b.0) {
            let starts = hits.iter().map(|hit| hit.1);
            let shared = covered(starts.clone());
            if shared >= SET_PHRASE.min(3 * cells.len() / 4) {
                overlap.contains |= 2 * shared >= self.lengths[hits[0].0 as usize];
                overlap.most_shared = overlap.most_shared.max(shared);
                copied.extend(starts);
            }
        }
        copied.sort_unstable();
        overlap.is_contained = 2 * covered(copied.into_iter()) >= cells.len().max(1);
        overlap
    }
}

/// The number of characters under the shingles that start at `starts`, which ascend.
fn covered(starts: impl Iterator<Item = usize>) -> usize {
    starts.fold((0, 0), |(total, end), start| (total + start + SHINGLE - start.max(end), start + SHINGLE)).0
}

/// Which samples repeat a better copy.
pub fn find_repeats(samples: &[Sample], files: &[File]) -> Vec<bool> {
    // Verse goes first, so that a poem outlives the prose that quotes it, and then whole poems before parts.
    let rank = |sample: &Sample| match sample.genre {
        _ if sample.split == Split::Bare => (5, Reverse(sample.len()), Reverse(0)),
        Genre::Prose => {
            (3 + u8::from(files[sample.file].is_careless), Reverse(sample.habits.richness()), Reverse(0))
        }
        _ if files[sample.file].is_careless || has_lost_lines(sample) => {
            (2, Reverse(sample.len()), Reverse(0))
        }
        _ => (u8::from(!sample.is_record), Reverse(sample.len()), Reverse(kinds_of_stop(sample))),
    };
    let mut order: Vec<_> = samples.par_iter().enumerate().map(|(at, sample)| (rank(sample), at)).collect();
    order.par_sort_unstable();

    let mut index = Index::default();
    index.owners.reserve(samples.iter().map(Sample::len).sum::<usize>() / SHINGLE);
    let mut whole = FxHashSet::default();
    let mut repeats = vec![false; samples.len()];
    for (_, at) in order {
        let cells = &samples[at].cells;
        repeats[at] = !whole.insert(hash(cells)) || index.overlap(cells).is_contained;
        if !repeats[at] {
            index.add(
                cells,
                if cells.len() <= SHORT || samples[at].genre != Genre::Prose { 2 } else { SHINGLE },
            );
        }
    }
    repeats
}

fn kinds_of_stop(sample: &Sample) -> usize {
    sample.stops().fold(0u8, |kinds, stop| kinds | 1 << stop as usize).count_ones() as usize
}

/// Regular verse comes in couplets, so a comma too many betrays a missing line.
fn has_lost_lines(sample: &Sample) -> bool {
    let commas = sample.stops().filter(|&stop| stop == Stop::Comma).count();
    sample.genre == Genre::Shi && 2 * commas > sample.stops().count()
}
