//! Punctuating a stream, or many files, in one pass of the pipeline.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::pipeline::Item;
use super::record::Marking;
use super::{Counts, Error, Format, Punctuator};
use crate::document::Section;
use crate::output::AtomicFile;

/// Where [`Punctuator::punctuate_files`] writes.
pub enum Destination<'a> {
    /// One after another.
    Writer(&'a mut (dyn Write + Send)),
    /// To a file for each input, which appears whole or not at all. A file that is there already
    /// stays, and is an [`Error::Differs`] unless it is the same as the new one.
    Files(&'a [PathBuf]),
    /// The same, but in place of the files that are there.
    Overwrite(&'a [PathBuf]),
}

/// What [`Punctuator::punctuate_files`] reports as it goes.
#[derive(Debug)]
pub enum Progress {
    /// So many more bytes of text have been written.
    Bytes(usize),
    /// The input with this index is finished. After a failure, the others go on.
    File(usize, Result<Counts, Error>),
}

impl Punctuator {
    /// Copies `input` to `output` with marks, in bounded memory, writing each part when it is ready.
    /// The form is told from the first line, unless the options name one.
    ///
    /// ```
    /// let (input, mut output) = ("白日依山盡黃河入海流\n".as_bytes(), Vec::new());
    /// judou::Punctuator::builtin()?.punctuate_stream(input, &mut output, judou::punctuator::Format::Text)?;
    /// assert_eq!(output, "白日依山盡，黃河入海流。\n".as_bytes());
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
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

    /// Punctuates the files in order, batching across them.
    ///
    /// ```
    /// use judou::punctuator::{Destination, Format, Progress};
    ///
    /// let (inputs, mut output, mut done) = (["data/sample/prose/lunyu.txt".into()], Vec::new(), 0);
    /// let report = |progress| done += usize::from(matches!(progress, Progress::File(_, Ok(_))));
    /// judou::Punctuator::builtin()?.punctuate_files(&inputs, Destination::Writer(&mut output), Format::Text, report)?;
    /// assert!(done == 1 && !output.is_empty());
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the destination has fewer paths than `inputs`.
    pub fn punctuate_files(
        &self,
        inputs: &[PathBuf],
        destination: Destination,
        format: Format,
        mut report: impl FnMut(Progress) + Send,
    ) -> Result<(), Error> {
        let mut sink = match destination {
            Destination::Writer(writer) => {
                Sink::Shared(Listing::new(BufWriter::with_capacity(64 << 10, writer), format))
            }
            Destination::Files(outputs) => {
                Sink::Separate { outputs, format, overwrite: false, current: None }
            }
            Destination::Overwrite(outputs) => {
                Sink::Separate { outputs, format, overwrite: true, current: None }
            }
        };
        // Each file is read as it was at the start, since the output may be piped into one of them.
        let lengths = inputs.iter().map(|path| path.metadata().ok().filter(|m| m.is_file()).map(|m| m.len()));
        let lengths: Vec<_> = lengths.collect();
        let (mut index, mut has_begun) = (0, false);
        self.pipeline(
            |feed| {
                for (path, length) in inputs.iter().zip(lengths) {
                    match File::open(path) {
                        _ if !feed.is_wanted => break,
                        Ok(file) => {
                            feed.input(file.take(length.unwrap_or(u64::MAX)), Some(path), length.is_none())
                        }
                        Err(error) => feed.end(Err(error.into())),
                    }
                }
            },
            |item| {
                if !matches!(item, Item::Idle | Item::End(Err(_))) && !std::mem::replace(&mut has_begun, true)
                {
                    sink.begin(index, &inputs[index]);
                }
                match item {
                    Item::Section(section, marks) => {
                        sink.section(&section, marks)?;
                        report(Progress::Bytes(section.source.len()));
                    }
                    Item::End(result) => {
                        let result = result.map_err(|error| error.in_file(&inputs[index]).into());
                        report(Progress::File(index, sink.end(index, result)?));
                        (index, has_begun) = (index + 1, false);
                    }
                    Item::Idle => sink.flush()?,
                }
                Ok(())
            },
        )?;
        if let Sink::Shared(listing) = sink {
            listing.finish().map_err(Error::Write)?;
        }
        Ok(())
    }
}

/// A failure of the shared writer ends the run, but that of one file ends only that file.
enum Sink<'a> {
    Shared(Listing<BufWriter<&'a mut (dyn Write + Send)>>),
    Separate {
        outputs: &'a [PathBuf],
        format: Format,
        overwrite: bool,
        current: Option<io::Result<Listing<BufWriter<AtomicFile>>>>,
    },
}

impl Sink<'_> {
    fn begin(&mut self, index: usize, input: &Path) {
        match self {
            Self::Shared(listing) => listing.begin(Some(input)),
            Self::Separate { outputs, format, current, .. } => {
                *current = Some(AtomicFile::create(&outputs[index]).map(|file| {
                    let mut listing = Listing::new(BufWriter::new(file), *format);
                    listing.begin(Some(input));
                    listing
                }));
            }
        }
    }

    fn section(&mut self, section: &Section, marks: Marking) -> Result<(), Error> {
        match self {
            Self::Shared(listing) => listing.section(section, marks).map_err(Error::Write)?,
            Self::Separate { current, .. } => {
                if let Some(Ok(listing)) = current
                    && let Err(error) = listing.section(section, marks)
                {
                    *current = Some(Err(error));
                }
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        if let Self::Shared(listing) = self { listing.flush().map_err(Error::Write) } else { Ok(()) }
    }

    fn end(&mut self, index: usize, read: Result<(), Error>) -> Result<Result<Counts, Error>, Error> {
        Ok(match self {
            Self::Shared(listing) => {
                let counts = listing.end().map_err(Error::Write)?;
                read.map(|()| counts)
            }
            Self::Separate { outputs, overwrite, current, .. } => {
                let listing = current.take();
                let commit = || {
                    let mut listing = listing.expect("an input that ends well has begun")?;
                    let counts = listing.end()?;
                    let file = listing.finish()?.into_inner()?;
                    let is_written =
                        if *overwrite { file.commit().map(|()| true) } else { file.commit_unless_taken() };
                    Ok(is_written?.then_some(counts))
                };
                let path = || outputs[index].clone();
                read.and_then(|()| {
                    let counts = commit().map_err(|cause| Error::WriteFile { path: path(), cause })?;
                    counts.ok_or_else(|| Error::Differs { path: path() })
                })
            }
        })
    }
}
