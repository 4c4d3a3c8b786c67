//! From bytes to text in a known form, a block at a time where the form allows.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::container::{Container, Zip};
use super::detect;
use super::encoding::{Decoding, decode_declared};
use super::error::{Error, MAX_WHOLE_BYTES, MAX_ZIP_BYTES};
use super::foreign::{Foreign, SIGNATURE};
use super::form::Form;
use super::options::{Lines, ReadOptions};

const BLOCK: usize = 64 << 10;

/// An input, and the part of its text that has been read and not yet handed on.
pub struct Input<R> {
    reader: R,
    bytes: Vec<u8>,
    decoding: Decoding,
    pub form: Form,
    pub container: Option<Arc<Container>>,
    pub text: String,
    pub ended: bool,
}

impl<R: Read> Input<R> {
    /// Reads as far as it takes to tell the form, and to the end if the form does not stream.
    /// A zip may hold `limit` bytes of text.
    pub fn open(reader: R, name: Option<&Path>, options: &ReadOptions, limit: usize) -> Result<Self, Error> {
        let mut input = Self::new(reader, String::new(), Form::Plain, false);
        let mut start = String::new();
        while !input.ended && !shows_form(&input.bytes, &start, options.lines) {
            input.read()?;
            start = Decoding::preview(&input.bytes, options.encoding);
        }
        if let Some(kind) = Foreign::of_start(&input.bytes) {
            return Err(Error::NotText(kind));
        }
        input.decoding = Decoding::new(&input.bytes, options.encoding);
        let form = detect::of_start(&start, name, options);
        if input.bytes.starts_with(b"PK\x03\x04") || form.is_some_and(Form::is_container) {
            input.read_whole(Form::Docx, MAX_ZIP_BYTES)?;
            let (zip, source) = Zip::open(std::mem::take(&mut input.bytes), limit)?;
            (input.form, input.text) = (zip.form, source);
            input.container = Some(Arc::new(Container::Zip(zip)));
        } else if let Some(form) = form.filter(|form| !matches!(form, Form::Xml | Form::Html)) {
            input.form = form;
            if !form.streams() {
                input.read_whole(form, MAX_WHOLE_BYTES)?;
            }
            input.decode()?;
            let is_recoded = !input.decoding.is_utf8() && !input.text.starts_with('\u{feff}');
            if is_recoded && matches!(form, Form::Csv | Form::Tsv) {
                input.container = Some(Arc::new(Container::RecodedTable));
            }
        } else {
            input.read_whole(form.unwrap_or(Form::Xml), MAX_WHOLE_BYTES)?;
            input.text = decode_declared(&std::mem::take(&mut input.bytes), options.encoding)?;
            input.form = Form::detect(&input.text, name, options);
        }
        Ok(input)
    }

    fn new(reader: R, text: String, form: Form, ended: bool) -> Self {
        let decoding = Decoding::new(&[], None);
        Self { reader, bytes: Vec::new(), decoding, form, container: None, text, ended }
    }

    /// Adds to `text` whatever one read gives.
    pub fn fill(&mut self) -> Result<(), Error> {
        self.read()?;
        self.decode()
    }

    fn decode(&mut self) -> Result<(), Error> {
        let text = self.decoding.decode(&std::mem::take(&mut self.bytes), self.ended)?;
        if self.text.is_empty() {
            self.text = text
        } else {
            self.text.push_str(&text)
        }
        Ok(())
    }

    fn read(&mut self) -> Result<(), Error> {
        let filled = self.bytes.len();
        self.bytes.resize(filled + BLOCK, 0);
        let count = loop {
            match self.reader.read(&mut self.bytes[filled..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.bytes.truncate(filled + count);
        self.ended = count == 0;
        Ok(())
    }

    fn read_whole(&mut self, form: Form, limit: usize) -> Result<(), Error> {
        if !std::mem::replace(&mut self.ended, true) {
            self.reader.by_ref().take(limit as u64 + 1).read_to_end(&mut self.bytes)?;
        }
        if self.bytes.len() > limit { Err(Error::TooLarge { form, limit }) } else { Ok(()) }
    }
}

impl Input<std::io::Empty> {
    /// An input that is text already.
    pub fn of_text(text: &str, name: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        if let Some(at) = text.find('\0') {
            return Err(Error::Nul { line: 1 + text[..at].matches('\n').count() });
        }
        Ok(Self::new(std::io::empty(), text.into(), Form::detect(text, name, options), true))
    }
}

/// Whether enough has come to tell the form, which is mostly one line.
fn shows_form(bytes: &[u8], text: &str, lines: Lines) -> bool {
    let start = text.trim_start_matches('\u{feff}');
    // A blank line may be waiting for its answer.
    let start = if lines == Lines::Paragraph { start } else { start.trim_ascii_start() };
    // JSON Lines differs from JSON only at the end of its first record, and XHTML from XML at its root.
    let (has_line, most) = match start.as_bytes() {
        [b'<', b'?', ..] => (false, BLOCK),
        [b'{', ..] => (start.contains(['\n', '\r']), 16 * BLOCK),
        _ => (start.contains(['\n', '\r']), BLOCK),
    };
    bytes.len() >= most || (has_line && (bytes.len() >= SIGNATURE || !start.contains('\0')))
}
