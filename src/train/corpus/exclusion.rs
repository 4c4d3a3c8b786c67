//! Keeping the texts that a model will be tested on out of its corpus.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use rayon::prelude::*;

use super::files::File;
use super::overlap::Index;
use super::read::candidates;
use super::sample::Sample;
use super::{Error, Genre, Options};
use crate::document::{self, Lines, ReadOptions};

/// Sharing this many characters with an excluded text is a leak, however long the two are.
const LEAK: usize = 20;
/// A book is the source of excluded text when so many of its paragraphs are copies of it, and make
/// up this share of the book. A test that samples 1% of a book passes both; a few quotations do not.
const SOURCE_PARAGRAPHS: usize = 5;
const SOURCE_SHARE: f64 = 0.005;

/// The texts of [`Options::exclude`], in each of two readings: as the training files are read, and
/// as UTF-8 with a text on each line. Options meant for the training files must not hide a test set.
pub struct Excluded([Index; 2]);

/// A passage that gives excluded text away.
pub struct Leak {
    /// The characters that it shares with an excluded text that it is a copy of; 0 if it only quotes.
    copied: usize,
}

impl Excluded {
    /// A file that neither reading can read is an error, since passing over it would leak it.
    pub fn read(options: &Options) -> Result<Self, Error> {
        let by_line = ReadOptions { lines: Lines::Paragraph, ..ReadOptions::default() };
        let mut texts: [Vec<Sample>; 2] = Default::default();
        for root in &options.exclude {
            let (found, mut has_text) = (document::find_files(slice::from_ref(root)), false);
            found.errors.into_iter().try_for_each(Err)?;
            for file in found.files {
                let readings =
                    match [&options.read, &by_line].map(|read| candidates(&file.path, 0, read, true)) {
                        [Err(error), Err(_)] => return Err(error.into()),
                        readings => readings.map(Result::unwrap_or_default),
                    };
                for (texts, reading) in texts.iter_mut().zip(readings) {
                    has_text |= reading.iter().any(|candidate| candidate.sample.len() > 0);
                    texts.extend(reading.into_iter().map(|candidate| candidate.sample));
                }
            }
            if !has_text {
                return Err(Error::NothingToExclude(root.clone()));
            }
        }
        let [given, by_line] = &mut texts;
        if given.iter().map(|sample| &sample.cells).eq(by_line.iter().map(|sample| &sample.cells)) {
            by_line.clear();
        }
        Ok(Self(texts.map(|texts| Index::dense(texts.iter()))))
    }

    pub fn leaks(&self, samples: &[Sample]) -> Vec<Option<Leak>> {
        let leak = |sample: &Sample| {
            self.0.iter().map(|index| index.overlap(&sample.cells)).find_map(|overlap| {
                let copied = if overlap.is_near_duplicate() { overlap.most_shared } else { 0 };
                (overlap.is_near_duplicate() || overlap.most_shared >= LEAK).then_some(Leak { copied })
            })
        };
        samples.par_iter().map(leak).collect()
    }
}

/// The prose books that excluded text was taken from. The rest of such a book would teach a model
/// the names and the editor of the test. None, if they are all that there is to train on.
pub fn source_books(samples: &[Sample], leaks: &[Option<Leak>], files: &[File]) -> BTreeSet<String> {
    #[derive(Default)]
    struct Count {
        characters: usize,
        copies: usize,
        copied: usize,
    }
    let mut books: BTreeMap<&str, Count> = BTreeMap::new();
    for (sample, leak) in samples.iter().zip(leaks) {
        let count = books.entry(&files[sample.file].book).or_default();
        count.characters += sample.len();
        if let Some(leak) = leak.as_ref().filter(|leak| leak.copied > 0 && sample.genre == Genre::Prose) {
            count.copies += 1;
            count.copied += leak.copied;
        }
    }
    let is_source = |count: &Count| {
        count.copies >= SOURCE_PARAGRAPHS && count.copied as f64 >= SOURCE_SHARE * count.characters as f64
    };
    if books.values().all(is_source) {
        return BTreeSet::new();
    }
    books.into_iter().filter(|(_, count)| is_source(count)).map(|(name, _)| name.to_owned()).collect()
}
