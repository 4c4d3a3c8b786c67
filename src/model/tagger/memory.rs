//! Word memory: how often the corpus breaks around each n-gram, and which pairs have embeddings.
//!
//! Both are hash tables of 32-bit slots in buckets of eight, read in place from the checkpoint.
//! The hash and the bit layout are part of the checkpoint format.

use bytes::Bytes;

use crate::model::Error;
use crate::model::checkpoint::{Checkpoint, Writer};

pub const BUCKET: usize = 8;
pub const MAX_ORDER: usize = 3;
/// The low bits of a hash that tables ignore, so that counting can keep its own data there.
pub const SPARE_BITS: u32 = 7;

const TAG_SHIFT: u32 = 20;
const COUNT_SHIFT: u32 = 16;
const TOP_COUNT_LEVEL: u32 = 15;
/// Log-odds are stored within ± this.
const ODDS_RANGE: f32 = 6.0;

/// The hash of up to [`MAX_ORDER`] ids.
pub fn hash(gram: &[u16]) -> u64 {
    let key = gram.iter().fold(1u64, |key, &id| key << 16 | u64::from(id));
    let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> SPARE_BITS << SPARE_BITS
}

/// The bucket of `hash` among `buckets`. Sorting by hash sorts by bucket.
pub fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

#[derive(Clone, Default)]
pub struct Slots(Bytes);

impl Slots {
    pub fn new(slots: &[u32]) -> Self {
        Self(slots.iter().flat_map(|slot| slot.to_le_bytes()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len() / size_of::<u32>()
    }

    pub fn filled(&self) -> usize {
        self.0.as_chunks::<4>().0.iter().filter(|&&slot| slot != [0; 4]).count()
    }

    /// The first slot's index and the contents of the bucket of `hash`.
    fn bucket(&self, hash: u64) -> (usize, [u32; BUCKET]) {
        let buckets = self.0.as_chunks::<4>().0.as_chunks::<BUCKET>().0;
        let index = bucket_of(hash, buckets.len());
        (index * BUCKET, buckets.get(index).map_or([0; BUCKET], |bucket| bucket.map(u32::from_le_bytes)))
    }
}

/// One n-gram's slot: a tag of its hash, its log count, and the log-odds of a break at each of its
/// `order + 1` gaps, from the one before it to the one after it. Zero is an n-gram not in the table.
#[derive(Clone, Copy)]
pub struct Counted(pub u32);

impl Counted {
    pub fn tag(hash: u64) -> u32 {
        (hash >> 20) as u32 & u32::MAX >> TAG_SHIFT
    }

    fn odds_bits(order: usize) -> u32 {
        COUNT_SHIFT / (order as u32 + 1)
    }

    /// `breaks` has one count for each gap.
    pub fn new(hash: u64, count: u32, breaks: &[u32]) -> Self {
        let bits = Self::odds_bits(breaks.len() - 1);
        let top = ((1 << bits) - 1) as f32;
        let odds = breaks.iter().rev().fold(0, |odds, &breaks| {
            let log_odds = ((breaks as f32 + 0.2) / ((count - breaks) as f32 + 0.8)).ln();
            odds << bits | ((log_odds / ODDS_RANGE + 1.0) / 2.0 * top).round().clamp(0.0, top) as u32
        });
        let level = (count.ilog2() + 1).min(TOP_COUNT_LEVEL);
        Self(Self::tag(hash) << TAG_SHIFT | level << COUNT_SHIFT | odds)
    }

    /// One more for each doubling of the count, and 0 for an unknown n-gram.
    pub fn level(self) -> u32 {
        self.0 >> COUNT_SHIFT & TOP_COUNT_LEVEL
    }

    /// The log count and the log-odds at `gap`, scaled to about ±1.5; zeros for an unknown n-gram.
    pub fn features(self, order: usize, gap: usize) -> [f32; 2] {
        let (level, bits) = (self.level(), Self::odds_bits(order));
        let top = (1 << bits) - 1;
        let odds = (self.0 >> (bits * gap as u32) & top) as f32 * (4.0 / top as f32) - 2.0;
        [level as f32 / 8.0, odds * level.min(1) as f32]
    }
}

#[derive(Clone, Default)]
pub struct Memory {
    pub counts: Slots,
    /// The tag of each pair with an embedding; a slot's index is its row.
    pub pairs: Slots,
}

impl Memory {
    pub fn pair_tag(hash: u64) -> u32 {
        (hash >> SPARE_BITS) as u32 | 1
    }

    pub fn counted(&self, gram: &[u16]) -> Counted {
        self.at(hash(gram))
    }

    pub fn at(&self, hash: u64) -> Counted {
        // Without branches, so that the cache misses of many lookups overlap.
        let matching =
            self.counts.bucket(hash).1.map(|slot| slot * u32::from(slot >> TAG_SHIFT == Counted::tag(hash)));
        Counted(matching.into_iter().fold(0, |found, slot| found | slot))
    }

    pub fn pair_row(&self, pair: &[u16]) -> Option<u32> {
        let hash = hash(pair);
        let (first, bucket) = self.pairs.bucket(hash);
        let matches =
            bucket.iter().rev().fold(0u32, |bits, &slot| bits << 1 | u32::from(slot == Self::pair_tag(hash)));
        (matches != 0).then_some(first as u32 + matches.trailing_zeros())
    }

    pub fn write(&self, writer: &mut Writer) {
        for (name, slots) in [("memory.counts", &self.counts), ("memory.pairs", &self.pairs)] {
            writer.add::<u32>(name, &[slots.count()], &bytemuck::pod_collect_to_vec(&slots.0));
        }
    }

    pub fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let slots = |name| checkpoint.bytes::<u32>(name, None).map(Slots);
        Ok(Self { counts: slots("memory.counts")?, pairs: slots("memory.pairs")? })
    }
}
