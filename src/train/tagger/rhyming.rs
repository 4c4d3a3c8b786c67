//! Learning which characters rhyme from the training verse, and how far to trust a rhyme.

use rand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::kernel::Rows;
use crate::model::Scores;
use crate::model::tagger::Tagger;
use crate::model::tagger::rhymes::{CLUES, KINDS, SOUNDS, Weights, kind_of};
use crate::text::Stop;
use crate::train::corpus::{Corpus, Genre, Split};
use crate::train::development::Development;
use crate::train::random;

/// Fewer pairs of line ends than this say too little about rhyme.
const FEWEST_PAIRS: usize = 2000;
/// A character is taken to have rhymed this often at random, so that a rare one decides nothing.
const PRIOR_PAIRS: f32 = 8.0;
const CLUSTERING_ROUNDS: usize = 40;
const FITTING_ROUNDS: usize = 150;
/// As much evidence for leaving a weight as it is as this many uncertain gaps give.
const PRIOR_GAPS: f32 = 5.0;

/// How much a pair of line ends counts. Qu is scarce, and its wide rhyme classes hold the others'.
fn say(genre: Genre) -> f32 {
    match genre {
        Genre::Prose => 0.0,
        Genre::Shi => 1.0,
        Genre::Ci => 10.0,
        Genre::Qu => 120.0,
    }
}

/// Different characters that end sentences one or two apart, with weights of 1 on average.
fn rhyming_pairs(corpus: &Corpus, ids: &[u16]) -> Option<Vec<([u16; 2], f32)>> {
    let (mut pairs, mut count) = (FxHashMap::<[u16; 2], f32>::default(), 0);
    for entry in corpus.passages.iter().filter(|entry| entry.split == Split::Train) {
        let say = say(corpus.books[entry.book].genre);
        if say > 0.0 {
            let is_end = |&at: &usize| corpus.marks[at].stop.is_some_and(Stop::ends_sentence);
            let ends: Vec<u16> = entry.range.clone().filter(is_end).map(|at| ids[at]).collect();
            let near = [1, 2].into_iter().flat_map(|apart| ends.iter().zip(ends.iter().skip(apart)));
            for (&a, &b) in near.filter(|(a, b)| a != b) {
                *pairs.entry([a.min(b), a.max(b)]).or_default() += say;
                count += 1;
            }
        }
    }
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_unstable_by_key(|pair| pair.0);
    let mean = (pairs.iter().map(|pair| f64::from(pair.1)).sum::<f64>() / count as f64) as f32;
    (count >= FEWEST_PAIRS).then(|| pairs.into_iter().map(|(ids, weight)| (ids, weight / mean)).collect())
}

/// The sound of each of `size` ids, if there is verse enough. Each character starts in a random
/// class, and moves again and again toward the classes of those that it rhymes with.
pub fn sounds(corpus: &Corpus, ids: &[u16], size: usize) -> Option<Rows> {
    let pairs = rhyming_pairs(corpus, ids)?;
    let partners = |classes: &[[f32; SOUNDS]]| {
        let mut partners = vec![[0.0; SOUNDS]; size];
        for (own, other, weight) in
            pairs.iter().flat_map(|&([a, b], weight)| [(a, b, weight), (b, a, weight)])
        {
            let shares = partners[usize::from(own)].iter_mut().zip(classes[usize::from(other)]);
            shares.for_each(|(sum, share)| *sum += weight * share);
        }
        let sizes: [f32; SOUNDS] =
            std::array::from_fn(|class| 1.0 + partners.iter().map(|row| row[class]).sum::<f32>());
        (partners, shares_of(sizes))
    };
    let (mut classes, mut random) = (vec![[0.0; SOUNDS]; size], random(&[]));
    classes.iter_mut().for_each(|shares| shares[random.random_range(0..SOUNDS)] = 1.0);
    for _ in 0..CLUSTERING_ROUNDS {
        let (partners, sizes) = partners(&classes);
        // The cube sharpens the classes, which averaging alone would blur into one.
        let sharpened =
            |row: &[f32; SOUNDS]| shares_of(std::array::from_fn(|k| ((row[k] + 0.15) / sizes[k]).powi(3)));
        classes = partners.iter().map(sharpened).collect();
    }
    let (partners, sizes) = partners(&classes);
    let sound = |row: &[f32; SOUNDS]| {
        let shares = shares_of(std::array::from_fn(|class| row[class] + PRIOR_PAIRS * sizes[class]));
        (0..SOUNDS).map(move |class| shares[class] / sizes[class].sqrt())
    };
    Some(Rows { values: partners.iter().flat_map(sound).collect(), width: SOUNDS })
}

fn shares_of(amounts: [f32; SOUNDS]) -> [f32; SOUNDS] {
    let total: f32 = amounts.iter().sum();
    amounts.map(|amount| amount / total)
}

/// Moves the tagger's rhyme weights to those of greatest likelihood on the development split.
pub fn fit(tagger: &mut Tagger, development: &Development, scores: &[Vec<Scores>]) {
    let Some(rhymes) = &mut tagger.rhymes else { return };
    let samples = development.passages.par_iter().zip(scores).flat_map_iter(|(passage, scores)| {
        rhymes.listen(&tagger.vocabulary, &passage.text, scores).into_iter().map(|hearing| {
            let right = passage.habits.readings[Stop::class(passage.gold[hearing.gap].stop)];
            (scores[hearing.gap].stop, hearing, right)
        })
    });
    // Gaps that are beyond doubt would only slow the fit.
    let samples: Vec<_> = samples.filter(|(stop, ..)| stop.iter().all(|&p| p < 0.999)).collect();
    let start = rhymes.weights;
    let (mut weights, mut momentum): (Weights, Weights) = (start, Default::default());
    for _ in 0..FITTING_ROUNDS {
        let mut slopes = [[[0.0, PRIOR_GAPS]; CLUES]; KINDS - 1];
        for (stop, hearing, right) in &samples {
            let (mut said, mut if_right) = ([0.0; KINDS], [1e-12; KINDS]);
            for (class, p) in hearing.correct(&weights, stop).into_iter().enumerate() {
                said[kind_of(class)] += p;
                if_right[kind_of(class)] += p * f32::from(right >> class & 1);
            }
            for (kind, slopes) in (1..).zip(&mut slopes) {
                let error = said[kind] - if_right[kind] / if_right.iter().sum::<f32>();
                for ([first, second], clue) in slopes.iter_mut().zip(hearing.clues) {
                    *first += error * clue;
                    *second += said[kind] * (1.0 - said[kind]) * clue * clue;
                }
            }
        }
        let each = weights.as_flattened_mut().iter_mut().zip(momentum.as_flattened_mut());
        for ((weight, momentum), (start, [first, second])) in
            each.zip(start.as_flattened().iter().zip(slopes.as_flattened()))
        {
            // The clues move together, so each takes only a part of its own Newton step.
            *momentum = 0.8 * *momentum + (first + PRIOR_GAPS * (*weight - start)) / second / CLUES as f32;
            *weight -= *momentum;
        }
    }
    rhymes.weights = weights;
}
