//! Why an input is refused, and the limits on it.

use std::io;
use std::path::{Path, PathBuf};

use super::foreign::Foreign;
use super::form::Form;

/// The most text in a file that is read whole, and the longest line of JSON Lines, in bytes.
pub const MAX_WHOLE_BYTES: usize = 256 << 20;
/// The most that a Word document or an EPUB may unpack to, pictures included, in bytes.
pub const MAX_ZIP_BYTES: usize = 1 << 30;
/// How deep JSON and XML may nest.
pub const MAX_DEPTH: usize = 64;

/// Why an input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("line {line} is not {encoding} text")]
    Encoding { encoding: &'static str, line: usize },
    #[error("line {line} holds a NUL byte, which no text does")]
    Nul { line: usize },
    #[error("unknown encoding {0:?}; try gb18030, big5 or utf-16le")]
    UnknownEncoding(String),
    #[error("{0}")]
    NotText(Foreign),
    #[error("malformed {form} at line {line}: {reason}")]
    Malformed { form: Form, line: usize, reason: String },
    /// A Word document or an EPUB is not a whole zip, or lacks a part.
    #[error("not a sound Word document or EPUB: {reason}")]
    Damaged { reason: String },
    /// `limit` is in bytes.
    #[error("{} is limited to {} MiB; split the file", too_large(*.form), limit >> 20)]
    TooLarge { form: Form, limit: usize },
    #[error("{form} is limited to {MAX_DEPTH} levels of nesting")]
    TooDeep { form: Form },
    /// `found` are the fields that hold Chinese text or, if none does, all the fields.
    #[error("found no text in a field named {wanted}{}", offer(.found))]
    NoField { wanted: String, found: Vec<String> },
    /// Any of the above, with the file that it happened in.
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
}

/// How many fields a [`Error::NoField`] offers.
pub const OFFERED_FIELDS: usize = 12;

fn offer(fields: &[String]) -> String {
    let shown = fields.iter().map(|field| format!("{:?}", field.chars().take(24).collect::<String>()));
    if fields.is_empty() {
        String::new()
    } else {
        format!(" (found {})", shown.collect::<Vec<_>>().join(", "))
    }
}

fn too_large(form: Form) -> String {
    if form.is_container() { "what a zip unpacks to".into() } else { form.to_string() }
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), cause: Box::new(self) }
    }

    pub(super) fn malformed(form: Form, source: &str, byte: usize, reason: impl ToString) -> Self {
        let before = &source.as_bytes()[..byte.min(source.len())];
        let lines = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, before).count());
        Self::Malformed { form, line: 1 + lines[0].max(lines[1]), reason: reason.to_string() }
    }

    pub(super) fn damaged(reason: impl ToString) -> Self {
        Self::Damaged { reason: reason.to_string() }
    }
}
