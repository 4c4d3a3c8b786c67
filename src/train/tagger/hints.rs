//! Showing the model some of a passage's marks, as users' half-punctuated texts will.

use rand::Rng;

use crate::text::{Gap, Marks, Stop};

/// What the model is told about the gaps of a piece.
pub struct Hints {
    pub marks: Vec<Marks>,
    pub gaps: Vec<Gap>,
}

impl Hints {
    /// With probability `hinted`, shows some of `gold` in one of the ways that real texts do.
    pub fn draw(gold: &[Marks], hinted: f32, random: &mut impl Rng) -> Self {
        let mut hints = Self { marks: vec![Marks::default(); gold.len()], gaps: vec![Gap::Free; gold.len()] };
        if random.random::<f32>() < hinted {
            match random.random_range(0..20) {
                0..4 => hints.marks.copy_from_slice(gold),
                4..9 => hints.patchy(gold, random),
                9..11 => hints.one_stretch(gold, random),
                11..15 => hints.all_but_short_runs(gold, random),
                15..18 => hints.line_ends(gold, random),
                18 => hints.keep(gold, |marks| Marks { stop: None, ..marks }),
                _ => hints.keep(gold, |marks| Marks {
                    stop: marks.stop.filter(|stop| stop.ends_sentence()),
                    ..Marks::default()
                }),
            }
        }
        hints
    }

    fn keep(&mut self, gold: &[Marks], shown: impl FnMut(Marks) -> Marks) {
        self.marks = gold.iter().copied().map(shown).collect();
    }

    /// Some of the stops, and a few gaps that an editor has settled.
    fn patchy(&mut self, gold: &[Marks], random: &mut impl Rng) {
        let (share, with_pairs) = (random.random_range(0.03..0.7), random.random_bool(0.3));
        self.keep(gold, |marks| Marks {
            stop: marks.stop.filter(|_| random.random_bool(share)),
            ..if with_pairs { marks } else { Marks::default() }
        });
        for (gap, gold) in self.gaps.iter_mut().zip(gold) {
            if *gold == Marks::default() && random.random_bool(0.02) {
                *gap = Gap::Settled;
            }
        }
    }

    /// Everything before or after some place, as where an editor stopped.
    fn one_stretch(&mut self, gold: &[Marks], random: &mut impl Rng) {
        let place = random.random_range(0..gold.len());
        let shown = if random.random_bool(0.7) { 0..place } else { place..gold.len() };
        self.marks[shown.clone()].copy_from_slice(&gold[shown]);
    }

    /// As `judou check` asks: every gap settled, but for short runs whose stops are hidden.
    fn all_but_short_runs(&mut self, gold: &[Marks], random: &mut impl Rng) {
        let mut hidden = 0;
        for ((marks, gap), &gold) in self.marks.iter_mut().zip(&mut self.gaps).zip(gold) {
            if hidden == 0 && random.random_bool(0.12) {
                hidden = random.random_range(1..=4);
            }
            (*marks, *gap) =
                if hidden > 0 { (Marks { stop: None, ..gold }, Gap::Free) } else { (gold, Gap::Settled) };
            hidden = 0.max(hidden - 1);
        }
    }

    /// Pauses without their marks: a verse line a line, a couplet a line, or stanza breaks.
    fn line_ends(&mut self, gold: &[Marks], random: &mut impl Rng) {
        let (sentences, clauses) =
            [(1.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.2, 0.0)][random.random_range(0..4)];
        for (gap, stop) in self.gaps.iter_mut().zip(gold.iter().map(|marks| marks.stop)) {
            let is_line_end = match stop {
                None | Some(Stop::Enumeration) => false,
                Some(stop) => random.random_bool(if stop.ends_sentence() { sentences } else { clauses }),
            };
            if is_line_end {
                *gap = Gap::Pause;
            }
        }
    }
}
