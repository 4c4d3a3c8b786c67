//! One direction of a recurrent layer, in int8.

use super::backend::{Cell, State};
use super::lanes::Lanes;
use super::math;
use super::product::Inputs;
use super::quantised::Quantised;
use super::remembered::Share;
use super::rows::Rows;

/// Rows mapped at a time, few enough that their outputs are still in cache when they are used.
const CHUNK_ROWS: usize = 96;

pub struct Recurrence<'a> {
    pub lanes: &'a Lanes,
    pub direction: usize,
    /// The map of the input, and that of the state.
    pub maps: &'a [Quantised; 2],
    pub x: &'a Inputs,
    /// What else goes into each row's gates. It is empty except in the first layer.
    pub shares: Vec<Share<'a>>,
}

impl Recurrence<'_> {
    /// Adds each live row's output to its place in `sums`.
    pub fn add_to<C: Cell>(&self, sums: &mut [&mut [f32]]) {
        let (lanes, shares, hidden) = (self.lanes, &self.shares, self.maps[1].inputs());
        let [mut input_map, mut state_map] = self.maps.each_ref().map(Quantised::mapper);
        let row_of = |step: usize, lane: usize| step * lanes.count + lane;
        let live_lanes =
            |step: usize| (0..lanes.count).filter(move |&lane| lanes.is_live(row_of(step, lane)));
        let chunk_steps = (CHUNK_ROWS / lanes.count).max(1);
        let to_next_chunk = (chunk_steps * lanes.count).cast_signed() * [1, -1][self.direction];
        let mut gates = Rows::zeros(chunk_steps.min(lanes.steps) * lanes.count, C::GATES * hidden);
        let mut from_state = Rows::zeros(lanes.count, C::GATES * hidden);
        let [mut output, mut memory] = [(); 2].map(|()| Rows::zeros(lanes.count, hidden));
        let (mut rows, mut live) = (Vec::new(), Vec::new());
        let order: Vec<usize> = lanes.order(self.direction).collect();
        for chunk in order.chunks(chunk_steps) {
            rows.clear();
            rows.extend(chunk.iter().flat_map(|&step| live_lanes(step).map(move |lane| row_of(step, lane))));
            for (index, share) in rows.iter().filter_map(|&row| shares.get(row)).enumerate() {
                share.write(gates.row_mut(index));
            }
            input_map.multiply(self.x, &rows, gates.span_mut(0, rows.len()), !shares.is_empty());
            let mut mapped = gates.values.chunks_exact_mut(gates.width);
            for &step in chunk {
                for &lane in live.iter().filter(|&&lane| !lanes.is_live(row_of(step, lane))) {
                    output.row_mut(lane).fill(0.0);
                    memory.row_mut(lane).fill(0.0);
                }
                live.clear();
                live.extend(live_lanes(step));
                for row in live.iter().map(|&lane| row_of(step, lane)) {
                    state_map.wanted.add(sums[row]);
                    if let Some(share) = shares.get(row.wrapping_add_signed(to_next_chunk)) {
                        state_map.wanted.add(&share.values);
                    }
                }
                state_map.apply(&output.values, &live, from_state.span_mut(0, live.len()), false);
                for ((index, &lane), gates) in live.iter().enumerate().zip(&mut mapped) {
                    let state = State { output: output.row_mut(lane), memory: memory.row_mut(lane) };
                    C::step(gates, from_state.row(index), state);
                    math::add_to(sums[row_of(step, lane)], output.row(lane));
                }
            }
        }
    }
}
