//! Asking the model about a few gaps of a punctuated text, with the marks around them in view.

use std::ops::Range;

use rayon::prelude::*;

use crate::model::{Error, Model, Scores};
use crate::text::{Gap, Marks, Text};

/// How many characters the model reads on each side of the gaps in question.
const CONTEXT: usize = 24;
/// How many gaps stay in view between two probes that share a reading.
const APART: usize = 16;
/// The longest stretch read in one piece, which bounds memory and lets cores share a long text.
const LONGEST: usize = 2048;
/// About how many characters go into one call of the model.
const BATCH: usize = 8192;

/// Neighbouring gaps of one text, whose stops the model must guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub text: usize,
    pub gaps: Range<usize>,
}

/// A stretch of one text that is read once, for all the probes in it.
struct Reading {
    text: usize,
    body: Range<usize>,
    probes: Vec<usize>,
}

/// The scores of each probe's gaps, given every mark but those of a few distant probes.
///
/// `probes` are in the order of the texts.
pub fn in_context(model: &dyn Model, texts: &[&Text], probes: &[Probe]) -> Result<Vec<Vec<Scores>>, Error> {
    read(model, texts, probes, &plan(probes), |piece, hidden| {
        for (gap, marks) in piece.gaps.iter_mut().zip(&piece.marks) {
            if *gap == Gap::Free || marks.stop.is_some() {
                *gap = Gap::Settled;
            }
        }
        for &i in hidden {
            piece.marks[i] = Marks { stop: None, stop_outside: false, ..piece.marks[i] };
            piece.gaps[i] = Gap::Free;
        }
    })
}

/// The scores of each probe's gaps when no mark at all is in view.
pub fn unaided(model: &dyn Model, texts: &[&Text], probes: &[Probe]) -> Result<Vec<Vec<Scores>>, Error> {
    let alone = |(index, probe): (usize, &Probe)| Reading {
        text: probe.text,
        body: probe.gaps.clone(),
        probes: vec![index],
    };
    let readings: Vec<Reading> = probes.iter().enumerate().map(alone).collect();
    read(model, texts, probes, &readings, |piece, _| piece.marks.fill(Marks::default()))
}

/// Probes that cover the body of text number `index`.
pub fn covering(index: usize, text: &Text) -> impl Iterator<Item = Probe> {
    let body = text.body();
    body.clone()
        .step_by(LONGEST)
        .map(move |start| Probe { text: index, gaps: start..body.end.min(start + LONGEST) })
}

/// Packs the probes into as few readings as keep them apart.
fn plan(probes: &[Probe]) -> Vec<Reading> {
    let (mut done, mut open): (Vec<Reading>, Vec<Reading>) = Default::default();
    for (index, probe) in probes.iter().enumerate() {
        let out_of_reach = |reading: &mut Reading| {
            reading.text != probe.text
                || probe.gaps.start > reading.body.end + 2 * CONTEXT
                || probe.gaps.end > reading.body.start + LONGEST
        };
        done.extend(open.extract_if(.., out_of_reach));
        match open.iter_mut().find(|reading| reading.body.end + APART <= probe.gaps.start) {
            Some(reading) => {
                reading.body.end = probe.gaps.end;
                reading.probes.push(index);
            }
            None => open.push(Reading { text: probe.text, body: probe.gaps.clone(), probes: vec![index] }),
        }
    }
    done.append(&mut open);
    done
}

/// Runs the readings on all cores. `disguise` gets each piece and the gaps probed in it.
fn read(
    model: &dyn Model,
    texts: &[&Text],
    probes: &[Probe],
    readings: &[Reading],
    disguise: impl Fn(&mut Text, &[usize]) + Sync,
) -> Result<Vec<Vec<Scores>>, Error> {
    let window = |reading: &Reading| {
        reading.body.start.saturating_sub(CONTEXT)..texts[reading.text].len().min(reading.body.end + CONTEXT)
    };
    let read_batch = |batch: &[Reading]| {
        let pieces: Vec<Text> = (batch.iter())
            .map(|reading| {
                let window = window(reading);
                let probed = reading.probes.iter().flat_map(|&index| probes[index].gaps.clone());
                let probed: Vec<usize> = probed.map(|gap| gap - window.start).collect();
                let text = texts[reading.text];
                let mut piece = text.excerpt(window.clone(), reading.body.clone());
                // A window that reaches an end of the text must read as that end, and not as a cut.
                if window.start == 0 {
                    piece.context.0 = text.context.0;
                }
                if window.end == text.len() {
                    piece.context.1 = text.context.1;
                }
                disguise(&mut piece, &probed);
                piece
            })
            .collect();
        let scores = model.score(&pieces.iter().collect::<Vec<_>>())?;
        let mut answers = Vec::new();
        for (reading, scores) in batch.iter().zip(scores) {
            let start = window(reading).start;
            for &index in &reading.probes {
                let gaps = &probes[index].gaps;
                answers.push((index, scores[gaps.start - start..gaps.end - start].to_vec()));
            }
        }
        Ok(answers)
    };

    let batches = batches(readings, BATCH, |reading| window(reading).len());
    let answers: Vec<_> = batches.into_par_iter().map(read_batch).collect::<Result<_, Error>>()?;
    let mut scores = vec![Vec::new(); probes.len()];
    for (index, answer) in answers.into_iter().flatten() {
        scores[index] = answer;
    }
    Ok(scores)
}

/// Cuts `items` into runs that each just reach `limit` by `size`.
pub fn batches<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut total = 0;
    let goes_on = |item: &T, _: &T| {
        total += size(item);
        if total >= limit {
            total = 0;
            return false;
        }
        true
    };
    items.chunk_by(goes_on).collect()
}
