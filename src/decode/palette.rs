//! Which marks may be written.

use serde::{Deserialize, Serialize};

use crate::text::{Mark, Stop};

/// Which marks to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum MarkSet {
    /// ，。、；：？！, quotation marks and 《》
    #[default]
    Full,
    /// ，。、；：？！
    Stops,
    /// A 。 at every pause
    Breaks,
}

/// A set of marks. The two marks of a pair are in it or out of it together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Palette(u16);

impl Palette {
    const STOPS: Self = Self((1 << Stop::CLASSES) - 2);
    const QUOTES: Self = Self(1 << Stop::CLASSES);
    const TITLES: Self = Self(2 << Stop::CLASSES);
    const ALL: Self = Self(Self::STOPS.0 | Self::QUOTES.0 | Self::TITLES.0);

    /// What a model may write that was `taught` those glyphs, or all if it does not say. The user's
    /// wishes come first: a model that knows none of the stops that are left writes one all the same.
    pub fn new(set: MarkSet, forbidden: Self, taught: &str) -> Self {
        let allowed = Self::ALL.without(forbidden);
        let taught: Self = taught.chars().filter_map(Mark::from_char).collect();
        let known = if allowed.and(taught).has_stop() { allowed.and(taught) } else { allowed };
        match set {
            MarkSet::Full => known,
            MarkSet::Stops => known.and(Self::STOPS),
            MarkSet::Breaks => {
                let mut stops = [Stop::Period].into_iter().chain(Stop::ALL).map(Mark::Stop);
                stops.find(|&stop| allowed.has(stop)).into_iter().collect()
            }
        }
    }

    fn of(mark: Mark) -> Self {
        match mark {
            Mark::Stop(stop) => Self(1 << stop as u16),
            Mark::OpenQuote | Mark::CloseQuote => Self::QUOTES,
            Mark::OpenTitle | Mark::CloseTitle => Self::TITLES,
        }
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn has_stop(self) -> bool {
        self.and(Self::STOPS) != Self::default()
    }

    pub fn has(self, mark: Mark) -> bool {
        self.and(Self::of(mark)) != Self::default()
    }

    pub fn stops(self) -> impl DoubleEndedIterator<Item = Stop> + Clone {
        Stop::ALL.into_iter().filter(move |&stop| self.has(Mark::Stop(stop)))
    }
}

impl FromIterator<Mark> for Palette {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        Self(marks.into_iter().fold(0, |bits, mark| bits | Self::of(mark).0))
    }
}
