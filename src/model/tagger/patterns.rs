//! Tune patterns: the ways in which the training verse of each length is cut into lines.
//!
//! A ci follows one of some hundreds of tunes, each with fixed line lengths. The network judges each
//! gap alone; here its opinions pick the patterns that fit the whole poem, and those correct it.

use std::collections::BTreeMap;

use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::{Error, Scores};
use crate::text::{Gap, Marks, Stop, Text};

/// What a pattern says of a gap: no stop, a pause, the end of a sentence, or a caesura (、).
const KINDS: usize = 4;
/// The kind of each [`Stop::class`].
const KIND: [u8; Stop::CLASSES] = [0, 1, 2, 3, 1, 1, 2, 2];
const LENGTHS: std::ops::RangeInclusive<usize> = 16..=255;
/// Patterns this far below the best in log-odds are not worth adding up.
const NEGLIGIBLE: f32 = 7.0;

/// A pattern's prior log-odds against there being none (a constant, so much a character, so much
/// for its log count), then the factors for a gap with another stop and with the opposite choice
/// of break. Chosen on the development split, to gain on ci and cost prose and qu nothing.
const FITTED_TRUST: [f32; 5] = [-10.0, 0.5, 0.7, 0.07, 0.002];

const INDEX: &str = "patterns.index";
const STOPS: &str = "patterns.stops";
const TRUST: &str = "patterns.trust";

/// Each stop's gap and kind.
type Stops = Vec<[u8; 2]>;

/// How often each pattern occurs, by its length and its stops.
pub type Census = BTreeMap<(usize, Stops), u32>;

/// The pattern of a poem, unless it is too short or too long to have a tune.
pub fn pattern_of(marks: &[Marks]) -> Option<(usize, Stops)> {
    let stops =
        marks.iter().enumerate().filter_map(|(gap, marks)| Some([gap as u8, KIND[marks.stop? as usize]]));
    LENGTHS.contains(&marks.len()).then(|| (marks.len(), stops.collect()))
}

#[derive(Clone, Default)]
pub struct Patterns {
    /// Each pattern's length, count, and first and last place in `stops`, shortest first.
    index: Vec<[u32; 4]>,
    stops: Stops,
    trust: [f32; 5],
}

impl Patterns {
    pub fn new(census: &Census) -> Self {
        let mut patterns = Self { trust: FITTED_TRUST, ..Self::default() };
        for ((len, stops), &count) in census {
            let start = patterns.stops.len();
            patterns.stops.extend(stops);
            patterns.index.push([*len as u32, count, start as u32, patterns.stops.len() as u32]);
        }
        patterns
    }

    pub fn census(&self) -> Census {
        self.index
            .iter()
            .map(|entry| ((entry[0] as usize, self.stops_of(entry).to_vec()), entry[1]))
            .collect()
    }

    fn stops_of(&self, &[_, _, start, end]: &[u32; 4]) -> &[[u8; 2]] {
        &self.stops[start as usize..end as usize]
    }

    /// A model that saw no verse has no such tensors.
    pub fn write(&self, writer: &mut Writer) {
        if !self.index.is_empty() {
            writer.add(INDEX, &[self.index.len(), 4], self.index.as_flattened());
            writer.add(STOPS, &[self.stops.len(), 2], self.stops.as_flattened());
            writer.add(TRUST, &[self.trust.len()], &self.trust);
        }
    }

