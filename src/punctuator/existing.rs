//! What becomes of the marks that a text has.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::{Gap, Marks, Text};

/// What becomes of the marks that a text has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Existing {
    /// They stay
    #[default]
    Keep,
    /// The stops stay as pauses, and each gets its mark afresh
    Pauses,
    /// They go, and the text is marked afresh
    Drop,
}

impl Existing {
    /// The text without the marks that do not stay. Those in settled gaps always do.
    pub(super) fn apply(self, text: &Text) -> Cow<'_, Text> {
        if self == Self::Keep || text.marks.iter().all(|marks| *marks == Marks::default()) {
            return Cow::Borrowed(text);
        }
        let mut text = text.clone();
        for i in 0..text.len() {
            let (marks, gaps) = (&mut text.marks[i], &mut text.gaps);
            if self == Self::Drop && (i == 0 || gaps[i - 1] != Gap::Settled) {
                (marks.open_quotes, marks.open_title) = (0, false);
            }
            if gaps[i] == Gap::Settled {
                continue;
            }
            marks.stop_outside = false;
            if self == Self::Drop {
                (marks.stop, marks.close_quotes, marks.close_title) = (None, 0, false);
            } else if marks.stop.take().is_some() {
                gaps[i] = Gap::Pause;
            }
        }
        Cow::Owned(text)
    }

    /// Whether `text` is to have no pauses but those that it shows.
    pub(super) fn fixes_pauses(self, text: &Text) -> bool {
        let mut gaps = text.marks.iter().zip(&text.gaps);
        self == Self::Pauses && gaps.any(|(marks, &gap)| marks.stop.is_some() && gap != Gap::Settled)
    }
}
