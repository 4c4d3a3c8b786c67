//! Finding carelessly punctuated books, by how little a trained model agrees with them.

use rayon::prelude::*;

use super::{Corpus, Entry, Genre, Split};
use crate::model::{self, Model};
use crate::text::{Marks, Text};

/// The characters of a book that are scored. A shorter book is not judged.
const SAMPLE: usize = 2_000;
/// The most that one passage gives to the sample.
const LONGEST: usize = 200;
/// Books are judged against the median of at least this many, so that a genre which is merely new
/// to the model loses nothing.
const FEWEST_BOOKS: usize = 5;
/// Points of break F1 below the median, and the weight from there on.
const WEIGHTS: [(f64, f32); 2] = [(20.0, 0.1), (10.0, 0.5)];

/// Lowers the weights of the careless prose books, and returns their names.
pub fn weigh_down(corpus: &mut Corpus, judge: &dyn Model) -> Result<Vec<String>, model::Error> {
    let mut by_book = vec![Vec::new(); corpus.books.len()];
    for entry in corpus.passages.iter().filter(|entry| entry.split == Split::Train) {
        by_book[entry.book].push(entry);
    }
    let books: Vec<_> = by_book
        .iter()
        .enumerate()
        .filter(|(book, entries)| corpus.books[*book].genre == Genre::Prose && usable(entries) >= SAMPLE)
        .collect();
    if books.len() < FEWEST_BOOKS {
        return Ok(Vec::new());
    }
    let scored = books.into_par_iter().map(|(book, entries)| Ok((book, agreement(corpus, entries, judge)?)));
    let mut scored = scored.collect::<Result<Vec<_>, model::Error>>()?;
    scored.sort_by(|a, b| a.1.total_cmp(&b.1));
    let median = scored[scored.len() / 2].1;
    let careless = scored.into_iter().filter_map(|(book, f1)| {
        corpus.books[book].weight *= WEIGHTS.iter().find(|(points, _)| median - f1 >= *points)?.1;
        Some(corpus.books[book].name.clone())
    });
    Ok(careless.collect())
}

fn usable(entries: &[&Entry]) -> usize {
    entries.iter().map(|entry| entry.range.len().min(LONGEST)).sum()
}

/// The break F1 of `judge` on passages from all through a book.
fn agreement(corpus: &Corpus, entries: &[&Entry], judge: &dyn Model) -> Result<f64, model::Error> {
    let sample: Vec<_> = entries.iter().step_by(usable(entries) / SAMPLE).map(|entry| &entry.range).collect();
    let texts: Vec<_> = sample
        .iter()
        .map(|range| {
            let mut text = Text { fragment: range.len() > LONGEST, ..Text::default() };
            corpus.chars[(*range).clone()].iter().take(LONGEST).for_each(|&c| text.push(c, Marks::default()));
            text
        })
        .collect();
    let (mut shared, mut breaks) = (0, 0);
    for (range, scores) in sample.into_iter().zip(judge.score(&texts.iter().collect::<Vec<_>>())?) {
        // Anyone finds the stop at the end.
        for (marks, scores) in corpus.marks[range.start..range.end - 1].iter().zip(scores) {
            let pauses = [marks.stop.is_some(), scores.pause() > judge.info().thresholds.pause];
            shared += usize::from(pauses == [true; 2]);
            breaks += pauses.into_iter().filter(|&pause| pause).count();
        }
    }
    Ok(200.0 * shared as f64 / breaks.max(1) as f64)
}
