//! Gathering the word memory from the training split.
//!
//! A passage must not see counts that it helped to make, or the network would trust them more than
//! it should on new text. So the books are dealt into folds, and each fold trains with the counts
//! of the others.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::tagger::Config;
use crate::model::tagger::memory::{self, BUCKET, Counted, MAX_ORDER, Memory, SPARE_BITS, Slots};
use crate::model::tagger::patterns::{Census, pattern_of};
use crate::train::corpus::{Corpus, Genre, Split};

const FOLDS: usize = 8;
const GAPS: usize = MAX_ORDER + 1;
/// How often an n-gram of each order must occur to be remembered.
const MIN_COUNT: [u32; MAX_ORDER] = [1, 2, 5];
const MIN_PAIR_COUNT: u32 = 8;
/// Occurrences are sorted in this many parts, by the top bits of their hashes.
const PARTS: usize = 256;
/// And gathered in this many passes over the corpus, to bound their memory.
const PASSES: usize = 2;

pub struct Memories {
    pub whole: Memory,
    /// The memory to train each fold with.
    without_fold: Vec<Memory>,
    fold_of_passage: Vec<u8>,
}

struct Gram {
    hash: u64,
    count: u32,
    order: u8,
    /// Its slot without each fold, then with them all.
    slots: [u32; FOLDS + 1],
}

impl Memories {
    /// A memory that the corpus has no part in.
    fn given(whole: Memory) -> Self {
        Self { whole, without_fold: Vec::new(), fold_of_passage: Vec::new() }
    }

    /// A model being trained further keeps its `base` memory, unless this corpus is what it counted.
    pub fn gather(corpus: &Corpus, ids: &[u16], config: &Config, base: Option<&Memory>) -> Self {
        if config.counts == 0 && config.pairs == 0 {
            return Self::given(Memory::default());
        }
        let fold_of_passage = deal(corpus);
        let mut grams = Vec::new();
        for order in 1..=MAX_ORDER {
            (0..PASSES).for_each(|pass| grams.extend(count(corpus, ids, &fold_of_passage, order, pass)));
        }
        if let Some(base) = base.filter(|base| !accounts_for(&grams, base)) {
            return Self::given(base.clone());
        }
        grams.par_sort_unstable_by_key(|gram| (gram.hash, gram.order));

        // Trained embeddings must keep their rows.
        let pairs = base.map_or_else(|| pair_slots(&grams, config.pairs), |base| base.pairs.clone());
        let counted = place(&grams.iter().collect::<Vec<_>>(), config.counts, Counted::tag);
        let memory = |fold: usize| {
            let slots: Vec<u32> =
                counted.iter().map(|gram| gram.map_or(0, |gram| gram.slots[fold])).collect();
            Memory { counts: Slots::new(&slots), pairs: pairs.clone() }
        };
        Self {
            whole: memory(FOLDS),
            without_fold: (0..FOLDS).into_par_iter().map(memory).collect(),
            fold_of_passage,
        }
    }

    /// Whether the counts are this corpus's.
    pub fn is_fresh(&self) -> bool {
        !self.without_fold.is_empty()
    }

    pub fn for_passage(&self, passage: usize) -> &Memory {
        self.fold_of_passage.get(passage).map_or(&self.whole, |&fold| &self.without_fold[usize::from(fold)])
    }
}

/// Whether nine in ten of the n-grams that `memory` has counted are at least as common among `grams`.
fn accounts_for(grams: &[Gram], memory: &Memory) -> bool {
    let is_covered =
        |gram: &&Gram| (1..=Counted(gram.slots[FOLDS]).level()).contains(&memory.at(gram.hash).level());
    10 * grams.par_iter().filter(is_covered).count() > 9 * memory.counts.filled()
}

fn pair_slots(grams: &[Gram], capacity: usize) -> Slots {
    let pairs: Vec<_> = grams.iter().filter(|gram| gram.order == 2 && gram.count >= MIN_PAIR_COUNT).collect();
    let placed = place(&pairs, capacity, Memory::pair_tag);
    Slots::new(
        &placed.iter().map(|gram| gram.map_or(0, |gram| Memory::pair_tag(gram.hash))).collect::<Vec<_>>(),
    )
}

/// The patterns of the training verse. Outside ci, a pattern met only once is no tune.
pub fn count_patterns(corpus: &Corpus) -> Census {
    let mut found = FxHashMap::<_, (u32, bool)>::default();
    for entry in corpus.passages.iter().filter(|entry| entry.split == Split::Train) {
        let genre = corpus.books[entry.book].genre;
        if genre != Genre::Prose
            && let Some(pattern) = pattern_of(&corpus.marks[entry.range.clone()])
        {
            let (count, is_ci) = found.entry(pattern).or_default();
            (*count, *is_ci) = (*count + 1, *is_ci || genre == Genre::Ci);
        }
    }
    let tunes = found.into_iter().filter(|&(_, (count, is_ci))| is_ci || count > 1);
    tunes.map(|(pattern, (count, _))| (pattern, count)).collect()
}

