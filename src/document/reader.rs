//! Has a form transcribe its source, reads the transcript, and maps what it finds back to the source.

use super::blocks::{Block, Blocks};
use super::builder::{Builder, Seen};
use super::error::Error;
use super::form::Form;
use super::forms::{self, Syntax};
use super::layout::LineReader;
use super::options::{Lines, ReadOptions};
use super::passage::Passage;
use super::scan::{Located, NOTE_CLOSE, mark_of, scan};
use super::transcript::{Transcript, Treatment};
use crate::text::Gap;

/// An element of an array that is this long with no mark is a paragraph, not a line of verse.
const PARAGRAPH: usize = 32;

pub struct Reader<'a> {
    syntax: Box<dyn Syntax + 'a>,
    lines: Lines,
    is_kanripo: bool,
    transcript: Transcript,
    /// The source has been transcribed up to this offset, which may be its end.
    pub transcribed: usize,
    ended: bool,
    /// Where the stretch in hand begins in the transcript, and how far it has been read.
    start: usize,
    read: usize,
    line_reader: Option<LineReader>,
    pub builder: Builder,
    blocks: Blocks,
}

impl<'a> Reader<'a> {
    /// With `cuts`, a long passage comes in pieces.
    pub fn new(form: Form, options: &'a ReadOptions, cuts: bool) -> Self {
        let is_kanripo = form == Form::Kanripo;
        Self {
            syntax: forms::syntax(form, options),
            lines: options.lines,
            is_kanripo,
            transcript: Transcript::default(),
            transcribed: 0,
            ended: false,
            start: 0,
            read: 0,
            line_reader: None,
            builder: Builder::new(cuts),
            blocks: Blocks::new(is_kanripo),
        }
    }

    /// Transcribes what it can of `text`, which is the source from [`Self::transcribed`] on.
    pub fn transcribe(&mut self, text: &str, ended: bool) -> Result<(), Error> {
        self.note_seen();
        self.transcript.forget(self.unfinished());
        self.transcript.origin = self.transcribed;
        self.transcribed += self.syntax.transcribe(text, ended, &mut self.transcript)?;
        self.ended = ended;
        Ok(())
    }

    /// Reads a line or a stretch. False if no more can be read until more is transcribed.
    pub fn step(&mut self) -> bool {
        let stretch = self.transcript.stretches.front();
        let (end, treatment) =
            stretch.map_or((self.transcript.len(), &Treatment::Lines), |(end, t)| (*end, t));
        let (text, origin) = self.transcript.held(self.start..end);
        let (source, builder) = (Located::new(text, origin), &mut self.builder);
        match treatment {
            Treatment::Lines | Treatment::Poem => {
                let is_poem = *treatment == Treatment::Poem && self.lines == Lines::Auto;
                let lines = if is_poem { Lines::Verse } else { self.lines };
                let reader = self.line_reader.get_or_insert_with(|| LineReader::new(lines, self.is_kanripo));
                let is_whole = stretch.is_some() || self.ended;
                let has_read = reader.step(builder, source, origin - self.start, is_whole);
                self.read = self.start + reader.read;
                if has_read || !is_whole {
                    return has_read;
                }
                builder.end();
            }
            Treatment::Prose => {
                scan(builder, source, 0..text.len());
                // A paragraph inside a note ends only the note's text, not the text around it.
                if builder.awaits(NOTE_CLOSE) { builder.part() } else { builder.end() }
            }
            Treatment::Verse => {
                scan(builder, source, 0..text.len());
                builder.gap(Gap::Pause);
                builder.seen.push(Seen::LineEnd(Gap::Pause));
            }
            Treatment::Heading => {
                builder.seen.extend([Seen::Text(origin..end), Seen::End { is_heading: true }])
            }
            Treatment::Field => LineReader::read_field(builder, source, self.lines),
            Treatment::Element => element(builder, source),
            Treatment::Record(record) => (builder.record, builder.style.used) = (record.clone(), None),
        }
        (self.start, self.read, self.line_reader) = (end, end, None);
        self.transcript.stretches.pop_front().is_some()
    }

    /// How far the source has been read.
    pub fn reached(&self) -> usize {
        self.in_source(self.read)
    }

    /// The passages that are finished, and the offset in the source before which no other can put a mark.
    pub fn take_finished(&mut self) -> (Vec<Passage>, usize) {
        self.note_seen();
        let end = self.unfinished();
        let mut passages = self.builder.take_before(end);
        passages.iter_mut().for_each(|passage| self.transcript.map.relocate(passage));
        (passages, self.in_source(end))
    }

    /// What is shown of the source before `end`, which [`Self::take_finished`] has passed.
    pub fn take_blocks(&mut self, end: usize) -> Vec<Block> {
        self.blocks.take_before(end)
    }

    /// Where the text begins, in the transcript, that is in no finished passage.
    fn unfinished(&self) -> usize {
        self.builder.open_from().map_or(self.read, |open| open.min(self.read))
    }

    fn in_source(&self, at: usize) -> usize {
        if at < self.transcript.len() { self.transcript.map.start(at) } else { self.transcribed }
    }

    fn note_seen(&mut self) {
        self.builder.seen.drain(..).for_each(|seen| self.blocks.add(seen, &self.transcript));
    }
}

fn element(builder: &mut Builder, source: Located) {
    scan(builder, source, 0..source.text.len());
    builder.end_element();
    if !builder.in_note() {
        builder.seen.push(Seen::LineEnd(Gap::Pause));
        if source.text.chars().nth(PARAGRAPH).is_some() && source.text.chars().all(|c| mark_of(c).is_none()) {
            builder.end();
        }
    }
}
