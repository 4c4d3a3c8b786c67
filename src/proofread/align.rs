//! Laying two editions of a text side by side, in time that grows with their length alone.
//!
//! Phrases that occur once in each edition anchor the two. Between anchors, both are read in step,
//! and where they part they are rejoined at the nearest shared phrase. Only the small holes that
//! remain go to a diff algorithm, whose time is quadratic.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::text::Fold;

/// The length of an anchor.
const ANCHOR: usize = 12;
/// The lengths of the phrases at which the editions rejoin: first a safe one, then a short one.
const REJOIN: [usize; 2] = [16, 4];
/// The longest hole that is diffed character by character.
const SMALL: usize = 64;
/// Short phrases recur by chance, so they count only in a hole of which they match this share.
const DENSE: f32 = 0.25;
/// The longest variant reading whose characters stand for those of the other edition, one for one.
const VARIANT: usize = 4;

/// The characters of many passages in one row: the main text, and then the notes.
pub(crate) struct Chain {
    pub chars: Vec<char>,
    /// Where each passage starts, and its number.
    starts: Vec<(usize, usize)>,
}

impl Chain {
    /// Each passage comes with whether it is a note.
    pub fn new<'a>(passages: impl Iterator<Item = (&'a [char], bool)>) -> Self {
        let mut passages: Vec<_> = passages.enumerate().collect();
        passages.sort_by_key(|&(_, (_, is_note))| is_note);
        let mut chain = Self { chars: Vec::new(), starts: Vec::new() };
        for (number, (chars, _)) in passages {
            chain.starts.push((chain.chars.len(), number));
            chain.chars.extend(chars);
        }
        chain
    }

    /// Where each passage starts, and its number.
    #[cfg(feature = "eval")]
    pub fn passages(&self) -> impl Iterator<Item = (usize, usize)> {
        self.starts.iter().copied()
    }

    /// The passage that holds character `at`, and the character's place in it.
    pub fn locate(&self, at: usize) -> (usize, usize) {
        let (start, passage) = self.starts[self.starts.partition_point(|&(start, _)| start <= at) - 1];
        (passage, at - start)
    }
}

/// Characters that both editions have, in either script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// Where it starts in each edition.
    pub starts: [usize; 2],
    pub len: usize,
}

impl Run {
    pub fn ends(self) -> [usize; 2] {
        self.starts.map(|start| start + self.len)
    }
}

/// What two editions share.
pub(crate) struct Alignment {
    /// In the order of both editions.
    pub runs: Vec<Run>,
    /// Those that stand at different places in the two, such as a poem in another part of a book.
    pub moved: Vec<Run>,
}

/// A stretch of each edition.
type Hole = [Range<usize>; 2];

pub(crate) fn align(first: &[char], second: &[char]) -> Alignment {
    let fold = |chars: &[char]| chars.iter().map(|&c| Fold::standard().apply(c)).collect::<Vec<_>>();
    if first == second {
        return Alignment { runs: vec![Run { starts: [0, 0], len: first.len() }], moved: Vec::new() };
    }
    let (first, second) = (fold(first), fold(second));
    let editions = Editions([&first, &second]);
    let anchors = editions.anchors();
    let whole = [0..first.len(), 0..second.len()];
    let runs = fill(&whole, in_order(&anchors), |hole| editions.between_anchors(hole));

    let mut is_taken = [first.len(), second.len()].map(|len| vec![false; len]);
    let mut take = |run: &Run| {
        let is_free = (0..2).all(|side| !is_taken[side][run.starts[side]..run.ends()[side]].contains(&true));
        if is_free {
            (0..2).for_each(|side| is_taken[side][run.starts[side]..run.ends()[side]].fill(true));
        }
        is_free
    };
    for run in runs.iter().filter(|run| run.len >= ANCHOR) {
        take(run);
    }
    let moved = anchors.into_iter().filter(take).collect();
    Alignment { runs, moved }
}

/// For each character of `first`, the one that stands for it in `second`.
pub(crate) fn twins(first: &[char], second: &[char]) -> Vec<Option<usize>> {
    let Alignment { runs, moved } = align(first, second);
    let variants = holes(&[0..first.len(), 0..second.len()], &runs)
        .filter(|[own, other]| !runs.is_empty() && own.len() == other.len() && own.len() <= VARIANT)
        .map(|[own, other]| Run { starts: [own.start, other.start], len: own.len() });
    let mut twins = vec![None; first.len()];
    for Run { starts: [own, other], len } in variants.chain(runs.iter().copied()).chain(moved) {
        (0..len).for_each(|step| twins[own + step] = Some(other + step));
    }
    twins
}

/// The holes before, between and after `runs`, which lie in order within `whole`.
pub(crate) fn holes<'a>(whole: &Hole, runs: &'a [Run]) -> impl Iterator<Item = Hole> + use<'a> {
    let starts = [whole.clone().map(|side| side.start)].into_iter().chain(runs.iter().map(|run| run.ends()));
    let ends = runs.iter().map(|run| run.starts).chain([whole.clone().map(|side| side.end)]);
    starts.zip(ends).map(|(start, end)| [start[0]..end[0], start[1]..end[1]])
}

/// `runs`, and what `search` finds in each hole around them.
fn fill(whole: &Hole, runs: Vec<Run>, search: impl Fn(&Hole) -> Vec<Run>) -> Vec<Run> {
    let mut all = Vec::new();
    for (at, hole) in holes(whole, &runs).enumerate() {
        if !hole.iter().any(Range::is_empty) {
            all.extend(search(&hole));
        }
        all.extend(runs.get(at));
    }
    all
}