/// Each passage's fold: that of its book, unless the book is so much of the corpus that the rest
/// could not stand in for it.
fn deal(corpus: &Corpus) -> Vec<u8> {
    let mut sizes = FxHashMap::<u64, usize>::default();
    corpus.passages.iter().for_each(|entry| *sizes.entry(entry.group).or_default() += entry.range.len());
    let folds = corpus.passages.iter().enumerate().map(|(index, entry)| {
        let is_large = sizes[&entry.group] > corpus.chars.len() / FOLDS;
        (FxBuildHasher.hash_one((entry.group, is_large.then_some(index / 4))) % FOLDS as u64) as u8
    });
    folds.collect()
}

/// The n-grams of one order whose hashes fall to this pass, if they are common enough.
fn count(corpus: &Corpus, ids: &[u16], folds: &[u8], order: usize, pass: usize) -> Vec<Gram> {
    let per_thread = corpus.passages.len().div_ceil(rayon::current_num_threads());
    let shares = corpus.passages.par_chunks(per_thread).zip(folds.par_chunks(per_thread));
    // An occurrence is its hash, with its fold and its breaks in the spare bits.
    let gathered = shares.map(|(entries, folds)| {
        let mut parts = vec![Vec::<u64>::new(); PARTS];
        for (entry, &fold) in entries.iter().zip(folds).filter(|(entry, _)| entry.split == Split::Train) {
            let (ids, marks) = (&ids[entry.range.clone()], &corpus.marks[entry.range.clone()]);
            let mut breaks = 1 << order;
            for (end, marks) in (1..).zip(marks) {
                breaks = breaks >> 1 | u64::from(marks.stop.is_some() || end == ids.len()) << order;
                if end >= order {
                    let hash = memory::hash(&ids[end - order..end]);
                    let part = memory::bucket_of(hash, PARTS);
                    if part % PASSES == pass {
                        parts[part].push(hash | u64::from(fold) << GAPS | breaks);
                    }
                }
            }
        }
        parts
    });
    let gathered: Vec<_> = gathered.collect();
    let grams = (0..PARTS).into_par_iter().flat_map_iter(|part| {
        let mut occurrences = gathered.iter().map(|parts| &parts[part][..]).collect::<Vec<_>>().concat();
        occurrences.sort_unstable();
        let same_gram = occurrences.chunk_by(|a, b| a >> SPARE_BITS == b >> SPARE_BITS);
        same_gram
            .filter(|all| all.len() >= MIN_COUNT[order - 1] as usize)
            .map(|all| summarise(all, order))
            .collect::<Vec<_>>()
    });
    grams.collect()
}

fn summarise(occurrences: &[u64], order: usize) -> Gram {
    // For each fold, the breaks at each gap and then the count. The last fold stays empty.
    let (mut by_fold, mut total) = ([[0u32; GAPS + 1]; FOLDS + 1], [0u32; GAPS + 1]);
    for &occurrence in occurrences {
        let bits = occurrence | 1 << GAPS;
        for (index, (own, all)) in
            by_fold[(occurrence >> GAPS) as usize % FOLDS].iter_mut().zip(&mut total).enumerate()
        {
            *own += (bits >> index) as u32 & 1;
            *all += (bits >> index) as u32 & 1;
        }
    }
    let hash = occurrences[0] >> SPARE_BITS << SPARE_BITS;
    let slots = by_fold.map(|own| {
        let others: [u32; GAPS + 1] = std::array::from_fn(|index| total[index] - own[index]);
        if others[GAPS] >= MIN_COUNT[order - 1] {
            Counted::new(hash, others[GAPS], &others[..=order]).0
        } else {
            0
        }
    });
    Gram { hash, count: total[GAPS], order: order as u8, slots }
}

/// Lays grams, sorted by hash, out in at most `capacity` slots. A full bucket keeps its commonest.
fn place<'a>(grams: &[&'a Gram], capacity: usize, tag: fn(u64) -> u32) -> Vec<Option<&'a Gram>> {
    let buckets = (grams.len() * 3 / 2).div_ceil(BUCKET).min(capacity / BUCKET);
    let bucket_of = |gram: &Gram| memory::bucket_of(gram.hash, buckets);
    let mut slots = vec![None; buckets * BUCKET];
    for rivals in grams.chunk_by(|a, b| bucket_of(a) == bucket_of(b)).filter(|_| buckets > 0) {
        let mut rivals = rivals.to_vec();
        rivals.sort_by_key(|gram| {
            Reverse(10 * u64::from(gram.count) / u64::from(MIN_COUNT[usize::from(gram.order) - 1]))
        });
        let bucket: &mut [Option<&Gram>] = &mut slots[bucket_of(rivals[0]) * BUCKET..][..BUCKET];
        for gram in rivals {
            let free_or_same =
                bucket.iter_mut().find(|slot| slot.is_none_or(|other| tag(other.hash) == tag(gram.hash)));
            if let Some(slot) = free_or_same {
                slot.get_or_insert(gram);
            }
        }
    }
    slots
}
