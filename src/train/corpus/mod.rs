//! From punctuated files to training data.

mod agreement;
mod books;
mod candidate;
mod clean;
mod exclusion;
mod files;
mod genre;
mod habits;
mod options;
mod overlap;
mod periods;
mod read;
mod sample;
mod split;
mod summary;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

pub use options::{Options, Unit};
use rayon::prelude::*;
pub use summary::{Reason, Summary};

use self::files::File;
use self::overlap::Index;
use self::sample::Sample;
use crate::document;
use crate::model::{self, SourceRecord};
use crate::text::{Marks, Stop};

/// Every mark that can be taught.
pub const ALL_MARKS: &str = "，。、；：？！「」『』《》";
/// The weight of a book with lost lines or missing stops, before those in the options.
const CARELESS_WEIGHT: f32 = 0.4;
/// The key in [`Options::weights`] for prose in the spoken language.
const VERNACULAR: &str = "vernacular";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Document(#[from] document::Error),
    #[error(transparent)]
    Judge(#[from] model::Error),
    #[error("no punctuated Chinese text is left to train on ({})", .0.in_brief())]
    NoText(Box<Summary>),
    #[error("{}: no text to exclude", .0.display())]
    NothingToExclude(PathBuf),
    #[error("the development and test shares must be at least 0 and add up to less than 1")]
    Shares,
    #[error("the weight of {0} must be a number, 0 or more")]
    Weight(String),
    #[error("unknown period \"{0}\"; the periods are {all}", all = periods::PERIODS.join(", "))]
    Period(String),
    #[error("cannot read the periods in {}: {cause}", path.display())]
    Periods { path: PathBuf, cause: csv::Error },
}

/// Clean, folded passages without near-duplicates, laid end to end.
#[derive(Default)]
pub struct Corpus {
    pub chars: Vec<char>,
    pub marks: Vec<Marks>,
    pub passages: Vec<Entry>,
    pub books: Vec<Book>,
    pub sources: Vec<SourceRecord>,
}

/// One paragraph or whole poem.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place in [`Corpus::chars`] and [`Corpus::marks`].
    pub range: Range<usize>,
    /// An index into [`Corpus::books`].
    pub book: usize,
    /// Shared by the passages that must stay on one side of any split: a prose book, or one poem.
    pub group: u64,
    pub split: Split,
    pub habits: Habits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Split {
    /// Training text without marks, which only a teacher can make use of.
    Bare,
    Train,
    Development,
    Test,
}

/// A prose book or a collection of verse. One that mixes genres or weights is listed once for each.
#[derive(Clone, Debug)]
pub struct Book {
    pub name: String,
    pub genre: Genre,
    /// How often its characters are drawn, relative to other books'.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Genre {
    Prose,
    Shi,
    Ci,
    Qu,
}

/// Which marks a passage's editor used, and so what each label can be trusted to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Habits {
    /// For each class as written, the classes it may stand for: bit `n` is [`Stop::class`] `n`.
    pub readings: [u8; Stop::CLASSES],
    pub quotes: bool,
    pub titles: bool,
}

impl Corpus {
    /// The passages that are trained on.
    pub fn training(&self) -> impl Iterator<Item = &Entry> {
        self.passages.iter().filter(|entry| entry.split.is_trained_on())
    }

    /// The number of characters in `split`.
    pub fn size(&self, split: Split) -> usize {
        self.passages.iter().filter(|entry| entry.split == split).map(|entry| entry.range.len()).sum()
    }

    /// The marks that training will meet as right answers.
    pub fn taught_marks(&self) -> String {
        let (mut stops, mut quotes, mut titles) = ([false; Stop::CLASSES], false, false);
        for entry in self.training().filter(|entry| self.books[entry.book].weight > 0.0) {
            for marks in &self.marks[entry.range.clone()] {
                stops[Stop::class(marks.stop)] = true;
                quotes |= entry.habits.quotes && marks.open_quotes > 0;
                titles |= entry.habits.titles && marks.open_title;
            }
        }
        let stops = Stop::ALL.into_iter().filter(|&stop| stops[stop as usize]).map(Stop::glyph);
        let pairs = [("「」『』", quotes), ("《》", titles)].into_iter().filter(|pair| pair.1);
        stops.chain(pairs.flat_map(|pair| pair.0.chars())).collect()
    }
}

impl Split {
    pub fn is_trained_on(self) -> bool {
        matches!(self, Self::Bare | Self::Train)
    }
}

impl Genre {
    pub const ALL: [Self; 4] = [Self::Prose, Self::Shi, Self::Ci, Self::Qu];

    pub fn name(self) -> &'static str {
        ["prose", "shi", "ci", "qu"][self as usize]
    }
}

impl fmt::Display for Genre {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["unpunctuated", "training", "development", "test"][*self as usize])
    }
}

