//! Kanripo's text. Its markup tells of columns and pages, so it is left in for `layout` to read.

use super::syntax::Syntax;
use crate::document::error::Error;
use crate::document::transcript::Transcript;

pub struct Kanripo;

impl Syntax for Kanripo {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        out.copy(source, 0..source.len());
        Ok(source.len())
    }
}
