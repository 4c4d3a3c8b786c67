//! The backend that tags: int8 products, no gradients.

use std::convert::Infallible;

use super::backend::{Backend, Cell, Heads};
use super::lanes::Lanes;
use super::product::Inputs;
use super::quantised::Quantised;
use super::recurrence::Recurrence;
use super::remembered::{Embed, Remembered};
use super::rows::Rows;
use super::{attention, math};

/// So few lanes mean a lone text and idle cores, and so many steps repay waking one of them.
const LONE_LANES: usize = 2;
const SHARED_STEPS: usize = 6;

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

    fn is_lone(&self) -> bool {
        self.lanes.count <= LONE_LANES && self.lanes.steps >= SHARED_STEPS && rayon::current_num_threads() > 1
    }

    /// Runs a whole pass. A lone text's moves into the thread pool, where two threads can share each
    /// layer without going to sleep in between.
    pub fn pass<T: Send>(&self, layers: impl FnOnce(&Self) -> T + Send) -> T {
        if self.is_lone() { rayon::scope(|_| layers(self)) } else { layers(self) }
    }

    fn both<T: Send>(&self, first: impl FnOnce() -> T + Send, second: impl FnOnce() -> T + Send) -> (T, T) {
        if self.is_lone() { rayon::join(first, second) } else { (first(), second()) }
    }

    fn map_onto(&self, x: &Rows, map: &Quantised, mut out: Rows, accumulate: bool) -> Rows {
        let cut = if self.is_lone() { x.count() / 2 } else { 0 };
        let ((x, more_x), (first, rest)) =
            (x.values.split_at(cut * x.width), out.values.split_at_mut(cut * out.width));
        self.both(|| map.apply(x, first, accumulate), || map.apply(more_x, rest, accumulate));
        out
    }

    /// Adds a recurrent layer's output to `sums`.
    fn recur_onto<C: Cell>(
        &self,
        x: &[Inputs],
        embedded: Option<Embedded>,
        weights: &[Quantised],
        mut sums: Rows,
    ) -> Rows {
        let (maps, hidden) = (weights.as_chunks().0, weights[1].inputs());
        let (mut forward, mut backward): (Vec<_>, Vec<_>) =
            sums.values.chunks_exact_mut(sums.width).map(|row| row.split_at_mut(hidden)).unzip();
        let run = |direction: usize, sums| {
            if let Some(maps) = maps.get(direction) {
                let shares =
                    embedded.map_or(Vec::new(), |own| own.maps[direction].shares(own.ids, own.embed));
                Recurrence { lanes: self.lanes, direction, maps, x: &x[direction % x.len()], shares }
                    .add_to::<C>(sums);
            }
        };
        self.both(|| run(0, &mut forward), || run(1, &mut backward));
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
        Ok(self.map_onto(x, &weights[0], Rows::zeros(x.count(), weights[0].outputs()), false))
    }

    fn add_linear(&self, sums: Rows, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        Ok(self.map_onto(x, &weights[0], sums, true))
    }

    fn recurrent<C: Cell>(&self, x: &Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        let zeros = Rows::zeros(self.lanes.rows(), weights[1].inputs() * weights.len() / 2);
        Ok(self.recur_onto::<C>(&rounded(x, weights), self.embedded, weights, zeros))
    }

    fn add_recurrent<C: Cell>(&self, x: Rows, weights: &Self::Weights) -> Result<Rows, Infallible> {
        Ok(self.recur_onto::<C>(&rounded(&x, weights), None, weights, x))
    }

    fn attention(&self, qkv: &Rows, positions: &Self::Weights, heads: Heads) -> Result<Rows, Infallible> {
        let attend = |chosen| attention::forward(self.lanes, qkv, positions[0].bias(), heads, chosen);
        if !self.is_lone() {
            return Ok(attend(0..heads.count));
        }
        let (mut out, rest) =
            self.both(|| attend(0..heads.count / 2), || attend(heads.count / 2..heads.count));
        math::add_to(&mut out.values, &rest.values);
        Ok(out)
    }

    fn dropout(&self, x: Rows) -> Result<Rows, Infallible> {
        Ok(x)
    }
}
