//! The library's front door.

mod batch;
mod files;
mod listing;
mod pipeline;
mod record;
mod restraint;

use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use crate::decode::{MarkSet, decode};
use crate::document::{self, Event, ReadOptions, Section};
use crate::model::{self, Model, Scores};
use crate::text::{Marks, Text};
pub use files::{Destination, Progress};
use listing::Listing;
pub use listing::{Counts, Format};
use pipeline::Item;
pub use record::{InsertedMark, Punctuated};

/// Why a text could not be punctuated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Read(#[from] document::Error),
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    #[error("cannot write {}: {cause}", path.display())]
    WriteFile { path: PathBuf, cause: io::Error },
}

/// What a model makes of one [`Text`], for each of its characters.
#[derive(Clone, Debug)]
pub struct Reading {
    pub scores: Vec<Scores>,
    /// The text's own marks and the new ones.
    pub marks: Vec<Marks>,
}

/// Adds punctuation to text. Cheap to clone, and safe to share between threads.
#[derive(Clone)]
pub struct Punctuator {
    model: Arc<dyn Model>,
    marks: MarkSet,
    options: ReadOptions,
}

impl Punctuator {
    /// With the model built into the library.
    pub fn builtin() -> Result<Self, Error> {
        Ok(Self::new(model::builtin()?))
    }

    pub fn new(model: Arc<dyn Model>) -> Self {
        Self { model, marks: MarkSet::default(), options: ReadOptions::default() }
    }

    #[must_use]
    pub fn with_marks(self, marks: MarkSet) -> Self {
        Self { marks, ..self }
    }

    #[must_use]
    pub fn with_options(self, options: ReadOptions) -> Self {
        Self { options, ..self }
    }

    pub fn model(&self) -> &Arc<dyn Model> {
        &self.model
    }

    /// The text with marks. Its form is told from its first line, unless the options name one.
    pub fn punctuate(&self, text: &str) -> Result<String, Error> {
        Ok(self.annotate(text)?.text)
    }

    /// Many texts at once, on every core. Each comes out as it would alone.
    pub fn punctuate_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<String>, Error> {
        Ok(self.annotate_batch(texts)?.into_iter().map(|punctuated| punctuated.text).collect())
    }

    /// The text with marks, and the place and confidence of each new one.
    pub fn annotate(&self, text: &str) -> Result<Punctuated, Error> {
        Ok(self.annotate_batch(&[text])?.remove(0))
    }

    pub fn annotate_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Punctuated>, Error> {
        let options = ReadOptions { encoding: None, ..self.options.clone() };
        let (mut sections, mut counts) = (Vec::new(), Vec::new());
        for text in texts {
            let before = sections.len();
            document::stream(text.as_ref().as_bytes(), None, &options, &mut |event| {
                if let Event::Section(section) = event {
                    sections.push(section);
                }
                true
            })?;
            counts.push(sections.len() - before);
        }
        let mut marks =
            batch::map(&sections, Section::characters, |batch| self.mark_sections(batch.iter()))?.into_iter();
        let whole = |(text, count): (&str, usize)| {
            Punctuated::new(text, document::Position::START, marks.by_ref().take(count).flatten().collect())
        };
        Ok(texts.iter().map(AsRef::as_ref).zip(counts).map(whole).collect())
    }

    /// Scores and decodes texts that are already parsed, on every core if there is enough to share.
    pub fn read(&self, texts: &[&Text]) -> Result<Vec<Reading>, Error> {
        batch::map(texts, |text| text.len(), |batch| self.read_here(batch))
    }

    fn read_here(&self, texts: &[&Text]) -> Result<Vec<Reading>, Error> {
        let thresholds = &self.model.info().thresholds;
        let scores = if texts.is_empty() { Vec::new() } else { self.model.score(texts)? };
        let decoded = |(text, scores): (&&Text, Vec<Scores>)| Reading {
            marks: decode(text, &restraint::temper(text, &scores), thresholds, self.marks),
            scores,
        };
        Ok(texts.iter().zip(scores).map(decoded).collect())
    }

    /// The new marks of each section, in order, from one call of the model on this thread.
    fn mark_sections<'a>(
        &self,
        sections: impl Iterator<Item = &'a Section> + Clone,
    ) -> Result<Vec<Vec<InsertedMark>>, Error> {
        let texts: Vec<_> =
            sections.clone().flat_map(|section| &section.passages).map(|passage| &passage.text).collect();
        let mut readings = self.read_here(&texts)?.into_iter();
        let marks_of = |section: &Section| {
            let mut marks = Vec::new();
            for (passage, reading) in section.passages.iter().zip(&mut readings) {
                let insertions = passage.insertions(&reading.marks).into_iter();
                marks.extend(
                    insertions.map(|new| InsertedMark::new(new, &reading.scores[new.index], self.marks)),
                );
            }
            marks.sort_by_key(|mark| mark.byte);
            marks
        };
        Ok(sections.map(marks_of).collect())
    }

    /// Copies `input` to `output` with marks, in bounded memory, writing each part when it is ready.
    pub fn punctuate_stream(
        &self,
        input: impl Read,
        output: impl Write + Send,
        format: Format,
    ) -> Result<Counts, Error> {
        let mut listing = Listing::new(BufWriter::with_capacity(64 << 10, output), format);
        let mut outcome = Ok(());
        listing.begin(None);
        self.pipeline(
            |feed| feed.input(input, None, true),
            |item| match item {
                Item::Section(section, marks) => listing.section(&section, marks).map_err(Error::Write),
                Item::End(result) => {
                    outcome = result;
                    Ok(())
                }
                Item::Idle => listing.flush().map_err(Error::Write),
            },
        )?;
        outcome?;
        let counts = listing.end().map_err(Error::Write)?;
        listing.finish().map_err(Error::Write)?;
        Ok(counts)
    }
}