    pub fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        if !checkpoint.has(INDEX) {
            return Ok(Self::default());
        }
        let trust = checkpoint.values::<f32>(TRUST, Some(&[5]))?;
        let patterns = Self {
            index: checkpoint.values(INDEX, None)?.as_chunks().0.to_vec(),
            stops: checkpoint.values(STOPS, None)?.as_chunks().0.to_vec(),
            trust: std::array::from_fn(|index| trust[index]),
        };
        let in_bounds = |&[_, _, start, end]: &[u32; 4]| start <= end && end as usize <= patterns.stops.len();
        if !patterns.index.iter().all(in_bounds)
            || patterns.stops.iter().any(|stop| usize::from(stop[1]) >= KINDS)
        {
            return Err(checkpoint.damaged("a tune pattern is out of bounds"));
        }
        Ok(patterns)
    }

    /// Mixes the network's stop probabilities with what they become under each pattern that fits.
    pub fn refine(&self, text: &Text, scores: &mut [Scores]) {
        let [first, end] = [text.len(), text.len() + 1]
            .map(|len| self.index.partition_point(|entry| (entry[0] as usize) < len));
        if first >= end || text.context.0 > 0 || !text.is_complete() {
            return;
        }
        let [base, per_character, per_log_count, other_stop, other_break] = self.trust;
        let agreement = |said: usize, class: usize| match (said, usize::from(KIND[class])) {
            (said, found) if said == found => 1.0,
            (0, _) | (_, 0) => other_break,
            _ => other_stop,
        };
        let agreement: [[f32; Stop::CLASSES]; KINDS] =
            std::array::from_fn(|said| std::array::from_fn(|class| agreement(said, class)));
        // For each gap and each kind that a pattern might put there, how far the network agrees.
        let fit = |(i, scores): (usize, &Scores)| {
            let stop = known(text, i).unwrap_or(scores.stop);
            agreement.map(|row| row.iter().zip(stop).map(|(agreement, p)| agreement * p).sum::<f32>())
        };
        let fits: Vec<[f32; KINDS]> = scores.iter().enumerate().map(fit).collect();
        let mut gains = [[0.0; KINDS]; 256];
        gains.iter_mut().zip(&fits).for_each(|(gains, fit)| *gains = fit.map(|kind| (kind / fit[0]).ln()));
        let without_stops =
            base + per_character * text.len() as f32 + fits.iter().map(|fit| fit[0].ln()).sum::<f32>();

        let log_odds = |entry: &[u32; 4]| {
            let stops =
                self.stops_of(entry).iter().map(|&[gap, kind]| gains[usize::from(gap)][usize::from(kind)]);
            without_stops + per_log_count * (entry[1] as f32).ln() + stops.sum::<f32>()
        };
        let log_odds: Vec<f32> = self.index[first..end].iter().map(log_odds).collect();
        let best = log_odds.iter().copied().fold(0.0, f32::max);
        let (no_pattern, mut any_pattern) = ((-best).exp(), 0.0);
        let mut said = [[0.0; KINDS]; 256];
        for (entry, log_odds) in
            self.index[first..end].iter().zip(log_odds).filter(|(_, log_odds)| *log_odds > best - NEGLIGIBLE)
        {
            let weight = (log_odds - best).exp();
            any_pattern += weight;
            self.stops_of(entry)
                .iter()
                .for_each(|&[gap, kind]| said[usize::from(gap)][usize::from(kind)] += weight);
        }
        if any_pattern == 0.0 {
            return;
        }
        for (i, ((scores, fit), said)) in scores.iter_mut().zip(fits).zip(&mut said).enumerate() {
            if known(text, i).is_none() {
                said[0] = (any_pattern - said.iter().sum::<f32>()).max(0.0);
                for (class, p) in scores.stop.iter_mut().enumerate() {
                    let under_patterns: f32 =
                        (0..KINDS).map(|kind| said[kind] * agreement[kind][class] / fit[kind]).sum();
                    *p *= (no_pattern + under_patterns) / (no_pattern + any_pattern);
                }
            }
        }
    }
}

/// The class of a gap that the text itself decides, as probabilities.
pub(super) fn known(text: &Text, i: usize) -> Option<[f32; Stop::CLASSES]> {
    let stop = text.marks[i].stop;
    (stop.is_some() || text.gaps[i] == Gap::Settled)
        .then(|| std::array::from_fn(|class| f32::from(class == Stop::class(stop))))
}