/// Reads punctuated files and folders into a corpus with a non-empty training split.
///
/// The result depends on the files and the options alone: not on a seed, nor on the number of threads.
pub fn load(paths: &[PathBuf], options: &Options) -> Result<(Corpus, Summary), Error> {
    options.validate()?;
    let mut summary = Summary::default();
    let excluded = exclusion::Excluded::read(options)?;
    let judge =
        Some(&options.judge).filter(|name| !name.is_empty()).map(|name| model::load(name)).transpose()?;
    let mut files = files::list(paths, options, &mut summary)?;
    let mut samples = read::books(&mut files, options, &mut summary)?;

    let leaks = excluded.leaks(&samples);
    let sources = exclusion::source_books(&samples, &leaks, &files);
    remove(&mut samples, leaks.iter().map(Option::is_some).collect(), Reason::Excluded, &mut summary);
    let from_sources = flag(&samples, |sample| sources.contains(&files[sample.file].book));
    remove(&mut samples, from_sources, Reason::SourceOfExcluded, &mut summary);
    summary.excluded_books = sources.into_iter().collect();
    if options.unit == Unit::Passage {
        let repeats = overlap::find_repeats(&samples, &files);
        remove(&mut samples, repeats, Reason::Repeated, &mut summary);
    }

    split::assign(&mut samples, &files, options);
    if options.unit == Unit::Passage {
        // A long passage that quotes a short one is no duplicate, but the two must not straddle a split.
        for held_out in [Split::Test, Split::Development] {
            let index = Index::dense(samples.iter().filter(|sample| sample.split == held_out));
            let quotes = flag(&samples, |sample| {
                sample.split < held_out && index.overlap(&sample.cells).is_near_duplicate()
            });
            remove(&mut samples, quotes, Reason::NearHeldOut, &mut summary);
        }
    }
    if !samples.iter().any(|sample| sample.split.is_trained_on()) {
        return Err(Error::NoText(Box::new(summary)));
    }
    let mut corpus = lay_out(samples, &files, paths, options);
    if let Some(judge) = judge {
        summary.careless_books = agreement::weigh_down(&mut corpus, &*judge)?;
    }
    summary.count_kept(&corpus);
    Ok((corpus, summary))
}

fn flag(samples: &[Sample], test: impl Fn(&Sample) -> bool + Sync + Send) -> Vec<bool> {
    samples.par_iter().map(test).collect()
}

fn remove(samples: &mut Vec<Sample>, flags: Vec<bool>, reason: Reason, summary: &mut Summary) {
    let mut flags = flags.into_iter();
    samples
        .extract_if(.., |_| flags.next() == Some(true))
        .for_each(|sample| summary.drop(reason, sample.len()));
}

fn is_kind_of_text(key: &str) -> bool {
    key == VERNACULAR || Genre::ALL.iter().any(|genre| genre.name() == key)
}

fn weight(file: &File, genre: Genre, options: &Options) -> f32 {
    let applies = |key: &str| match key {
        VERNACULAR => file.is_vernacular && genre == Genre::Prose,
        _ if is_kind_of_text(key) => key == genre.name(),
        _ => file.has_name(key),
    };
    let care = if file.is_careless { CARELESS_WEIGHT } else { 1.0 };
    options.weights.iter().filter(|(key, _)| applies(key)).fold(care, |product, (_, weight)| product * weight)
}

fn lay_out(samples: Vec<Sample>, files: &[File], paths: &[PathBuf], options: &Options) -> Corpus {
    let size = samples.iter().map(Sample::len).sum();
    let source = |path: &PathBuf| SourceRecord { name: files::source_name(path), ..SourceRecord::default() };
    let mut corpus = Corpus {
        chars: Vec::with_capacity(size),
        marks: Vec::with_capacity(size),
        sources: paths.iter().map(source).collect(),
        ..Corpus::default()
    };
    let weights: Vec<_> =
        files.iter().map(|file| Genre::ALL.map(|genre| weight(file, genre, options))).collect();
    let mut books = BTreeMap::new();
    for sample in samples {
        let (file, genre, weight) =
            (&files[sample.file], sample.genre, weights[sample.file][sample.genre as usize]);
        let book = *books.entry((&file.book, genre, weight.to_bits())).or_insert_with(|| {
            corpus.books.push(Book { name: file.book.clone(), genre, weight });
            corpus.books.len() - 1
        });
        let range = corpus.chars.len()..corpus.chars.len() + sample.len();
        corpus.passages.push(Entry {
            range,
            book,
            group: sample.group,
            split: sample.split,
            habits: sample.habits,
        });
        corpus.sources[file.source].passages += 1;
        corpus.sources[file.source].characters += sample.len();
        corpus.marks.extend(sample.cells.iter().map(|cell| cell.marks()));
        match options.fold {
            true => corpus.chars.extend(sample.cells.iter().map(|cell| cell.char())),
            false => corpus.chars.extend(sample.glyphs),
        }
    }
    corpus
}
