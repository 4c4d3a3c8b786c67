//! What the language model reads and predicts: characters, stops and the edge of a text.

use serde::{Deserialize, Serialize};

use crate::model::weights::Embeddings;
use crate::text::{Marks, Stop, Vocabulary};

/// Which stops a baseline tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Inventory {
    /// Every stop is 。
    One,
    /// 。？！，；： with 、 read as ，
    Six,
}

impl Inventory {
    pub fn merge(self, stop: Stop) -> Stop {
        match (self, stop) {
            (Self::One, _) => Stop::Period,
            (Self::Six, Stop::Enumeration) => Stop::Comma,
            (Self::Six, _) => stop,
        }
    }

    pub fn stops(self) -> impl Iterator<Item = Stop> {
        Stop::ALL.into_iter().filter(move |&stop| self.merge(stop) == stop)
    }
}

/// The edge is 0, the stops follow by class, and then the characters from the commonest down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Token(u32);

impl Token {
    pub const EDGE: Self = Self(0);

    pub fn of_stop(stop: Stop) -> Self {
        Self(stop as u32)
    }

    pub fn of_char(vocabulary: &Vocabulary, c: char) -> Self {
        Self(u32::from(vocabulary.id(c)) + Stop::ALL.len() as u32)
    }

    /// Each character, followed by its stop if it has one.
    pub fn sequence(
        vocabulary: &Vocabulary,
        stops: Inventory,
        chars: &[char],
        marks: &[Marks],
    ) -> impl Iterator<Item = Self> {
        chars.iter().zip(marks).flat_map(move |(&c, marks)| {
            let stop = marks.stop.map(|stop| Self::of_stop(stops.merge(stop)));
            std::iter::once(Self::of_char(vocabulary, c)).chain(stop)
        })
    }

    /// How often each token occurs among `chars`.
    #[cfg(feature = "train")]
    pub fn census(vocabulary: &Vocabulary, chars: &[char]) -> Vec<u64> {
        let mut counts = vec![0; Self::count(vocabulary)];
        chars.iter().for_each(|&c| counts[Self::of_char(vocabulary, c).index()] += 1);
        counts
    }

    pub fn count(vocabulary: &Vocabulary) -> usize {
        vocabulary.size() + Stop::ALL.len()
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The latest two tokens of a text, the newest first.
#[derive(Clone, Copy, Default)]
pub struct History([Token; 2]);

impl History {
    pub fn then(self, token: Token) -> Self {
        if token == Token::EDGE { Self::default() } else { Self([token, self.0[0]]) }
    }

    /// Writes the network's input.
    pub fn embed<E: Embeddings>(self, tokens: &E, pairs: &E, pair_rows: usize, out: &mut [f32]) {
        let rows = self.rows(pair_rows);
        let (token, pair) = out.split_at_mut(tokens.width());
        tokens.copy_row(rows[0], token);
        pairs.copy_row(rows[1], pair);
    }

    /// Its rows in the tables of tokens and of pairs.
    pub fn rows(self, pair_rows: usize) -> [usize; 2] {
        [self.0[0].index(), self.pair_row(pair_rows)]
    }

    /// The row of the latest pair of tokens in a hashed table. Saved models depend on this function.
    fn pair_row(self, rows: usize) -> usize {
        let key = u64::from(self.0[0].0) << 32 | u64::from(self.0[1].0);
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
        ((hash * rows as u64) >> 32) as usize
    }
}
