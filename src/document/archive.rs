//! Reading the parts of a zip, and holding them as one source.

use std::io::{Cursor, Read};

use bytes::Bytes;
use zip::ZipArchive;

use super::encoding::decode_declared;
use super::error::{Error, MAX_ZIP_BYTES};
use super::foreign::Foreign;
use super::form::Form;

/// Stands before and after the name of each part in a source. No text holds it.
const SEPARATOR: char = '\0';

pub struct Archive {
    pub zip: ZipArchive<Cursor<Bytes>>,
    /// The most bytes of text that may be unpacked, and how many have been.
    limit: usize,
    unpacked: usize,
}

impl Archive {
    pub fn open(bytes: Vec<u8>, limit: usize) -> Result<Self, Error> {
        let zip = ZipArchive::new(Cursor::new(Bytes::from(bytes)))
            .map_err(|_| Error::damaged("it is not a zip, or its end is missing"))?;
        let mut archive = Self { zip, limit, unpacked: 0 };
        let (mut packed, mut unpacked) = (0u128, 0u128);
        for index in 0..archive.zip.len() {
            let part = archive.zip.by_index_raw(index).map_err(Error::damaged)?;
            if part.encrypted() {
                return Err(Error::NotText(Foreign::Protected));
            }
            packed += u128::from(part.compressed_size());
            unpacked += u128::from(part.size());
        }
        if packed.max(unpacked) > MAX_ZIP_BYTES as u128 {
            return Err(Error::TooLarge { form: Form::Docx, limit: MAX_ZIP_BYTES });
        }
        Ok(archive)
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The text of an XML or HTML part.
    pub fn text(&mut self, name: &str) -> Result<String, Error> {
        let in_part = |cause: &dyn std::fmt::Display| Error::damaged(format!("{name}: {cause}"));
        let part = self.zip.by_name(name).map_err(|error| in_part(&error))?;
        let size = usize::try_from(part.size()).unwrap_or(usize::MAX);
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > self.limit {
            return Err(Error::TooLarge { form: Form::Docx, limit: self.limit });
        }
        let mut bytes = Vec::with_capacity(size);
        part.take(size as u64 + 1).read_to_end(&mut bytes).map_err(|error| in_part(&error))?;
        if bytes.len() > size {
            return Err(in_part(&"it is larger than the zip says"));
        }
        decode_declared(&bytes, None).map_err(|error| in_part(&error))
    }

    /// The named parts as one source.
    pub fn source(&mut self, names: &[String]) -> Result<String, Error> {
        let mut source = String::new();
        for name in names {
            source.extend([SEPARATOR].into_iter().chain(name.chars()).chain([SEPARATOR]));
            source.push_str(&self.text(name)?);
        }
        Ok(source)
    }
}

/// A part of a zip within a source.
pub struct Part<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The offset of `text` in the source.
    pub start: usize,
}

/// The parts that [`Archive::source`] joined.
pub fn parts(source: &str) -> Result<Vec<Part<'_>>, Error> {
    let pieces = source.strip_prefix(SEPARATOR).ok_or_else(|| Error::damaged("it is not a zip"))?;
    let (mut pieces, mut parts, mut end) = (pieces.split(SEPARATOR), Vec::new(), 0);
    while let (Some(name), Some(text)) = (pieces.next(), pieces.next()) {
        let start = end + name.len() + 2 * SEPARATOR.len_utf8();
        end = start + text.len();
        parts.push(Part { name, text, start });
    }
    Ok(parts)
}
