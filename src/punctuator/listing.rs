//! The output formats.

use std::io::{self, Write};
use std::iter::from_fn;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use html_escape::encode_text;
use serde::Serialize;

use super::record::Marking;
use super::{InsertedMark, Punctuated};
use crate::decode::has_only_circles;
use crate::document::{Container, Position, Section};
use crate::output::inert;

/// A line longer than this many bytes is listed in parts.
const LONGEST_LINE: usize = 1 << 20;
/// The characters on each side of a mark in CSV.
const CONTEXT: usize = 8;
/// HTML shades marks below the first confidence, and more deeply below the second.
const DOUBTFUL: [f32; 2] = [0.8, 0.5];

/// Without the byte-order mark, Excel takes UTF-8 for the local encoding.
const CSV_HEADER: &str =
    "\u{feff}file,line,byte,char,mark,confidence,runner_up,runner_up_confidence,before,after\n";
const HTML_HEAD: &str = concat!(include_str!("../head.html"), include_str!("page.html"));

/// What to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The input with its new marks
    #[default]
    Text,
    /// A record for each line: its text, and each new mark with its offsets and confidence
    Jsonl,
    /// A row for each new mark
    Csv,
    /// A page with the doubtful marks shaded
    Html,
}

impl Format {
    /// What a listing adds to the name of its input.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Text => None,
            Self::Jsonl => Some("jsonl"),
            Self::Csv => Some("csv"),
            Self::Html => Some("html"),
        }
    }
}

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
    /// For a zip, which is written at its end: the punctuated source so far.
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
        if self.format == Format::Text {
            if let Some(container) = &section.container {
                self.packing.get_or_insert_with(|| (container.clone(), String::new()));
            }
            return self.record(&section.source, marking);
        }
        // Sections end wherever the input paused, so listings go by lines, which do not.
        let (mut inserted, mut removed) =
            (marking.inserted.into_iter().peekable(), marking.removed.into_iter().peekable());
        for part in section.source.split_inclusive('\n') {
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
            self.output.write_all(b"</div>\n")?;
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
            self.output.write_all(b"</body>\n</html>\n")?;
        }
        self.flush()?;
        Ok(self.output)
    }

    fn head(&mut self) -> io::Result<()> {
        match self.format {
            _ if std::mem::replace(&mut self.has_head, true) => Ok(()),
            Format::Csv => self.output.write_all(CSV_HEADER.as_bytes()),
            Format::Html => self.output.write_all(HTML_HEAD.as_bytes()),
            Format::Text | Format::Jsonl => Ok(()),
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let (line, marking) = (take(&mut self.line), take(&mut self.marking));
        if line.is_empty() { Ok(()) } else { self.record(&line, marking) }
    }

    fn record(&mut self, source: &str, marking: Marking) -> io::Result<()> {
        self.head()?;
        let record = Punctuated::new(source, self.at, marking);
        let text = &record.text;
        // Each mark with the punctuated text before it and after it.
        let placed = record
            .placed(self.at.byte)
            .map(|(at, new)| (new, &text[..at], &text[at + new.mark.len_utf8()..]));
        match self.format {
            Format::Text if let Some((_, source)) = &mut self.packing => source.push_str(text),
            Format::Text => self.output.write_all(text.as_bytes())?,
            Format::Jsonl => {
                serde_json::to_writer(
                    &mut self.output,
                    &JsonRecord { file: self.file.as_deref(), record: &record },
                )?;
                self.output.write_all(b"\n")?;
            }
            Format::Csv => self.rows(placed)?,
            Format::Html => self.page(text, placed)?,
        }
        self.at = self.at.after(source);
        Ok(())
    }

    fn rows<'a>(
        &mut self,
        placed: impl Iterator<Item = (&'a InsertedMark, &'a str, &'a str)>,
    ) -> io::Result<()> {
        let mut rows = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        let file = inert(self.file.as_deref().unwrap_or_default());
        for (mark, before, after) in placed {
            let from = before.char_indices().rev().take(CONTEXT).last().map_or(0, |(at, _)| at);
            let to = after.char_indices().nth(CONTEXT).map_or(after.len(), |(at, _)| at);
            let (before, after) = (inert(&before[from..]), inert(after[..to].trim_end_matches(['\r', '\n'])));
            let InsertedMark { mark, byte, char, line, confidence, runner_up, runner_up_confidence } = mark;
            rows.serialize((
                &file,
                line,
                byte,
                char,
                mark,
                confidence,
                runner_up,
                runner_up_confidence,
                before,
                after,
            ))?;
        }
        self.output.write_all(&rows.into_inner().map_err(|error| error.into_error())?)
    }

    fn page<'a>(
        &mut self,
        text: &str,
        placed: impl Iterator<Item = (&'a InsertedMark, &'a str, &'a str)>,
    ) -> io::Result<()> {
        let output = &mut self.output;
        if self.at.byte == 0 {
            if let Some(file) = &self.file {
                writeln!(output, "<h2>{}</h2>", encode_text(file))?;
            }
            output.write_all(b"<div class=\"text\" lang=\"lzh\">")?;
        }
        let mut written = 0;
        for (mark, before, after) in placed {
            let class = ["sure", "unsure", "doubtful"]
                [DOUBTFUL.iter().filter(|&&limit| mark.confidence < limit).count()];
            let percent = |probability: f32| (probability * 100.0).round() as u8;
            write!(
                output,
                "{}<ins class=\"{class}\" title=\"{}%; ",
                encode_text(&before[written..]),
                percent(mark.confidence)
            )?;
            match mark.runner_up {
                Some(other) => write!(output, "{other}")?,
                None => write!(output, "no mark")?,
            }
            write!(output, " {}%\">{}</ins>", percent(mark.runner_up_confidence), mark.mark)?;
            written = text.len() - after.len();
        }
        output.write_all(encode_text(&text[written..]).as_bytes())
    }
}
