//! From files to passages whose characters remember where they came from.
//!
//! Every offset counts bytes of the input as UTF-8, from its start.

mod builder;
mod csv;
mod edit;
mod files;
mod form;
mod glyphs;
mod input;
mod json;
mod layout;
mod markdown;
mod passage;
mod reader;
mod scan;
mod style;
mod xml;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use edit::{Edit, splice};
pub use files::{Found, FoundFile, find_files};
pub use form::{Encoding, Form, Lines, ReadOptions};
pub use passage::{Insertion, Passage, PlacedMark, Record};
pub(crate) use reader::{Event, stream};

/// The largest JSON, XML, CSV or Markdown file, and the longest line of JSON Lines, in bytes.
pub const MAX_WHOLE_BYTES: usize = 256 << 20;
/// How deep JSON and XML may nest.
pub const MAX_DEPTH: usize = 64;

/// Why an input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error(
        "line {line} is not {encoding} text; name its encoding with --encoding, such as gb18030, big5 or utf-16le"
    )]
    Encoding { encoding: &'static str, line: usize },
    #[error("line {line} holds a NUL byte; if the file is UTF-16 text, pass --encoding utf-16le or utf-16be")]
    Nul { line: usize },
    #[error("unknown encoding {0:?}; try gb18030, big5 or utf-16le")]
    UnknownEncoding(String),
    #[error("malformed {form} at line {line}: {reason}")]
    Malformed { form: Form, line: usize, reason: String },
    #[error("{form} is limited to {} MiB; split the file", MAX_WHOLE_BYTES >> 20)]
    TooLarge { form: Form },
    #[error("{form} is limited to {MAX_DEPTH} levels of nesting")]
    TooDeep { form: Form },
    #[error("found no field named {wanted}; name the one that holds the text with --field{}", offer(.found))]
    NoField { wanted: String, found: Vec<String> },
    /// Any of the above, with the file that it happened in.
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
}

fn offer(fields: &[String]) -> String {
    let shown =
        fields.iter().take(12).map(|field| format!("{:?}", field.chars().take(24).collect::<String>()));
    if fields.is_empty() {
        String::new()
    } else {
        format!(" (found {})", shown.collect::<Vec<_>>().join(", "))
    }
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }

    fn malformed(form: Form, source: &str, byte: usize, reason: impl ToString) -> Self {
        let line = 1 + layout::break_ends(&source.as_bytes()[..byte.min(source.len())]).count();
        Self::Malformed { form, line, reason: reason.to_string() }
    }
}

/// A place in a document. Lines and columns count from 1, offsets from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub byte: usize,
    pub char: usize,
    pub line: usize,
    /// In characters.
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { byte: 0, char: 0, line: 1, column: 1 };

    /// The place after `text`, which begins here.
    pub fn after(self, text: &str) -> Self {
        let count = text.chars().count();
        let (lines, last) = layout::break_ends(text.as_bytes()).fold((0, 0), |(n, _), end| (n + 1, end));
        Self {
            byte: self.byte + text.len(),
            char: self.char + count,
            line: self.line + lines,
            column: if lines == 0 { self.column + count } else { 1 + text[last..].chars().count() },
        }
    }
}

/// A whole input and the passages in it.
#[derive(Debug)]
pub struct Document {
    source: String,
    form: Form,
    passages: Vec<Passage>,
    /// Known positions every so many bytes, so that finding one is quick in a huge line too.
    milestones: OnceLock<Vec<Position>>,
}

impl Document {
    /// Reads a file in the form that the options, its name or its first line show.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let read = || Self::read(File::open(path)?, Some(path), options);
        read().map_err(|error| error.in_file(path))
    }

    /// Reads to the end of `input`. A `name` only helps to tell the form.
    pub fn read(input: impl io::Read, name: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        let mut input = input::Input::new(input, options.encoding);
        let form = input.form(name, options)?;
        Self::parse(input.into_whole(form)?, form, options)
    }

    pub fn parse(source: String, form: Form, options: &ReadOptions) -> Result<Self, Error> {
        let passages = reader::passages(&source, form, options)?;
        Ok(Self { source, form, passages, milestones: OnceLock::new() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn form(&self) -> Form {
        self.form
    }

    /// In the order in which they end, so a note comes before the text around it.
    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub fn into_passages(self) -> Vec<Passage> {
        self.passages
    }

    /// The line and column of a byte offset, which must lie between two characters.
    pub fn position(&self, byte: usize) -> Position {
        let milestones = self.milestones.get_or_init(|| {
            let mut milestones = vec![Position::START];
            for (at, c) in self.source.char_indices() {
                let last = milestones[milestones.len() - 1];
                if at >= last.byte + 1024 && c != '\n' {
                    milestones.push(last.after(&self.source[last.byte..at]));
                }
            }
            milestones
        });
        let from = milestones[milestones.partition_point(|milestone| milestone.byte <= byte) - 1];
        from.after(&self.source[from.byte..byte])
    }
}

/// A stretch of an input that can be punctuated without the rest.
#[derive(Debug)]
pub(crate) struct Section {
    pub source: String,
    pub passages: Vec<Passage>,
}

impl Section {
    pub fn characters(&self) -> usize {
        self.passages.iter().map(|passage| passage.text.len()).sum()
    }
}