/// The longest chain of `anchors` that is in order in the second edition too, with no overlaps.
fn in_order(anchors: &[Run]) -> Vec<Run> {
    // Patience sorting, over phrases and not over anchors, so that a long anchor weighs more.
    let phrases = anchors.iter().enumerate().flat_map(|(anchor, run)| {
        (0..run.len / ANCHOR).map(move |phrase| (anchor, run.starts[1] + phrase * ANCHOR))
    });
    let phrases: Vec<(usize, usize)> = phrases.collect();
    let (mut tails, mut before) = (Vec::<usize>::new(), Vec::with_capacity(phrases.len()));
    for (at, &(_, start)) in phrases.iter().enumerate() {
        let length = tails.partition_point(|&tail| phrases[tail].1 < start);
        before.push(length.checked_sub(1).map(|last| tails[last]));
        match tails.get_mut(length) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let mut chain: Vec<usize> =
        std::iter::successors(tails.last().copied(), |&at| before[at]).map(|at| phrases[at].0).collect();
    chain.dedup();

    let mut reached = [0usize; 2];
    let trimmed = chain.into_iter().rev().map(|anchor| anchors[anchor]).filter_map(|run| {
        let overlap = reached[0].saturating_sub(run.starts[0]).max(reached[1].saturating_sub(run.starts[1]));
        let len = run.len.checked_sub(overlap).filter(|&len| len > 0)?;
        reached = run.ends();
        Some(Run { starts: run.starts.map(|start| start + overlap), len })
    });
    trimmed.collect()
}

/// The folded characters of both editions.
struct Editions<'a>([&'a [char]; 2]);

impl Editions<'_> {
    /// The runs made of phrases that occur once in each edition, in the order of the first.
    fn anchors(&self) -> Vec<Run> {
        const ABSENT: u32 = u32::MAX;
        const REPEATED: u32 = u32::MAX - 1;
        let [first, second] = self.0;
        let mut places: FxHashMap<&[char], [u32; 2]> = FxHashMap::default();
        for (at, phrase) in first.windows(ANCHOR).enumerate() {
            places.entry(phrase).and_modify(|places| places[0] = REPEATED).or_insert([at as u32, ABSENT]);
        }
        for (at, phrase) in second.windows(ANCHOR).enumerate() {
            if let Some([_, place]) = places.get_mut(phrase) {
                *place = if *place == ABSENT { at as u32 } else { REPEATED };
            }
        }
        let mut unique: Vec<[u32; 2]> =
            places.into_values().filter(|places| places.iter().all(|&place| place < REPEATED)).collect();
        unique.sort_unstable();
        let rows = unique.chunk_by(|a, b| a.map(|place| place + 1) == *b);
        rows.map(|row| Run { starts: row[0].map(|start| start as usize), len: row.len() + ANCHOR - 1 })
            .collect()
    }

    fn between_anchors(&self, hole: &Hole) -> Vec<Run> {
        let [safe, short] = REJOIN;
        fill(hole, self.in_step(hole, safe), |hole| {
            let is_small = hole.iter().all(|side| side.len() <= SMALL);
            let runs = if is_small { self.diff(hole) } else { self.in_step(hole, short) };
            let matched: usize = runs.iter().map(|run| run.len).sum();
            match matched as f32 >= DENSE * hole[0].len().min(hole[1].len()) as f32 {
                true if is_small => runs,
                true => fill(hole, runs, |hole| self.diff(hole)),
                false => Vec::new(),
            }
        })
    }

    /// Reads both sides in step, and rejoins them at the nearest shared phrase of `phrase` characters.
    fn in_step(&self, hole: &Hole, phrase: usize) -> Vec<Run> {
        let (mut runs, mut at) = (Vec::new(), hole.clone().map(|side| side.start));
        let rest = |at: [usize; 2]| [0, 1].map(|side| &self.0[side][at[side]..hole[side].end]);
        while let Some(skipped) = nearest_shared(rest(at), phrase) {
            let starts = [at[0] + skipped[0], at[1] + skipped[1]];
            let [first, second] = rest(starts);
            let run = Run { starts, len: first.iter().zip(second).take_while(|(a, b)| a == b).count() };
            runs.push(run);
            at = run.ends();
        }
        runs
    }

    fn diff(&self, hole: &Hole) -> Vec<Run> {
        let [first, second] = [0, 1].map(|side| &self.0[side][hole[side].clone()]);
        if first.len().max(second.len()) > SMALL {
            return Vec::new();
        }
        let run = |edit| match edit {
            DiffOp::Equal { old_index, new_index, len } => {
                Some(Run { starts: [hole[0].start + old_index, hole[1].start + new_index], len })
            }
            _ => None,
        };
        capture_diff_slices(Algorithm::Myers, first, second).into_iter().filter_map(run).collect()
    }
}

/// How far into each side the nearest phrase is that both have. Its time is that of the longer skip.
fn nearest_shared(sides: [&[char]; 2], phrase: usize) -> Option<[usize; 2]> {
    let mut seen: FxHashMap<&[char], [Option<usize>; 2]> = FxHashMap::default();
    for skipped in 0..sides[0].len().max(sides[1].len()) {
        let phrases = sides.map(|side| side.get(skipped..skipped + phrase));
        // In repetitive text many phrases rejoin; skipping alike on both sides is the likeliest.
        if phrases[0] == phrases[1] {
            return phrases[0].map(|_| [skipped; 2]);
        }
        for (side, phrase) in phrases.into_iter().enumerate() {
            let Some(phrase) = phrase else { continue };
            let places = seen.entry(phrase).or_default();
            places[side].get_or_insert(skipped);
            if let [Some(first), Some(second)] = *places {
                return Some([first, second]);
            }
        }
    }
    None
}
