//! Punctuating many files in one pass of the pipeline.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::pipeline::Item;
use super::{Counts, Error, Format, Punctuator};
use crate::output::AtomicFile;

/// Where [`Punctuator::punctuate_files`] writes.
pub enum Destination<'a> {
    /// One after another.
    Writer(&'a mut (dyn Write + Send)),
    /// To a file for each input, which appears whole or not at all.
    Files(&'a [PathBuf]),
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
    /// Punctuates the files in order, batching across them.
    ///
    /// # Panics
    /// If [`Destination::Files`] has fewer paths than `inputs`.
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
            Destination::Files(outputs) => Sink::Separate { outputs, format, current: None },
        };
        let (mut index, mut has_begun) = (0, false);
        self.pipeline(
            |feed| {
                for path in inputs {
                    match File::open(path) {
                        _ if !feed.is_wanted => break,
                        Ok(file) => {
                            feed.input(&file, Some(path), !file.metadata().is_ok_and(|m| m.is_file()))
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
        current: Option<io::Result<Listing<BufWriter<AtomicFile>>>>,
    },
}

impl Sink<'_> {
    fn begin(&mut self, index: usize, input: &Path) {
        match self {
            Self::Shared(listing) => listing.begin(Some(input)),
            Self::Separate { outputs, format, current } => {
                *current = Some(AtomicFile::create(&outputs[index]).map(|file| {
                    let mut listing = Listing::new(BufWriter::new(file), *format);
                    listing.begin(Some(input));
                    listing
                }));
            }
        }
    }

    fn section(
        &mut self,
        section: &crate::document::Section,
        marks: Vec<super::InsertedMark>,
    ) -> Result<(), Error> {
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
            Self::Separate { outputs, current, .. } => {
                let listing = current.take();
                let commit = || {
                    let mut listing = listing.expect("an input that ends well has begun")?;
                    let counts = listing.end()?;
                    listing.finish()?.into_inner()?.commit()?;
                    Ok(counts)
                };
                read.and_then(|()| {
                    commit().map_err(|cause| Error::WriteFile { path: outputs[index].clone(), cause })
                })
            }
        })
    }
}
