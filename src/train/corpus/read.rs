//! Reading books into clean samples that know their genre and their editor's habits.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::candidate::Candidate;
use super::clean::{clean, is_bare_text};
use super::files::File;
use super::genre::{Shape, is_quoted_poem};
use super::habits::Usage;
use super::sample::Sample;
use super::summary::Reason;
use super::{Error, Genre, Options, Split, Summary, Unit};
use crate::document::{self, Document, ReadOptions};

/// A note this long is a commentary worth learning from; a shorter one is a gloss or a variant reading.
const COMMENTARY: usize = 40;

/// What one file gave.
#[derive(Default)]
struct Yield {
    samples: Vec<Sample>,
    dropped: Vec<(Reason, usize)>,
    usage: Usage,
}

pub fn candidates(
    path: &Path,
    index: usize,
    read: &ReadOptions,
    fold: bool,
) -> Result<Vec<Candidate>, document::Error> {
    let document = Document::open(path, read)?;
    Ok(document.passages().iter().map(|passage| Candidate::new(&document, passage, index, !fold)).collect())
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
    let read = |(at, file): (usize, &File)| candidates(&file.path, first + at, &options.read, options.fold);
    let mut chapters: Vec<_> = files.par_iter().enumerate().map(read).collect();
    // Text without marks says nothing about its book's genre or its editor.
    let bare: Vec<Vec<_>> = chapters
        .iter_mut()
        .map(|chapter| {
            let is_bare = |candidate: &mut Candidate| options.keeps_bare && is_bare_text(&candidate.sample);
            let bare = chapter.iter_mut().flat_map(|candidates| candidates.extract_if(.., is_bare));
            bare.map(|candidate| Sample { split: Split::Bare, ..candidate.sample }).collect()
        })
        .collect();
    let samples = chapters.iter().flatten().flatten().map(|candidate| &candidate.sample);
    let shape = Shape::of(samples.filter(|sample| !sample.is_record));
    let chapters = files.par_iter_mut().zip(chapters);
    let mut results: Vec<_> =
        chapters.map(|(file, candidates)| Ok(chapter(file, candidates?, &shape, options.unit))).collect();

    let mut usages: BTreeMap<Genre, Usage> = BTreeMap::new();
    for (file, read) in files.iter().zip(&results) {
        read.iter().for_each(|read| *usages.entry(file.genre).or_default() += read.usage);
    }
    let loses_lines = loses_lines(results.iter().flatten());
    files.par_iter_mut().zip(&mut results).zip(bare).for_each(|((file, read), bare)| {
        let Ok(read) = read else { return };
        let book = &usages[&file.genre];
        file.is_careless =
            if file.genre == Genre::Prose { !file.is_vernacular && book.misses_stops() } else { loses_lines };
        let habits = read.usage.habits(book, file.genre);
        for sample in &mut read.samples {
            sample.habits =
                if file.genre == Genre::Prose { Usage::of(sample).adjust(habits) } else { habits };
        }
        read.samples.extend(bare);
    });
    results
}

/// Where many poems break off, others have lost lines from their middles too.
fn loses_lines<'a>(chapters: impl Iterator<Item = &'a Yield> + Clone) -> bool {
    let broken =
        chapters.clone().flat_map(|read| &read.dropped).filter(|drop| drop.0 == Reason::Unfinished).count();
    broken >= 10 && 40 * broken > chapters.map(|read| read.samples.len()).sum()
}

fn chapter(file: &mut File, mut candidates: Vec<Candidate>, book: &Shape, unit: Unit) -> Yield {
    let shape = Shape::of(
        candidates.iter().filter(|candidate| !candidate.is_note).map(|candidate| &candidate.sample),
    );
    let has_records = candidates.iter().any(|candidate| candidate.sample.is_record);
    let (collection, is_verse) =
        if has_records { (&shape, shape.is_verse()) } else { (book, shape.is_one_poem()) };
    file.is_vernacular = collection.is_vernacular();
    if is_verse {
        file.genre = shape.kind_of_verse(collection);
    }
    let keeps_notes = file.genre == Genre::Prose && !has_records;
    candidates
        .retain(|candidate| !candidate.is_note || (keeps_notes && candidate.sample.len() >= COMMENTARY));
    if file.genre != Genre::Prose && !has_records && unit == Unit::Passage {
        let join = |mut poem: Candidate, line: Candidate| {
            poem.sample.append(&line.sample);
            poem.fault =
                poem.fault.or(line.fault).or(line.sample.ends_open().then_some(Reason::HalfPunctuated));
            poem
        };
        // What comes before the first punctuated line is a title.
        candidates = candidates
            .into_iter()
            .skip_while(|candidate| candidate.sample.ends_open())
            .reduce(join)
            .into_iter()
            .collect();
    }

    let mut read = Yield::default();
    for mut candidate in candidates {
        candidate.sample.genre = match file.genre {
            _ if candidate.has_tune => Genre::Ci,
            Genre::Prose if is_quoted_poem(&candidate.sample) => Genre::Shi,
            genre => genre,
        };
        let is_divided = unit == Unit::Line || candidate.sample.genre == Genre::Prose;
        let (samples, fault) = match candidate.fault {
            // Which element lacks its stop is plain once each stands alone.
            None | Some(Reason::HalfPunctuated) if is_divided && candidate.line_ends.len() > 1 => {
                (candidate.lines().collect(), None)
            }
            fault => (vec![candidate.sample], fault),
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
