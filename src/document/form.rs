//! The kinds of file that are read.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A kind of file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    #[default]
    Plain,
    Markdown,
    Kanripo,
    #[cfg_attr(feature = "cli", value(alias = "wikitext"))]
    #[serde(alias = "wikitext")]
    Wiki,
    Html,
    #[cfg_attr(feature = "cli", value(alias = "tei"))]
    #[serde(alias = "tei")]
    Xml,
    Json,
    Jsonl,
    Csv,
    Tsv,
    Docx,
    Epub,
}

/// Each form's name in a message, and its extensions.
const FORMS: [(Form, &str, &[&str]); 12] = [
    (Form::Plain, "plain text", &["txt", "text"]),
    (Form::Markdown, "Markdown", &["md", "markdown"]),
    (Form::Kanripo, "Kanripo text", &[]),
    (Form::Wiki, "wikitext", &["wiki", "wikitext", "mediawiki"]),
    (Form::Html, "HTML", &["html", "htm", "xhtml"]),
    (Form::Xml, "XML", &["xml", "tei"]),
    (Form::Json, "JSON", &["json"]),
    (Form::Jsonl, "JSON Lines", &["jsonl", "ndjson"]),
    (Form::Csv, "CSV", &["csv"]),
    (Form::Tsv, "TSV", &["tsv"]),
    (Form::Docx, "Word document", &["docx"]),
    (Form::Epub, "EPUB", &["epub"]),
];

impl Form {
    /// The form that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        FORMS.iter().find(|form| form.2.contains(&extension.as_str())).map(|form| form.0)
    }

    /// Its usual extension.
    pub(crate) fn extension(self) -> &'static str {
        FORMS.iter().find(|form| form.0 == self).and_then(|form| form.2.first()).unwrap_or(&"txt")
    }

    /// Whether a file of this form is a zip, and so is not text.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Docx | Self::Epub)
    }

    /// Whether its texts are fields of records, not parts of one work.
    pub fn has_records(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl | Self::Csv | Self::Tsv)
    }

    /// Whether `text` can be written anywhere in the running text without being taken for markup.
    pub fn can_hold(self, text: &str) -> bool {
        let is_safe = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == ' ';
        text.chars().all(|c| !c.is_control() && (self == Self::Plain || is_safe(c)))
    }

    /// What ends a paragraph, in the forms where it is no more than line breaks.
    pub fn paragraph_break(self) -> Option<&'static str> {
        match self {
            Self::Plain => Some("\n"),
            Self::Markdown | Self::Wiki | Self::Kanripo => Some("\n\n"),
            _ => None,
        }
    }

    /// Whether the form is read as it arrives, and so has no limit on its size.
    pub(super) fn streams(self) -> bool {
        matches!(self, Self::Plain | Self::Kanripo | Self::Wiki | Self::Jsonl)
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(FORMS.iter().find(|form| form.0 == *self).map_or("", |form| form.1))
    }
}
