//! What the layout of a file says about a gap.

use serde::{Deserialize, Serialize};

/// What is known about the gap after a character, beyond the marks that stand in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// The model decides.
    #[default]
    Free,
    /// The layout suggests a pause. The model sees a free gap, and the cue is weighed against its answer.
    Hint(Cue),
    /// The form is certain of a pause (a verse line, an array element), so a stop belongs here.
    Pause,
    /// Decided already: the gap keeps the marks it has, if any, and gains none.
    Settled,
}

impl Gap {
    /// Whether the gap may or may not get a stop.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Free | Self::Hint(_))
    }

    /// Whether a space stands here that may have been typed for a pause.
    pub(crate) fn is_space(self) -> bool {
        matches!(self, Self::Hint(Cue::Space | Cue::Honorific))
    }

    /// Whether a paragraph ends here, provided that a sentence does.
    pub fn suggests_paragraph(self) -> bool {
        matches!(self, Self::Hint(Cue::ShortLine | Cue::FirstLine | Cue::Respect | Cue::Circle))
    }
}

/// Something in the layout that goes with a pause more often than not, but not always.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue {
    /// A space between two characters.
    Space,
    /// A space beside a word that is often set apart out of respect, or that leads up to one.
    Honorific,
    /// A note stands in the gap.
    Note,
    /// A ○ stands in the gap.
    Circle,
    /// The line ends well short of the margin, or where no margin is known.
    ShortLine,
    /// The line ends a character or two short of the margin.
    RaggedLine,
    /// The line is full or nearly so, but the next is set as the first line of a paragraph is.
    FirstLine,
    /// The line ends early, on a page where lines are also broken to raise a word out of respect.
    Respect,
    /// A space or an early line end between two such words, as in 伏蒙　聖恩.
    Raised,
}
