//! What the network is told about each character.

use rustc_hash::FxHashMap;

use super::memory::{Counted, MAX_ORDER, Memory};
use crate::model::weights::Embeddings;
use crate::text::{Gap, Marks, Stop};

/// Two numbers for each of the nine n-grams that touch the gap after the character.
const COUNT_FEATURES: usize = 18;
const STOP_FEATURES: usize = Stop::ALL.len();
const FLAG_FEATURES: usize = 11;
pub const FEATURES: usize = COUNT_FEATURES + STOP_FEATURES + FLAG_FEATURES;
/// A pair that comes twice within this many characters is probably a name.
const RECURRENCE_REACH: usize = 96;

/// A run of characters that the network reads at once, with what is known of their gaps.
pub struct Window<'a> {
    pub ids: &'a [u16],
    pub marks: &'a [Marks],
    pub gaps: &'a [Gap],
    /// Whether the text truly starts here, and truly ends here.
    pub ends: (bool, bool),
}

pub struct Input {
    pub character: u16,
    /// The rows of the pairs that end and start at the character.
    pub pairs: [Option<u32>; 2],
    pub features: [f32; FEATURES],
}

impl Window<'_> {
    pub fn inputs(&self, memory: &Memory) -> Vec<Input> {
        let counted: [Vec<Counted>; MAX_ORDER] = std::array::from_fn(|index| {
            self.ids.windows(index + 1).map(|gram| memory.counted(gram)).collect()
        });
        let pairs: Vec<_> = self.ids.windows(2).map(|pair| memory.pair_row(pair)).collect();
        let recurs = self.recurring_pairs();
        let input = |i: usize| {
            let mut features = [0.0; FEATURES];
            let (counts, rest) = features.split_at_mut(COUNT_FEATURES);
            let grams = (1..=MAX_ORDER).flat_map(|order| (0..=order).map(move |gap| (order, gap)));
            for ((order, gap), out) in grams.zip(counts.as_chunks_mut().0) {
                if let Some(gram) = counted[order - 1].get((i + 1).wrapping_sub(gap)) {
                    *out = gram.features(order, gap);
                }
            }
            let marks = self.marks[i];
            if let Some(stop) = marks.stop {
                rest[stop as usize - 1] = 1.0;
            }
            let recurring = |pair: usize| recurs.get(pair) == Some(&true);
            let flags: [bool; FLAG_FEATURES] = [
                marks.open_quotes > 0,
                marks.close_quotes > 0,
                marks.open_title,
                marks.close_title,
                self.gaps[i] == Gap::Pause && marks.stop.is_none(),
                self.gaps[i] == Gap::Settled && marks.stop.is_none(),
                i == 0 && self.ends.0,
                i + 1 == self.ids.len() && self.ends.1,
                recurring(i.wrapping_sub(1)),
                recurring(i),
                recurring(i + 1),
            ];
            rest[STOP_FEATURES..].copy_from_slice(&flags.map(f32::from));
            let pairs = [i.wrapping_sub(1), i].map(|pair| pairs.get(pair).copied().flatten());
            Input { character: self.ids[i], pairs, features }
        };
        (0..self.ids.len()).map(input).collect()
    }

    fn recurring_pairs(&self) -> Vec<bool> {
        let mut recurs = vec![false; self.ids.len()];
        let mut latest = FxHashMap::with_capacity_and_hasher(self.ids.len(), Default::default());
        for (i, pair) in self.ids.windows(2).enumerate() {
            if let Some(earlier) =
                latest.insert((pair[0], pair[1]), i).filter(|earlier| i - earlier <= RECURRENCE_REACH)
            {
                (recurs[earlier], recurs[i]) = (true, true);
            }
        }
        recurs
    }
}

impl Input {
    /// Fills a zeroed row: the character's embedding if there is a table, those of its two pairs, then the features.
    pub fn write<V: Embeddings>(&self, characters: Option<&V>, pairs: &V, row: &mut [f32]) {
        let (character, rest) = row.split_at_mut(characters.map_or(0, V::width));
        if let Some(characters) = characters {
            characters.copy_row(self.character.into(), character);
        }
        for (pair, out) in self.pairs.iter().zip(rest.chunks_exact_mut(pairs.width())) {
            if let Some(pair) = *pair {
                pairs.copy_row(pair as usize, out);
            }
        }
        rest[2 * pairs.width()..].copy_from_slice(&self.features);
    }
}
