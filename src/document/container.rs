//! Files that are more than their text. The text parts of a Word document or an EPUB are read as one
//! source, and packed again.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Cursor, Write};

use bytes::Bytes;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::archive::{Archive, Part, parts};
use super::error::Error;
use super::foreign::Foreign;
use super::form::Form;
use super::forms;
use super::options::ReadOptions;

/// Three times as fast as the usual level, for files a tenth larger.
const DEFLATE_LEVEL: i64 = 2;

/// What makes a file of an edited source.
#[derive(Debug)]
pub enum Container {
    Zip(Zip),
    /// A table that came in another encoding. Excel takes it for UTF-8 only after a byte-order mark.
    RecodedTable,
}

impl Container {
    pub fn pack(&self, edited: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Zip(zip) => zip.pack(edited),
            Self::RecodedTable => Ok(format!("\u{feff}{edited}").into_bytes()),
        }
    }
}

/// The zip that a source came from.
#[derive(Debug)]
pub struct Zip {
    zip: ZipArchive<Cursor<Bytes>>,
    pub(super) form: Form,
    /// Of each part of the source, to tell whether it has been edited without keeping a copy.
    hashes: Vec<u64>,
}

impl Zip {
    /// The zip and its source, of at most `limit` bytes.
    pub(super) fn open(bytes: Vec<u8>, limit: usize) -> Result<(Self, String), Error> {
        let mut archive = Archive::open(bytes, limit)?;
        let form = form_of(&mut archive)?;
        let names = forms::syntax(form, &ReadOptions::default()).parts(&mut archive)?;
        let source = archive.source(&names)?;
        let hashes = parts(&source)?.iter().map(hash).collect();
        Ok((Self { zip: archive.zip, form, hashes }, source))
    }

    /// The zip with `edited` in place of its source. A part that has not changed keeps its bytes.
    fn pack(&self, edited: &str) -> io::Result<Vec<u8>> {
        let options = ReadOptions::default();
        let syntax = forms::syntax(self.form, &options);
        let (parts, mut changed) = (parts(edited).map_err(io::Error::other)?, HashMap::new());
        for (part, _) in parts.iter().zip(&self.hashes).filter(|&(part, &old)| hash(part) != old) {
            changed.insert(self.zip.index_for_name(part.name), syntax.mend(part.text));
        }
        let (mut zip, mut writer) = (self.zip.clone(), ZipWriter::new(Cursor::new(Vec::new())));
        writer.set_raw_comment(zip.comment().into())?;
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index)?;
            let Some(text) = changed.get(&Some(index)) else {
                writer.raw_copy_file(part)?;
                continue;
            };
            let options = SimpleFileOptions::default()
                .last_modified_time(part.last_modified().unwrap_or_default())
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(DEFLATE_LEVEL));
            writer.start_file(part.name()?, options)?;
            writer.write_all(text.as_bytes())?;
        }
        Ok(writer.finish()?.into_inner())
    }
}

fn hash(part: &Part) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(part.text)
}

fn form_of(archive: &mut Archive) -> Result<Form, Error> {
    let mut text = |name| if archive.has(name) { archive.text(name) } else { Ok(String::new()) };
    let types = text("mimetype")? + &text("[Content_Types].xml")?;
    let has = |kinds: &[&str]| kinds.iter().any(|kind| types.contains(kind));
    let kind = match () {
        () if has(&["document.main+xml", "wordprocessingml.template.main", "ms-word."]) => {
            return Ok(Form::Docx);
        }
        () if archive.has(forms::EPUB_CONTAINER) => return Ok(Form::Epub),
        () if has(&["presentation"]) => Foreign::Slides,
        () if has(&["spreadsheet", "ms-excel"]) || archive.has("xl/workbook.xml") => Foreign::Spreadsheet,
        () if has(&["opendocument"]) => Foreign::OpenDocument,
        () if archive.has("word/document.xml") => return Ok(Form::Docx),
        () => Foreign::Archive,
    };
    Err(Error::NotText(kind))
}
