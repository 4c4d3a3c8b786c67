//! What a caller may say about an input.

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::form::Form;

/// What the line breaks of a plain text mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Lines {
    /// Tell from the lengths of the lines, and leave headings unmarked
    #[default]
    Auto,
    /// Every line is a whole text
    Paragraph,
    /// Read across line ends, up to a short line, a blank line or an indent
    Wrapped,
    /// Every line ends in a pause, and a blank line ends the poem
    Verse,
}

/// How to read an input. The default suits UTF-8 files of every form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    pub lines: Lines,
    /// The encoding of inputs that have no byte-order mark, if it is neither UTF-8 nor declared.
    pub encoding: Option<Encoding>,
    /// The JSON key or CSV column that holds the text.
    pub field: Option<String>,
    /// The form, where the name and the first line should not decide.
    pub form: Option<Form>,
}
