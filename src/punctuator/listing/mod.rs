//! Writing punctuated sections in one of the output formats.

mod format;
mod page;
mod rows;

use std::io::{self, Write};
use std::iter::from_fn;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

pub use format::Format;
use serde::Serialize;

use super::record::{Marking, Punctuated};
use super::{sentences, shown};
use crate::decode::has_only_circles;
use crate::document::{Container, Position, Section};

/// A line longer than this many bytes is listed in parts.
const LONGEST_LINE: usize = 1 << 20;

/// How much of an input was punctuated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The characters of text, without headings and markup.
    pub characters: usize,
    pub marks: usize,
    /// The characters in passages that have only 。 or 、 at every pause.
    pub circled: usize,
}

#[derive(Serialize)]
struct JsonRecord<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    record: &'a Punctuated,
}

/// Writes one input after another in a format.
pub(super) struct Listing<W> {
    output: W,
    format: Format,
    has_head: bool,
    file: Option<String>,
    /// Where `line` begins in the input.
    at: Position,
    /// The part of a line that has come so far, and its marks.
    line: String,
    marking: Marking,
    counts: Counts,
    /// For a file that is packed at its end: the punctuated source so far.
    packing: Option<(Arc<Container>, String)>,
}

impl<W: Write> Listing<W> {
    pub fn new(output: W, format: Format) -> Self {
        let (line, marking, counts, packing) = Default::default();
        Self {
            output,
            format,
            has_head: false,
            file: None,
            at: Position::START,
            line,
            marking,
            counts,
            packing,
        }
    }

    pub fn begin(&mut self, file: Option<&Path>) {
        self.file = file.map(|file| file.display().to_string());
    }

    pub fn section(&mut self, section: &Section, marking: Marking) -> io::Result<()> {
        for text in section.passages.iter().map(|passage| &passage.text) {
            self.counts.characters += text.body().len();
            self.counts.circled += if has_only_circles(text) { text.body().len() } else { 0 };
        }
        self.counts.marks += marking.inserted.len();
        match self.format {
            Format::Text => {
                if let Some(container) = &section.container {
                    self.packing.get_or_insert_with(|| (container.clone(), String::new()));
                }
                self.record(&section.source, marking)
            }
            Format::Sentences => self.lines(&sentences::lines(section, marking), Marking::default()),
            format if format.lists_shown_text(section.form) => {
                let (text, marking) = shown::show(section, marking, self.at.byte + self.line.len(), true);
                self.lines(&text, marking)
            }
            _ => self.lines(&section.source, marking),
        }
    }

    fn lines(&mut self, source: &str, marking: Marking) -> io::Result<()> {
        // Sections end wherever the input paused, so listings go by lines, which do not.
        let (mut inserted, mut removed) =
            (marking.inserted.into_iter().peekable(), marking.removed.into_iter().peekable());
        for part in source.split_inclusive('\n') {
            self.line.push_str(part);
            let (end, is_whole) = (self.at.byte + self.line.len(), part.ends_with('\n'));
            self.marking.inserted.extend(from_fn(|| inserted.next_if(|mark| mark.byte < end || !is_whole)));
            self.marking.removed.extend(from_fn(|| removed.next_if(|span| span.start < end)));
            if is_whole || self.line.len() > LONGEST_LINE {
                self.end_line()?;
            }
        }
        Ok(())
    }

    /// Ends an input.
    pub fn end(&mut self) -> io::Result<Counts> {
        self.end_line()?;
        if let Some((container, source)) = self.packing.take() {
            self.output.write_all(&container.pack(&source)?)?;
        }
        if self.format == Format::Html && self.at.byte > 0 {
            self.output.write_all(page::TEXT_END.as_bytes())?;
        }
        self.at = Position::START;
        Ok(take(&mut self.counts))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.head()?;
        if self.format == Format::Html {
            self.output.write_all(page::END.as_bytes())?;
        }
        self.flush()?;
        Ok(self.output)
    }

    fn head(&mut self) -> io::Result<()> {
        match self.format {
            _ if std::mem::replace(&mut self.has_head, true) => Ok(()),
            Format::Csv => self.output.write_all(rows::HEAD.as_bytes()),
            Format::Html => self.output.write_all(page::HEAD.as_bytes()),
            Format::Text | Format::Sentences | Format::Jsonl => Ok(()),
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let (line, marking) = (take(&mut self.line), take(&mut self.marking));
        if line.is_empty() { Ok(()) } else { self.record(&line, marking) }
    }

    fn record(&mut self, source: &str, marking: Marking) -> io::Result<()> {
        self.head()?;
        let record = Punctuated::new(source, self.at, marking);
        let (output, file, start) = (&mut self.output, self.file.as_deref(), self.at.byte);
        match (self.format, &mut self.packing) {
            (Format::Text, Some((_, source))) => source.push_str(&record.text),
            (Format::Text, None) => output.write_all(record.text.as_bytes())?,
            (Format::Sentences, _) => {
                sentences::tidy(&record.text).try_for_each(|sentence| writeln!(output, "{sentence}"))?;
            }
            (Format::Jsonl, _) => {
                serde_json::to_writer(&mut *output, &JsonRecord { file, record: &record })?;
                output.write_all(b"\n")?;
            }
            (Format::Csv, _) => rows::write(output, file.unwrap_or_default(), &record, start)?,
            (Format::Html, _) => page::write(output, file, &record, start)?,
        }
        self.at = self.at.after(source);
        Ok(())
    }
}
