//! An input that is held whole.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::blocks::{Block, Run};
use super::container::Container;
use super::error::{Error, MAX_WHOLE_BYTES};
use super::form::Form;
use super::input::Input;
use super::options::ReadOptions;
use super::passage::Passage;
use super::position::Position;
use super::reader::Reader;

/// A whole input and the passages in it.
///
/// ```
/// use judou::document::{Document, Form, ReadOptions};
///
/// let document = Document::parse("<p>學而<b>時習</b>之</p>".into(), Form::Html, &ReadOptions::default())?;
/// let passage = &document.passages()[0];
/// assert_eq!(String::from_iter(&passage.text.chars), "學而時習之");
/// assert_eq!(document.position(passage.spans[4].start).column, 15);
/// # Ok::<(), judou::document::Error>(())
/// ```
#[derive(Debug)]
pub struct Document {
    source: String,
    form: Form,
    passages: Vec<Passage>,
    blocks: Vec<Block>,
    container: Option<Arc<Container>>,
    /// Offsets in the source with their positions, so that finding one is quick in a huge line too.
    milestones: OnceLock<Vec<(usize, Position)>>,
}

impl Document {
    /// Reads a file in the form that the options, its name or its first line show.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let read = || Self::read(File::open(path)?, Some(path), options);
        read().map_err(|error| error.in_file(path))
    }

    /// Reads to the end of `input`. A `name` only helps to tell the form.
    pub fn read(input: impl io::Read, name: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::read_within(input, name, options, MAX_WHOLE_BYTES)
    }

    /// The same, but the text parts of a zip may unpack to no more than `limit` bytes.
    pub fn read_within(
        input: impl io::Read,
        name: Option<&Path>,
        options: &ReadOptions,
        limit: usize,
    ) -> Result<Self, Error> {
        let mut input = Input::open(input, name, options, limit.min(MAX_WHOLE_BYTES))?;
        while !input.ended {
            input.fill()?;
        }
        Ok(Self { container: input.container, ..Self::parse(input.text, input.form, options)? })
    }

    /// Reads a string, which is not decoded again whatever encoding it declares.
    pub fn from_text(text: &str, name: Option<&Path>, options: &ReadOptions) -> Result<Self, Error> {
        let input = Input::of_text(text, name, options)?;
        Self::parse(input.text, input.form, options)
    }

    pub fn parse(source: String, form: Form, options: &ReadOptions) -> Result<Self, Error> {
        let mut reader = Reader::new(form, options, false);
        reader.transcribe(&source, true)?;
        while reader.step() {}
        let (passages, blocks) = (reader.take_finished().0, reader.take_blocks(usize::MAX));
        Ok(Self { source, form, passages, blocks, container: None, milestones: OnceLock::new() })
    }

    /// The same file with `source`, an edited copy of [`Self::source`], in place of its own.
    pub fn with_source(&self, source: String, options: &ReadOptions) -> Result<Self, Error> {
        Ok(Self { container: self.container.clone(), ..Self::parse(source, self.form, options)? })
    }

    /// The text of the file, markup and all. For a zip, its text parts one after another.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The bytes of the file that has `edited`, a changed copy of [`Self::source`], as its source.
    pub fn pack(&self, edited: String) -> io::Result<Vec<u8>> {
        match &self.container {
            Some(container) => container.pack(&edited),
            None if self.form.is_container() => Err(io::Error::other("the document was not read from a zip")),
            None => Ok(edited.into_bytes()),
        }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    /// In the order in which they end, so a note comes before the text around it.
    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub fn into_passages(self) -> Vec<Passage> {
        self.passages
    }

    /// What a reader sees of the source, in order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// What a reader sees of the bytes in `range`. A line break stands between two blocks.
    pub fn shown(&self, range: Range<usize>) -> String {
        let is_before = |run: &Run| run.span.start < range.start && run.span.end <= range.start;
        let first = self.blocks.partition_point(|block| block.runs.last().is_some_and(is_before));
        let mut shown = String::new();
        for (number, block) in self.blocks[first..].iter().enumerate() {
            if block.runs.first().is_none_or(|run| run.span.start >= range.end) {
                break;
            }
            shown.extend((number > 0).then_some('\n'));
            let runs = block.runs[block.runs.partition_point(is_before)..].iter();
            shown.extend(runs.take_while(|run| run.span.start < range.end).map(|run| run.within(&range)));
        }
        shown
    }

    /// How the character at one of a passage's spans is written, without any note that its markup holds.
    pub fn spelling(&self, span: &Range<usize>) -> String {
        let mut shown = self.shown(span.clone());
        shown.truncate(shown.find('（').unwrap_or(shown.len()));
        shown
    }

    /// The line and column of a byte offset, which must lie between two characters. For a Word document or
    /// an EPUB, it is the place in what a reader sees, with a paragraph on each line.
    pub fn position(&self, byte: usize) -> Position {
        let milestones = self.milestones.get_or_init(|| self.milestones());
        let (start, from) = milestones[milestones.partition_point(|milestone| milestone.0 <= byte) - 1];
        if self.form.is_container() {
            from.after(&self.shown(start..byte))
        } else {
            from.after(&self.source[start..byte])
        }
    }

    fn milestones(&self) -> Vec<(usize, Position)> {
        let (mut milestones, mut reached) = (vec![(0, Position::START)], Position::START);
        if self.form.is_container() {
            for block in &self.blocks {
                for run in &block.runs {
                    milestones.extend((!run.span.is_empty()).then_some((run.span.start, reached)));
                    reached = reached.after(&run.text);
                }
                reached = reached.after("\n");
            }
            return milestones;
        }
        for (at, c) in self.source.char_indices() {
            if at >= reached.byte + 1024 && c != '\n' {
                reached = reached.after(&self.source[reached.byte..at]);
                milestones.push((at, reached));
            }
        }
        milestones
    }
}
