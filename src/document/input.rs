//! Bytes to text, a block at a time.

use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::{Encoding, Error, Form, MAX_WHOLE_BYTES, ReadOptions};

const BLOCK: usize = 64 << 10;

/// The part of an input that has been read and not yet handed on.
pub struct Input<R> {
    reader: R,
    encoding: Option<Encoding>,
    decoder: Option<Decoder>,
    block: Vec<u8>,
    lines_read: usize,
    pub text: String,
    pub ended: bool,
}

impl<R: Read> Input<R> {
    pub fn new(reader: R, encoding: Option<Encoding>) -> Self {
        let (block, text) = (vec![0; BLOCK], String::new());
        Self { reader, encoding, decoder: None, block, lines_read: 0, text, ended: false }
    }

    /// Adds to `text` whatever one read gives. A byte-order mark stays, as U+FEFF.
    pub fn fill(&mut self) -> Result<(), Error> {
        let mut filled = self.read(0)?;
        while self.decoder.is_none() && !self.ended && filled < 3 && !self.block[0].is_ascii() {
            filled += self.read(filled)?;
        }
        let bytes = &self.block[..filled];
        let decoder = self.decoder.get_or_insert_with(|| {
            let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
            marked
                .or(self.encoding.map(|encoding| encoding.0))
                .unwrap_or(UTF_8)
                .new_decoder_without_bom_handling()
        });
        let mut decoded = String::with_capacity(3 * filled + 16);
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut decoded, self.ended);
        // No text holds NUL, but UTF-16 read as UTF-8 does.
        let nul = memchr::memchr(0, decoded.as_bytes());
        self.lines_read +=
            memchr::memchr_iter(b'\n', &decoded.as_bytes()[..nul.unwrap_or(decoded.len())]).count();
        if nul.is_some() {
            return Err(Error::Nul { line: self.lines_read + 1 });
        }
        if result != DecoderResult::InputEmpty {
            return Err(Error::Encoding { encoding: decoder.encoding().name(), line: self.lines_read + 1 });
        }
        self.text.push_str(&decoded);
        Ok(())
    }

    fn read(&mut self, at: usize) -> Result<usize, Error> {
        loop {
            match self.reader.read(&mut self.block[at..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return Ok(result.inspect(|&count| self.ended = count == 0)?),
            }
        }
    }

    /// Reads as far as it takes to tell the form, which is mostly one line.
    pub fn form(&mut self, name: Option<&Path>, options: &ReadOptions) -> Result<Form, Error> {
        let has_line = |text: &str| {
            let start = text.trim_start_matches('\u{feff}');
            // A blank line may be waiting for its answer.
            let start =
                if options.lines == super::Lines::Paragraph { start } else { start.trim_ascii_start() };
            // JSON Lines differs from JSON only at the end of its first record.
            start.contains(['\n', '\r'])
                || text.len() >= if start.starts_with('{') { 16 * BLOCK } else { BLOCK }
        };
        while !self.ended && !has_line(&self.text) {
            self.fill()?;
        }
        if Form::of_start(&self.text, name, options).is_none() {
            self.fill_whole(Form::Xml)?;
        }
        Ok(Form::detect(&self.text, name, options))
    }

    pub fn into_whole(mut self, form: Form) -> Result<String, Error> {
        self.fill_whole(form)?;
        Ok(self.text)
    }

    fn fill_whole(&mut self, form: Form) -> Result<(), Error> {
        while !self.ended {
            self.fill()?;
            if self.text.len() > MAX_WHOLE_BYTES && !form.streams() {
                return Err(Error::TooLarge { form });
            }
        }
        Ok(())
    }
}
