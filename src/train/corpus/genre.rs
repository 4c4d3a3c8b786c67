//! Telling prose, shi, ci and qu apart by clause lengths and function words.

use super::Genre;
use super::sample::Sample;
use crate::text::Stop;

/// A text file longer than this holds more than one poem.
const LONGEST_POEM: usize = 1500;

/// What the passages of a file or a book look like, added up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub chars: usize,
    passages: usize,
    clauses: usize,
    /// Characters in passages whose clauses have one length.
    metrical: usize,
    /// Function words of classical prose, which verse does without.
    particles: usize,
    /// Function words of the spoken language.
    colloquial: usize,
    /// 兮, the refrain of the oldest verse.
    sighs: usize,
    colons: usize,
    periods: usize,
}

impl Shape {
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Self {
        let mut shape = Self::default();
        for sample in samples {
            shape.chars += sample.len();
            shape.passages += 1;
            shape.metrical += if metre(sample).is_some() { sample.len() } else { 0 };
            for cell in &sample.cells {
                match cell.char() {
                    '之' | '也' | '者' | '其' | '而' | '曰' | '以' | '于' | '矣' | '则' | '焉' => {
                        shape.particles += 1
                    }
                    '了' | '这' | '那' | '你' | '俺' | '儿' | '个' => shape.colloquial += 1,
                    '兮' => shape.sighs += 1,
                    _ => {}
                }
                if let Some(stop) = cell.stop() {
                    shape.clauses += 1;
                    shape.colons += usize::from(stop == Stop::Colon);
                    shape.periods += usize::from(stop.ends_sentence());
                }
            }
        }
        shape
    }

    fn share(&self, count: usize) -> f64 {
        count as f64 / self.chars.max(1) as f64
    }

    /// Whether the language is the spoken one of novels and plays.
    pub fn is_vernacular(&self) -> bool {
        self.share(self.colloquial) > 0.008
    }

    fn is_metrical(&self) -> bool {
        self.share(self.metrical) > 0.4 || self.share(self.sighs) > 0.03
    }

    fn is_song(&self) -> bool {
        self.share(self.particles) < 0.025
            && self.share(self.colons) < 0.003
            && 4 * self.periods > self.clauses
    }

    /// Whether a file of records holds verse.
    pub fn is_verse(&self) -> bool {
        self.is_metrical() || self.is_song()
    }

    /// The genre of what is known to be verse. Its language is better judged from the whole `collection`.
    pub fn kind_of_verse(&self, collection: &Self) -> Genre {
        match (collection.share(collection.colloquial) > 0.025, self.is_metrical()) {
            (true, _) => Genre::Qu,
            (false, true) => Genre::Shi,
            (false, false) => Genre::Ci,
        }
    }

    /// Whether a text file is one poem, whole or a line or couplet a paragraph.
    pub fn is_one_poem(&self) -> bool {
        let in_lines = |longest: usize| self.passages > 1 && self.chars <= longest * self.passages;
        let is_terse = self.share(self.particles) < 0.06 && self.colons == 0;
        let is_short = self.passages <= 2 && self.chars <= 250;
        self.chars <= LONGEST_POEM
            && ((in_lines(20) && is_terse) || ((in_lines(32) || is_short) && self.is_verse()))
    }
}

/// The length that nearly all of a passage's clauses have, if there is one.
pub fn metre(sample: &Sample) -> Option<usize> {
    let (mut counts, mut total) = ([0; 9], 0);
    for length in sample.clauses() {
        counts[length.min(8)] += 1;
        total += 1;
    }
    (4..=7).find(|&length| total >= 2 && 10 * counts[length] >= 9 * total)
}

/// Whether a paragraph among prose is a whole poem. Prose itself often runs in fours and sixes.
pub fn is_quoted_poem(sample: &Sample) -> bool {
    sample.len() >= 20
        && matches!(metre(sample), Some(5 | 7))
        && sample.stops().all(|stop| stop != Stop::Colon)
}
