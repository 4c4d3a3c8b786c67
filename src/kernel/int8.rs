//! The backend that tags: int8 products, no gradients.

use std::convert::Infallible;

use super::backend::{Backend, Cell, Heads, State};
use super::lanes::Lanes;
use super::product::Inputs;
use super::quantised::Quantised;
use super::remembered::{Embed, Remembered};
use super::rows::Rows;
use super::{attention, math, product};

/// Rows mapped at a time, few enough that their outputs are still in cache when they are used.
const CHUNK_ROWS: usize = 48;
/// So few lanes mean a lone text and idle cores, and so many steps repay waking one of them.
const LONE_LANES: usize = 2;
const SHARED_STEPS: usize = 24;

pub struct Int8<'a> {
    pub lanes: &'a Lanes,
    /// More inputs for the first layer, which is the one that [`Backend::recurrent`] runs.
    pub embedded: Option<Embedded<'a>>,
}

/// An embedding for each row, and each direction's map of it.
#[derive(Clone, Copy)]
pub struct Embedded<'a> {
    pub ids: &'a [u16],
    pub embed: Embed<'a>,
    pub maps: &'a [Remembered],
}

impl<'a> Int8<'a> {
    pub fn new(lanes: &'a Lanes) -> Self {
        Self { lanes, embedded: None }
    }

    /// Runs one direction of a recurrent layer, and adds each live row's output to its place in `sums`.
    fn direction<C: Cell>(
        &self,
        (x, embedded): (&Inputs, Option<Embedded>),
        maps: &[Quantised; 2],
        direction: usize,
        sums: &mut [&mut [f32]],
    ) {
        let (lanes, hidden) = (self.lanes, maps[1].inputs());
        let [mut input_map, mut state_map] = maps.each_ref().map(Quantised::mapper);
        let shares = embedded.map(|Embedded { ids, embed, maps }| (ids, maps[direction].shares(ids, embed)));
        let live_lanes =
            |step: usize| (0..lanes.count).filter(move |lane| lanes.is_live(step * lanes.count + lane));
        let chunk_steps = (CHUNK_ROWS / lanes.count).max(1);
        let mut gates = Rows::zeros(chunk_steps.min(lanes.steps) * lanes.count, C::GATES * hidden);
        let mut from_state = Rows::zeros(lanes.count, C::GATES * hidden);
        let [mut output, mut memory] = [(); 2].map(|()| Rows::zeros(lanes.count, hidden));
        let (mut rows, mut live) = (Vec::new(), Vec::new());
        let order: Vec<usize> = lanes.order(direction).collect();
        for chunk in order.chunks(chunk_steps) {
            rows.clear();
            rows.extend(
                chunk.iter().flat_map(|&step| live_lanes(step).map(move |lane| step * lanes.count + lane)),
            );
            if let Some((ids, shares)) = &shares {
                rows.iter().enumerate().for_each(|(index, &row)| shares.of(ids[row]).write(gates.row_mut(index)));
            }
            input_map.multiply(x, &rows, gates.span_mut(0, rows.len()), shares.is_some());
            let mut mapped = gates.values.chunks_exact_mut(gates.width).zip(&rows);
            for &step in chunk {
                for &lane in live.iter().filter(|&&lane| !lanes.is_live(step * lanes.count + lane)) {
                    output.row_mut(lane).fill(0.0);
                    memory.row_mut(lane).fill(0.0);
                }
                live.clear();
                live.extend(live_lanes(step));
                state_map.apply(&output.values, &live, from_state.span_mut(0, live.len()), false);
                for ((index, &lane), (gates, &row)) in live.iter().enumerate().zip(&mut mapped) {
                    let state = State { output: output.row_mut(lane), memory: memory.row_mut(lane) };
                    product::prefetch(sums[row]);
                    C::step(gates, from_state.row(index), state);
                    math::add_to(sums[row], output.row(lane));
                }
            }
        }
    }

    /// Adds a recurrent layer's output to `sums`.
    fn recur_onto<C: Cell>(&self, (x, embedded): (&[Inputs], Option<Embedded>), weights: &[Quantised], mut sums: Rows) -> Rows {
        let (lanes, maps, hidden) = (self.lanes, weights.as_chunks().0, weights[1].inputs());
        let (mut forward, mut backward): (Vec<_>, Vec<_>) =
            sums.values.chunks_exact_mut(sums.width).map(|row| row.split_at_mut(hidden)).unzip();
        let run = |direction: usize, sums| {
            if let Some(maps) = maps.get(direction) {
                self.direction::<C>((&x[direction % x.len()], embedded), maps, direction, sums);
            }
        };
        if lanes.count <= LONE_LANES && lanes.steps >= SHARED_STEPS && rayon::current_num_threads() > 1 {
            // Unlike a join, this keeps the calling thread at work even if it is not of the pool.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| run(1, &mut backward));
                run(0, &mut forward);
            });
        } else {
            run(0, &mut forward);
            run(1, &mut backward);
        }
        sums
    }
}

/// The input of a recurrent layer in bytes: once, unless its directions differ in precision.
fn rounded(x: &Rows, weights: &[Quantised]) -> Vec<Inputs> {
    let other = weights.get(2).filter(|map| map.form() != weights[0].form());
    std::iter::once(&weights[0]).chain(other).map(|map| map.round(&x.values)).collect()
}

impl Backend for Int8<'_> {
    type Value = Rows;
    type Error = Infallible;
    type Weights = Vec<Quantised>;

    fn linear(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        let mut out = Rows::zeros(x.count(), weights[0].outputs());
        weights[0].apply(&x.values, &mut out.values, false);
        Ok(out)
    }

    fn add_linear(&self, mut sums: Rows, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        weights[0].apply(&x.values, &mut sums.values, true);
        Ok(sums)
    }

    fn recurrent<C: Cell>(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        let zeros = Rows::zeros(self.lanes.rows(), weights[1].inputs() * weights.len() / 2);
        Ok(self.recur_onto::<C>((&rounded(x, weights), self.embedded), weights, zeros))
    }

    fn add_recurrent<C: Cell>(&self, x: Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        Ok(self.recur_onto::<C>((&rounded(&x, weights), None), weights, x))
    }

    fn attention(&self, qkv: &Rows, positions: &Self::Weights, heads: Heads) -> Result<Rows, Infallible> {
        Ok(attention::forward(self.lanes, qkv, positions[0].bias(), heads))
    }

    fn dropout(&self, x: Rows) -> Result<Rows, Infallible> {
        Ok(x)
    }
}
