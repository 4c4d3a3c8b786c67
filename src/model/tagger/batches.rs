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
const BATCH_ROWS: usize = 1100;
/// This bounds a thread's memory.
const MAX_BATCH_ROWS: usize = 2400;
/// The kernels multiply this many lanes at once.
const LANE_GROUP: usize = 8;
const MAX_LANE_GROUPS: usize = 2;
/// How many windows are tried for each place in a lane.
const CANDIDATES: usize = 12;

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

/// For each character of each of so many `texts`, what `read` makes of its value in the window that keeps it.
pub fn join<V, T>(texts: usize, cuts: &[Cut], windows: &[Vec<V>], read: impl Fn(&V) -> T) -> Vec<Vec<T>> {
    let mut by_text: Vec<Vec<T>> = (0..texts).map(|_| Vec::new()).collect();
    for (cut, values) in cuts.iter().zip(windows) {
        by_text[cut.text]
            .extend(values[cut.kept.start - cut.read.start..][..cut.kept.len()].iter().map(&read));
    }
    by_text
}

/// Windows not yet in a batch, longest first: the rows that each takes, and its index.
type Waiting = BTreeSet<(Reverse<usize>, usize)>;

/// Batches, each with the index in `lengths` of each of its segments. An idle row costs as much as a
/// live one, so the batches are made equal and their lanes as full as they can be.
pub fn pack(lengths: &[usize]) -> impl Iterator<Item = (Lanes, Vec<(usize, Segment)>)> {
    let mut waiting: Waiting = lengths.iter().map(|len| Reverse(len + 1)).zip(0..).collect();
    let mut rows_left: usize = waiting.iter().map(|window| window.0.0).sum();
    std::iter::from_fn(move || {
        let longest = waiting.first()?.0.0;
        let batches_left =
            (rows_left / BATCH_ROWS.max(LANE_GROUP * longest)).max(rows_left.div_ceil(MAX_BATCH_ROWS));
        let rows = rows_left / batches_left;
        let mut count = ((rows / longest / LANE_GROUP).clamp(1, MAX_LANE_GROUPS) * LANE_GROUP)
            .min(rows.div_ceil(longest));
        let even = |count: usize| longest.max(rows.div_ceil(count));
        let mut room = even(count);
        let mut lanes = loop {
            let lanes: Vec<Vec<usize>> = (0..count).map(|_| fill(room, &mut waiting)).collect();
            if batches_left > 1 || waiting.is_empty() {
                break lanes;
            }
            // The last batch grows until it takes everything: a little longer, or else by a lane.
            waiting.extend(lanes.iter().flatten().map(|&index| (Reverse(lengths[index] + 1), index)));
            room += 1 + room / 100;
            if room > even(count) + even(count) / 8 {
                count += 1;
                room = even(count);
            }
        };
        let load = |lane: &Vec<usize>| lane.iter().map(|&index| lengths[index] + 1).sum::<usize>();
        lanes.retain(|lane| !lane.is_empty());
        rows_left -= lanes.iter().map(load).sum::<usize>();

        let mut batch = Lanes::new(lanes.iter().map(load).max()? - 1, lanes.len());
        let placed = lanes
            .iter()
            .enumerate()
            .flat_map(|(lane, indices)| indices.iter().map(move |&index| (lane, index)));
        let segments = placed.map(|(lane, index)| (index, batch.push(lane, lengths[index]))).collect();
        Some((batch, segments))
    })
}

/// Takes windows for one lane, long ones first unless a shorter one lets the lane come out even.
fn fill(mut room: usize, waiting: &mut Waiting) -> Vec<usize> {
    let mut lane = Vec::new();
    loop {
        let fitting = |room: usize| waiting.range((Reverse(room), 0)..).copied();
        let waste = |window: &(Reverse<usize>, usize)| {
            let rest = room - window.0.0;
            let partner = fitting(rest).find(|other| other != window);
            (rest - partner.map_or(0, |partner| partner.0.0)) / 3
        };
        let Some(window) = fitting(room).take(CANDIDATES).min_by_key(waste) else { return lane };
        waiting.remove(&window);
        room -= window.0.0;
        lane.push(window.1);
    }
}
