//! Cutting texts into overlapping windows, and packing windows into batches.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::kernel::{Lanes, Segment};

/// The most characters that one window answers for.
const BODY: usize = 640;
/// Characters read on each side of a cut, so that it leaves no seam.
const MARGIN: usize = 32;
/// The rows to aim for in a batch: its activations then stay in cache.
const BATCH_ROWS: usize = 3072;
/// The kernels multiply this many lanes at once.
const LANE_GROUP: usize = 6;
const MIN_STEPS: usize = 256;

/// A window on one of the texts.
pub struct Cut {
    pub text: usize,
    pub read: Range<usize>,
    /// The part of `read` whose scores are kept.
    pub kept: Range<usize>,
}

/// Each text is cut by its length alone, so its scores do not depend on the other texts.
pub fn cut(lengths: impl Iterator<Item = usize>) -> Vec<Cut> {
    let windows = |(text, len): (usize, usize)| {
        let count = len.div_ceil(BODY);
        (0..count).map(move |index| {
            let kept = index * len / count..(index + 1) * len / count;
            Cut { text, read: kept.start.saturating_sub(MARGIN)..len.min(kept.end + MARGIN), kept }
        })
    };
    lengths.enumerate().flat_map(windows).collect()
}

/// Batches, each with the index in `cuts` of each of its segments. Every lane takes the longest
/// windows that still fit, which leaves few rows idle.
pub fn pack(cuts: &[Cut]) -> impl Iterator<Item = (Lanes, Vec<(usize, Segment)>)> {
    let mut waiting: BTreeSet<_> =
        cuts.iter().enumerate().map(|(index, cut)| (Reverse(cut.read.len()), index)).collect();
    let mut rows_left: usize = cuts.iter().map(|cut| cut.read.len() + 1).sum();
    std::iter::from_fn(move || {
        let longest = waiting.first()?.0.0;
        let steps = longest.max(MIN_STEPS.min(rows_left / LANE_GROUP));
        let most_lanes = (BATCH_ROWS / steps).next_multiple_of(LANE_GROUP).min(4 * LANE_GROUP);
        let mut lanes: Vec<Vec<usize>> = Vec::new();
        while lanes.len() < most_lanes && !waiting.is_empty() {
            let (mut lane, mut room) = (Vec::new(), steps);
            while let Some(&(Reverse(len), index)) = waiting.range((Reverse(room), 0)..).next() {
                waiting.remove(&(Reverse(len), index));
                lane.push(index);
                room = room.saturating_sub(len + 1);
                rows_left -= len + 1;
            }
            lanes.push(lane);
        }
        let mut batch = Lanes::new(steps, lanes.len());
        let placed = lanes
            .iter()
            .enumerate()
            .flat_map(|(lane, indices)| indices.iter().map(move |&index| (lane, index)));
        let segments =
            placed.map(|(lane, index)| (index, batch.push(lane, cuts[index].read.len()))).collect();
        Some((batch, segments))
    })
}
