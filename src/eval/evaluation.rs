//! Some systems, measured on one gold text.

use super::bootstrap::Bootstrap;
use super::gold::Gold;
use super::metrics::Metrics;
use super::mistakes::{self, Mistake};
use super::system::System;

pub struct Evaluation<'a> {
    pub metrics: Metrics,
    gold: &'a Gold,
    pub(super) systems: Vec<System>,
}

impl<'a> Evaluation<'a> {
    /// Every system must have been made from `gold`. Differences are taken from the first.
    pub fn new(gold: &'a Gold, systems: Vec<System>, bootstrap: Bootstrap) -> Self {
        Self { metrics: Metrics::measure(gold, &systems, bootstrap), gold, systems }
    }

    /// Where system number `system` parts from the gold text: changed characters, then stops from
    /// the surest mistake down, then paired marks.
    pub fn mistakes(&self, system: usize) -> impl Iterator<Item = Mistake<'_>> {
        mistakes::worst_first(self.gold, &self.systems[system])
    }
}
