//! The forms of file, and how to tell them apart.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Error, xml};

/// A kind of file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    #[default]
    Plain,
    Markdown,
    Kanripo,
    #[cfg_attr(feature = "cli", value(alias = "tei"))]
    Xml,
    Json,
    Jsonl,
    Csv,
    Tsv,
}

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

/// A character encoding, parsed from a label such as `gb18030` or `big5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| Error::UnknownEncoding(label.to_owned()))
    }
}

/// How to read an input. The default suits UTF-8 files of every form.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub lines: Lines,
    /// The encoding of inputs that have no byte-order mark, if not UTF-8.
    pub encoding: Option<Encoding>,
    /// The JSON key or CSV column that holds the text.
    pub field: Option<String>,
    /// The form, where the name and the first line should not decide.
    pub form: Option<Form>,
}

impl Form {
    /// The form that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Self::Plain,
            "md" | "markdown" => Self::Markdown,
            "xml" | "tei" => Self::Xml,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::Jsonl,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            _ => return None,
        })
    }

    /// The form of an input that begins with `start`, by the options, its name, or its first line.
    ///
    /// Text that begins with a tag but does not declare itself XML is XML only if `start` is a
    /// well-formed whole: what is copied from a web page is plain text, not a broken file.
    pub fn detect(start: &str, name: Option<&Path>, options: &ReadOptions) -> Self {
        Self::of_start(start, name, options)
            .unwrap_or_else(|| if xml::is_well_formed(start) { Self::Xml } else { Self::Plain })
    }

    /// The form, unless it takes the whole input to tell XML from a stray tag.
    pub(super) fn of_start(start: &str, name: Option<&Path>, options: &ReadOptions) -> Option<Self> {
        let start = start.trim_start_matches('\u{feff}').trim_ascii_start();
        let first = start.split(['\n', '\r']).next().unwrap_or_default().trim_end();
        let is_kanripo = first.starts_with("#+")
            || (first.starts_with('#') && first.contains("mandoku"))
            || first.starts_with("<pb:")
            || first.ends_with('¶');
        let by_name = name.and_then(Self::of_path);
        match options.form.or(by_name.filter(|form| *form != Self::Plain)) {
            Some(form) => Some(form),
            None if is_kanripo => Some(Self::Kanripo),
            None if by_name.is_some() && !first.starts_with("<?xml") => Some(Self::Plain),
            None => Self::of_first_line(first, options),
        }
    }

    fn of_first_line(first: &str, options: &ReadOptions) -> Option<Self> {
        let mut signs = first.chars().filter(|c| !c.is_ascii_whitespace());
        Some(match (signs.next(), signs.next()) {
            _ if first.starts_with("<?xml") || first.starts_with("<TEI") => Self::Xml,
            (Some('<'), Some(c)) if c.is_ascii_alphabetic() || matches!(c, '?' | '!') => return None,
            (Some('{'), Some('"')) if serde_json::from_str::<IgnoredAny>(first).is_ok() => Self::Jsonl,
            (Some('{'), None | Some('"')) | (Some('['), None | Some('{' | '"')) => Self::Json,
            _ if options.field.is_some() => Self::Csv,
            // Markdown is read whole, which would hold back the answers that `paragraph` promises.
            _ if options.lines != Lines::Paragraph && (first == "---" || first.starts_with("# ")) => {
                Self::Markdown
            }
            _ => Self::Plain,
        })
    }

    /// Whether the form is read a line at a time, and so has no limit on its size.
    pub(super) fn streams(self) -> bool {
        matches!(self, Self::Plain | Self::Kanripo | Self::Jsonl)
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain => "plain text",
            Self::Markdown => "Markdown",
            Self::Kanripo => "Kanripo text",
            Self::Xml => "XML",
            Self::Json => "JSON",
            Self::Jsonl => "JSON Lines",
            Self::Csv => "CSV",
            Self::Tsv => "TSV",
        })
    }
}
