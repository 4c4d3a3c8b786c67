//! Drives the reader of each form, and cuts what it reads into sections.

use std::io::Read;
use std::path::Path;

use super::builder::Builder;
use super::input::Input;
use super::json::JsonReader;
use super::layout::LineReader;
use super::scan::Located;
use super::{Error, Form, MAX_WHOLE_BYTES, Passage, ReadOptions, Section, csv, markdown, xml};

/// A section ends at the first chance after this many characters of text, or bytes of source.
const SECTION_CHARS: usize = 1000;
const SECTION_BYTES: usize = 64 << 10;
/// A passage that stays open over this many bytes, few of them text, is ended to bound memory.
const MAX_OPEN_BYTES: usize = 2 << 20;

/// What [`stream`] reports.
pub enum Event {
    Section(Section),
    /// Everything that could be read has been, and the next read may wait.
    Waiting,
}

/// Called by a reader between two steps, with the offset that it has read to. False stops it.
pub type Progress<'a> = &'a mut dyn FnMut(&mut Builder, usize) -> bool;

/// All the passages of `source`, none cut into pieces.
pub fn passages(source: &str, form: Form, options: &ReadOptions) -> Result<Vec<Passage>, Error> {
    let mut builder = Builder::new(false);
    Reader::new(form, options).advance(&mut builder, source, 0, true, &mut |_, _| true)?;
    Ok(builder.take_before(usize::MAX))
}

/// Reads `input` in bounded memory, as sections that add up to it. Stops when `sink` gives false.
pub fn stream(
    input: impl Read,
    name: Option<&Path>,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event) -> bool,
) -> Result<(), Error> {
    let mut input = Input::new(input, options.encoding);
    let form = input.form(name, options)?;
    let (mut reader, mut builder) = (Reader::new(form, options), Builder::new(true));
    // The offsets of the text in hand, and of the first byte that is in no section yet.
    let (mut base, mut sent) = (0, 0);
    loop {
        let mut is_wanted = true;
        if form.streams() || input.ended {
            let mut send = |builder: &mut Builder, read: usize, is_due: bool| {
                if is_due || builder.finished() >= SECTION_CHARS || read - sent >= SECTION_BYTES {
                    if read - sent > MAX_OPEN_BYTES && matches!(form, Form::Plain | Form::Kanripo) {
                        builder.end();
                    }
                    let end = builder.open_from().map_or(read, |open| open.min(read));
                    if end > sent {
                        for (end, passages) in groups(builder.take_before(end), end) {
                            let source = input.text[sent - base..end - base].to_owned();
                            is_wanted = is_wanted && sink(Event::Section(Section { source, passages }));
                            sent = end;
                        }
                    }
                }
                is_wanted
            };
            let progress = &mut |builder: &mut Builder, read| send(builder, read, false);
            let read = reader.advance(&mut builder, &input.text, base, input.ended, progress)?;
            if !send(&mut builder, read, true) || input.ended {
                return Ok(());
            }
            input.text.drain(..sent - base);
            base = sent;
        }
        if input.text.len() > MAX_WHOLE_BYTES {
            return Err(Error::TooLarge { form });
        }
        if !sink(Event::Waiting) {
            return Ok(());
        }
        input.fill()?;
    }
}

/// Parts passages that lie before `end` into sections, each with the offset at which it ends.
/// One huge field or text node comes all at once, and would otherwise go to one core.
fn groups(mut passages: Vec<Passage>, end: usize) -> Vec<(usize, Vec<Passage>)> {
    passages.sort_by_cached_key(|passage| passage.extent().start);
    let (mut groups, mut group) = (Vec::new(), Vec::new());
    let (mut characters, mut reach) = (0, 0);
    for passage in passages {
        let extent = passage.extent();
        if characters >= SECTION_CHARS && extent.start >= reach {
            groups.push((extent.start, std::mem::take(&mut group)));
            characters = 0;
        }
        (characters, reach) = (characters + passage.text.len(), reach.max(extent.end));
        group.push(passage);
    }
    groups.push((end, group));
    groups
}

struct Reader<'a> {
    form: Form,
    options: &'a ReadOptions,
    lines: LineReader,
    json: JsonReader<'a>,
}

impl<'a> Reader<'a> {
    fn new(form: Form, options: &'a ReadOptions) -> Self {
        let lines = LineReader::new(options.lines, form == Form::Kanripo);
        Self { form, options, lines, json: JsonReader::new(options) }
    }

    /// Reads on in `text`, which begins at offset `base`, and returns the offset reached.
    fn advance(
        &mut self,
        builder: &mut Builder,
        text: &str,
        base: usize,
        ended: bool,
        progress: Progress,
    ) -> Result<usize, Error> {
        match self.form {
            Form::Plain | Form::Kanripo | Form::Markdown => {
                let masked = (self.form == Form::Markdown).then(|| markdown::mask(text));
                let source = Located::new(masked.as_deref().unwrap_or(text), base);
                while self.lines.step(builder, source, base, ended) && progress(builder, self.lines.read) {}
                if !ended {
                    return Ok(self.lines.read);
                }
            }
            Form::Jsonl => return self.json.read_lines(builder, Located::new(text, base), ended, progress),
            Form::Json => self.json.read_file(builder, text, progress)?,
            Form::Xml => xml::read(builder, text, progress)?,
            Form::Csv | Form::Tsv => csv::read(builder, text, self.form, self.options, progress)?,
        }
        builder.end();
        Ok(base + text.len())
    }
}
