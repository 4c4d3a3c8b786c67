//! The trait that every form implements.

use std::borrow::Cow;

use crate::document::archive::Archive;
use crate::document::error::Error;
use crate::document::transcript::Transcript;

/// What is particular to one form of file.
pub trait Syntax {
    /// Writes the running text of `source` into `out`, and returns how many of its bytes that has dealt with.
    /// A form that streams may leave the rest for the next call, unless the input has `ended`. Any other is
    /// called once.
    fn transcribe(&mut self, source: &str, ended: bool, out: &mut Transcript) -> Result<usize, Error>;

    /// For a zip: the names of the parts that make up the source.
    fn parts(&self, _archive: &mut Archive) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    /// For a zip: makes a part valid again once marks have been written into it.
    fn mend<'a>(&self, part: &'a str) -> Cow<'a, str> {
        part.into()
    }
}
