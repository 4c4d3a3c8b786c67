//! Which pieces of the corpus each step sees: a function of the seed and the step alone.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Rebalance, Settings, random};
use crate::text::{Marks, Stop};
use crate::train::corpus::{Corpus, Entry};

/// The share of characters with a rare mark at which a passage gets the whole boost.
const RICH: f32 = 0.08;

/// A passage, or part of a long one.
#[derive(Clone)]
pub struct Piece {
    /// An index into [`Corpus::passages`].
    pub passage: usize,
    /// Its place in [`Corpus::chars`].
    pub range: Range<usize>,
}

pub struct Sampler<'a> {
    corpus: &'a Corpus,
    settings: &'a Settings,
    seed: u64,
    /// Each training passage, and how often an epoch draws it on average.
    draws: Vec<(usize, f32)>,
    lanes_per_epoch: usize,
    epoch: (usize, Vec<Vec<Piece>>),
}

impl<'a> Sampler<'a> {
    pub fn new(corpus: &'a Corpus, settings: &'a Settings, seed: u64) -> Self {
        let mut sampler = Self {
            corpus,
            settings,
            seed,
            draws: draws(corpus, settings),
            lanes_per_epoch: 0,
            epoch: (0, Vec::new()),
        };
        sampler.epoch.1 = sampler.plan(0);
        sampler.lanes_per_epoch = sampler.epoch.1.len();
        sampler
    }

    pub fn steps_per_epoch(&self) -> f64 {
        self.lanes_per_epoch as f64 / self.settings.lanes as f64
    }

    pub fn batch(&mut self, step: u64) -> Vec<Vec<Piece>> {
        let first = step as usize * self.settings.lanes;
        let lanes = first..first + self.settings.lanes;
        let lane = |lane: usize| {
            let epoch = lane / self.lanes_per_epoch;
            if self.epoch.0 != epoch {
                self.epoch = (epoch, self.plan(epoch));
            }
            self.epoch.1[lane % self.lanes_per_epoch % self.epoch.1.len()].clone()
        };
        lanes.map(lane).collect()
    }

    /// An epoch's lanes, in random order. Passages that fit a window are never cut.
    fn plan(&self, epoch: usize) -> Vec<Vec<Piece>> {
        let (window, mut random) = (self.settings.window, random(&[self.seed, epoch as u64]));
        let mut pieces = Vec::new();
        while pieces.is_empty() {
            for &(passage, draws) in &self.draws {
                let Range { start, end } = self.corpus.passages[passage].range;
                for _ in 0..(draws + random.random::<f32>()) as usize {
                    let first_len = if end - start <= window {
                        end - start
                    } else {
                        random.random_range(window / 4..=window)
                    };
                    pieces.push(Piece { passage, range: start..start + first_len });
                    let later = (start + first_len..end).step_by(window);
                    pieces
                        .extend(later.map(|start| Piece { passage, range: start..end.min(start + window) }));
                }
            }
        }
        pieces.shuffle(&mut random);

        let mut lanes: Vec<Vec<Piece>> = Vec::new();
        let mut by_room = vec![Vec::new(); window + 1];
        for piece in pieces {
            let len = piece.range.len();
            let (room, lane) =
                (len..window).find_map(|room| Some((room, by_room[room].pop()?))).unwrap_or_else(|| {
                    lanes.push(Vec::new());
                    (window, lanes.len() - 1)
                });
            lanes[lane].push(piece);
            by_room[room.saturating_sub(len + 1)].push(lane);
        }
        lanes.shuffle(&mut random);
        lanes
    }
}

fn is_rare(marks: &Marks) -> bool {
    marks.open_title || marks.stop.is_some_and(|stop| !matches!(stop, Stop::Comma | Stop::Period))
}

/// Book weights times the boost for rare marks, scaled so that an epoch is as long as the training
/// split and the boost moves no weight between genres.
fn draws(corpus: &Corpus, settings: &Settings) -> Vec<(usize, f32)> {
    let boost = |entry: &Entry| {
        let rare = corpus.marks[entry.range.clone()].iter().filter(|marks| is_rare(marks)).count();
        let richness = (rare as f32 / entry.range.len() as f32 / RICH).min(1.0);
        if settings.rebalance == Rebalance::Over { 1.0 + (settings.boost - 1.0) * richness } else { 1.0 }
    };
    let training = corpus.passages.iter().enumerate().filter(|(_, entry)| entry.split.is_trained_on());
    let mut draws = Vec::new();
    let (mut characters, mut by_genre) = (0.0, BTreeMap::<_, (f64, f64)>::new());
    for (index, entry) in training {
        let (book, len, boost) = (&corpus.books[entry.book], entry.range.len() as f64, boost(entry));
        let (plain, boosted) = by_genre.entry(book.genre).or_default();
        characters += len;
        *plain += len * f64::from(book.weight);
        *boosted += len * f64::from(book.weight * boost);
        draws.push((index, book.weight * boost));
    }
    let weighted: f64 = by_genre.values().map(|sums| sums.0).sum();
    draws.retain(|draw| draw.1 > 0.0);
    for (index, draws) in &mut draws {
        let (plain, boosted) = by_genre[&corpus.books[corpus.passages[*index].book].genre];
        *draws *= (plain / boosted * characters / weighted) as f32;
    }
    draws
}
