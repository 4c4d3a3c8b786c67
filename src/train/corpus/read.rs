//! Reading books into clean samples that know their genre and their editor's habits.

use std::collections::BTreeMap;
use std::path::Path;
use std::slice;

use rayon::prelude::*;

use super::clean::clean;
use super::draft::Draft;
use super::files::File;
use super::genre::{Shape, is_quoted_poem};
use super::habits::Usage;
use super::sample::Sample;
use super::summary::Reason;
use super::{Error, Genre, Options, Summary, Unit};
use crate::document::{self, Document, Lines, ReadOptions};

/// A note this long is a commentary worth learning from; a shorter one is a gloss or a variant reading.
const COMMENTARY: usize = 40;

/// What one file gave.
#[derive(Default)]
struct Yield {
    samples: Vec<Sample>,
    dropped: Vec<(Reason, usize)>,
    usage: Usage,
}

fn drafts(path: &Path, index: usize, read: &ReadOptions, fold: bool) -> Result<Vec<Draft>, document::Error> {
    let document = Document::open(path, read)?;
    Ok(Draft::all(&document, index, !fold))
}

/// The texts of [`Options::exclude`]. Any fault is an error here, since passing over it would leak them.
pub fn excluded(options: &Options) -> Result<Vec<Sample>, Error> {
    let read = ReadOptions { lines: Lines::Paragraph, ..ReadOptions::default() };
    let mut samples = Vec::new();
    for root in &options.exclude {
        let (found, before) = (document::find_files(slice::from_ref(root)), samples.len());
        found.errors.into_iter().try_for_each(Err)?;
        for file in found.files {
            samples.extend(drafts(&file.path, 0, &read, true)?.into_iter().map(|draft| draft.sample));
        }
        if samples.len() == before {
            return Err(Error::NothingToExclude(root.clone()));
        }
    }
    Ok(samples)
}

/// Reads `files`, in which each book's are together, and notes each one's genre.
pub fn books(files: &mut [File], options: &Options, summary: &mut Summary) -> Result<Vec<Sample>, Error> {
    let books = files.chunk_by_mut(|a, b| (a.source, &a.book) == (b.source, &b.book));
    let books: Vec<_> =
        books.scan(0, |next, book| Some((std::mem::replace(next, *next + book.len()), book))).collect();
    let results: Vec<_> =
        books.into_par_iter().flat_map_iter(|(first, files)| book(files, first, options)).collect();
    let mut samples = Vec::with_capacity(results.iter().flatten().map(|read| read.samples.len()).sum());
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(read) => {
                samples.extend(read.samples);
                read.dropped.into_iter().for_each(|(reason, len)| summary.drop(reason, len));
            }
            Err(error) if file.was_given() => return Err(error.into()),
            Err(error) => summary.unreadable.push(error.to_string()),
        }
    }
    Ok(samples)
}

fn book(files: &mut [File], first: usize, options: &Options) -> Vec<Result<Yield, document::Error>> {
    let read = |(at, file): (usize, &File)| drafts(&file.path, first + at, &options.read, options.fold);
    let chapters: Vec<_> = files.par_iter().enumerate().map(read).collect();
    let samples = chapters.iter().flatten().flatten().map(|draft| &draft.sample);
    let shape = Shape::of(samples.filter(|sample| !sample.is_record));
    let chapters = files.par_iter_mut().zip(chapters);
    let mut results: Vec<_> =
        chapters.map(|(file, drafts)| Ok(chapter(file, drafts?, &shape, options.unit))).collect();

    let mut usages: BTreeMap<Genre, Usage> = BTreeMap::new();
    for (file, read) in files.iter().zip(&results) {
        read.iter().for_each(|read| *usages.entry(file.genre).or_default() += read.usage);
    }
    let loses_lines = loses_lines(results.iter().flatten());
    files.par_iter_mut().zip(&mut results).for_each(|(file, read)| {
        let Ok(read) = read else { return };
        let book = &usages[&file.genre];
        file.is_careless =
            if file.genre == Genre::Prose { !file.is_vernacular && book.misses_stops() } else { loses_lines };
        let habits = read.usage.habits(book, file.genre);
        for sample in &mut read.samples {
            sample.habits =
                if file.genre == Genre::Prose { Usage::of(sample).adjust(habits) } else { habits };
        }
    });
    results
}

/// Where many poems break off, others have lost lines from their middles too.
fn loses_lines<'a>(chapters: impl Iterator<Item = &'a Yield> + Clone) -> bool {
    let broken =
        chapters.clone().flat_map(|read| &read.dropped).filter(|drop| drop.0 == Reason::Unfinished).count();
    broken >= 10 && 40 * broken > chapters.map(|read| read.samples.len()).sum()
}

fn chapter(file: &mut File, mut drafts: Vec<Draft>, book: &Shape, unit: Unit) -> Yield {
    let shape = Shape::of(drafts.iter().filter(|draft| !draft.is_note).map(|draft| &draft.sample));
    let has_records = drafts.iter().any(|draft| draft.sample.is_record);
    let (collection, is_verse) =
        if has_records { (&shape, shape.is_verse()) } else { (book, shape.is_one_poem()) };
    file.is_vernacular = collection.is_vernacular();
    if is_verse {
        file.genre = shape.kind_of_verse(collection);
    }
    let keeps_notes = file.genre == Genre::Prose && !has_records;
    drafts.retain(|draft| !draft.is_note || (keeps_notes && draft.sample.len() >= COMMENTARY));
    if file.genre != Genre::Prose && !has_records && unit == Unit::Passage {
        let join = |mut poem: Draft, line: Draft| {
            poem.sample.append(&line.sample);
            poem.fault =
                poem.fault.or(line.fault).or(line.sample.ends_open().then_some(Reason::HalfPunctuated));
            poem
        };
        // What comes before the first punctuated line is a title.
        drafts = drafts
            .into_iter()
            .skip_while(|draft| draft.sample.ends_open())
            .reduce(join)
            .into_iter()
            .collect();
    }

    let mut read = Yield::default();
    for mut draft in drafts {
        draft.sample.genre = match file.genre {
            _ if draft.has_tune => Genre::Ci,
            Genre::Prose if is_quoted_poem(&draft.sample) => Genre::Shi,
            genre => genre,
        };
        let is_divided = unit == Unit::Line || draft.sample.genre == Genre::Prose;
        let (samples, fault) = match draft.fault {
            // Which element lacks its stop is plain once each stands alone.
            None | Some(Reason::HalfPunctuated) if is_divided && draft.line_ends.len() > 1 => {
                (draft.lines().collect(), None)
            }
            fault => (vec![draft.sample], fault),
        };
        for mut sample in samples {
            let len = sample.len();
            match clean(&mut sample, unit, file.is_vernacular).and(fault.map_or(Ok(()), Err)) {
                Ok(()) => {
                    read.usage += Usage::of(&sample);
                    read.samples.push(sample);
                }
                Err(reason) => read.dropped.push((reason, len)),
            }
        }
    }
    read
}
