//! An input as a stream of sections, each of which can be punctuated without the rest.

use std::io::Read;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::blocks::Block;
use super::container::Container;
use super::error::{Error, MAX_WHOLE_BYTES};
use super::form::Form;
use super::input::Input;
use super::options::ReadOptions;
use super::passage::Passage;
use super::reader::Reader;

/// A section ends at the first chance after this many characters of text, or bytes of source.
const SECTION_CHARS: usize = 1000;
const SECTION_BYTES: usize = 64 << 10;
/// A passage of a stream that stays open over this many bytes, few of them text, is ended to bound memory.
const MAX_OPEN_BYTES: usize = 2 << 20;

/// A stretch of an input that can be punctuated without the rest.
#[derive(Debug)]
pub struct Section {
    pub form: Form,
    pub source: String,
    pub passages: Vec<Passage>,
    pub blocks: Vec<Block>,
    /// What the edited sections of this input are to be packed into.
    pub container: Option<Arc<Container>>,
}

impl Section {
    pub fn characters(&self) -> usize {
        self.passages.iter().map(|passage| passage.text.len()).sum()
    }
}

/// What [`stream`] reports.
pub enum Event {
    Section(Section),
    /// Everything that could be read has been, and the next read may wait.
    Waiting,
}

/// Reads `input` as sections that add up to it. Stops when `sink` gives false.
pub fn stream(
    input: impl Read,
    name: Option<&Path>,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event) -> bool,
) -> Result<(), Error> {
    cut(Input::open(input, name, options, MAX_WHOLE_BYTES)?, options, sink)
}

/// The same for a string, which is not decoded again whatever it declares.
pub fn stream_text(
    text: &str,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event) -> bool,
) -> Result<(), Error> {
    cut(Input::of_text(text, None, options)?, options, sink)
}

fn cut(
    mut input: Input<impl Read>,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Event) -> bool,
) -> Result<(), Error> {
    let mut reader = Reader::new(input.form, options, true);
    let may_end_passages = input.form.streams() && !input.form.has_records();
    // The offsets of the text in hand, of the first byte that is in no section, and of the last attempt at one.
    let (mut base, mut sent, mut tried) = (0, 0, 0);
    loop {
        reader.transcribe(&input.text[reader.transcribed - base..], input.ended)?;
        let mut goes_on = true;
        while goes_on {
            goes_on = reader.step();
            let reached = reader.reached();
            if goes_on && reader.builder.finished() < SECTION_CHARS && reached < tried + SECTION_BYTES {
                continue;
            }
            tried = reached;
            if may_end_passages && reached > sent + MAX_OPEN_BYTES {
                reader.builder.end();
            }
            let (passages, end) = reader.take_finished();
            for (end, passages) in groups(passages, end) {
                let end = end.max(sent);
                let (source, blocks) =
                    (input.text[sent - base..end - base].to_owned(), reader.take_blocks(end));
                let is_empty = source.is_empty() && passages.is_empty() && blocks.is_empty();
                let section = Section {
                    form: input.form,
                    source,
                    passages,
                    blocks,
                    container: input.container.clone(),
                };
                if !is_empty && !sink(Event::Section(section)) {
                    return Ok(());
                }
                sent = end;
            }
        }
        if input.ended || !sink(Event::Waiting) {
            return Ok(());
        }
        input.text.drain(..sent - base);
        base = sent;
        if input.text.len() > MAX_WHOLE_BYTES {
            return Err(Error::TooLarge { form: input.form, limit: MAX_WHOLE_BYTES });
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
            groups.push((extent.start, take(&mut group)));
            characters = 0;
        }
        (characters, reach) = (characters + passage.text.len(), reach.max(extent.end));
        group.push(passage);
    }
    groups.push((end, group));
    groups
}
