//! The choice of output.

use crate::document::Form;

/// What to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The input with its new marks
    #[default]
    Text,
    /// One sentence a line, without markup
    Sentences,
    /// A record for each line: its text, and each new mark with its offsets and confidence
    Jsonl,
    /// A row for each new mark
    Csv,
    /// A page with the doubtful marks shaded
    Html,
}

impl Format {
    /// What a listing adds to the name of its input.
    ///
    /// ```
    /// assert_eq!(judou::punctuator::Format::Csv.extension(), Some("csv"));
    /// ```
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Text => None,
            Self::Sentences => Some("txt"),
            Self::Jsonl => Some("jsonl"),
            Self::Csv => Some("csv"),
            Self::Html => Some("html"),
        }
    }

    /// Whether the listing is of the text that a reader sees in `form`, and not of its source.
    pub(super) fn lists_shown_text(self, form: Form) -> bool {
        match self {
            Self::Text | Self::Sentences => false,
            // An offset into a zip would be of no use.
            Self::Jsonl | Self::Csv => form.is_container(),
            Self::Html => form != Form::Plain,
        }
    }
}
