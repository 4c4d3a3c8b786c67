//! The gaps whose stops an editor should look at.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Refusal;
use crate::Punctuator;
use crate::proofread::check::{Checker, DEFAULT_THRESHOLD, Fault, Slip};
use crate::punctuator::{Existing, Reading};
use crate::text::{Gap, Mark, Stop, Text};

/// The model's choice between a stop and none is doubtful below this probability,
const SURE_OF_PAUSE: f32 = 0.75;
/// and its choice among the stops below this.
const SURE_OF_KIND: f32 = 0.5;
/// With this many of its own stops to each new one, a text is an edition, and any addition is news.
const EDITION: usize = 2;
/// The threshold of `check` for a close reading.
const CLOSE_READING: f32 = 0.1;

/// By gap.
pub type Doubts = BTreeMap<usize, Doubt>;

/// In each, `stop` is what one key puts into the gap, and is empty for none.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Doubt {
    /// The model gives its own choice only `confidence`, and the next best `chance`.
    Unsure { confidence: f32, stop: String, chance: f32 },
    /// The model added `stop` to an edition.
    Added { stop: String, chance: f32 },
    /// The text is wrong here. With `shift`, its stop belongs that many characters on.
    Fault { stop: String, shift: isize, chance: f32 },
}

/// A section, and what the model made of it.
pub struct Draft<'a> {
    /// With only those of its marks that stay.
    pub text: Cow<'a, Text>,
    pub reading: &'a Reading,
    pins: &'a BTreeSet<usize>,
    /// The numbers of stops that are the text's own and the model's. Pinned ones are neither.
    given: usize,
    added: usize,
    /// The text said where its pauses are, and the model chose only their stops.
    has_fixed_pauses: bool,
}

impl<'a> Draft<'a> {
    pub fn new(
        punctuator: &Punctuator,
        existing: Existing,
        original: &'a Text,
        pins: &'a BTreeSet<usize>,
        reading: &'a Reading,
    ) -> Self {
        let text = punctuator.prepare(original);
        let unpinned = text.body().filter(|at| !pins.contains(&(at + 1)));
        let [originally, given, all] = [&original.marks, &text.marks, &reading.marks]
            .map(|marks| unpinned.clone().filter(|&at| marks[at].stop.is_some()).count());
        let has_fixed_pauses = existing == Existing::Pauses && originally > 0;
        Self { text, reading, pins, given, added: all.saturating_sub(given), has_fixed_pauses }
    }

    fn is_edition(&self) -> bool {
        self.given > 0 && self.given >= EDITION * self.added
    }

    /// An edition is checked as it stands. A patchy text would lack a stop at every other pause.
    fn to_check(&self) -> Text {
        match self.given {
            0 => Text::default(),
            _ if self.is_edition() => self.text.as_ref().clone(),
            _ => Text { marks: self.reading.marks.clone(), ..self.text.as_ref().clone() },
        }
    }

    /// The doubt about what the model did in the gap after character `at`.
    fn about_ours(&self, at: usize, allowed: &[Stop]) -> Option<Doubt> {
        (self.text.marks[at].stop.is_none() && self.text.gaps[at] != Gap::Settled).then_some(())?;
        let (chosen, scores) = (self.reading.marks[at].stop, &self.reading.scores[at]);
        if self.is_edition() {
            return chosen.map(|_| Doubt::Added { stop: glyph(chosen), chance: scores.pause() });
        }
        let is_end = at + 1 == self.text.len() && self.text.is_complete();
        let is_fixed = self.has_fixed_pauses || is_end || self.text.gaps[at] == Gap::Pause;
        let rivals = allowed.iter().filter(|&&stop| Some(stop) != chosen);
        let rivals = rivals.map(|&stop| (Some(stop), scores.stop[stop as usize]));
        let (confidence, is_sure) = match chosen {
            None => (scores.stop[0], is_fixed || scores.stop[0] >= SURE_OF_PAUSE),
            Some(_) => {
                // The chosen stop also stands in for those that house style forbids.
                let confidence = scores.pause() - rivals.clone().map(|(_, chance)| chance).sum::<f32>();
                let pause = if is_fixed { scores.pause() } else { 1.0 };
                let is_pause = is_fixed || scores.pause() >= SURE_OF_PAUSE;
                (confidence, is_pause && confidence >= SURE_OF_KIND * pause)
            }
        };
        (!is_sure).then_some(())?;
        let none = (chosen.is_some() && !is_fixed).then_some((None, scores.stop[0]));
        let (stop, chance) = rivals.chain(none).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Doubt::Unsure { confidence, stop: glyph(stop), chance })
    }

    /// The doubt that a finding of `check` raises about the text's own stops.
    fn about_given(&self, Slip { at, fault, confidence }: Slip) -> Option<(usize, Doubt)> {
        let is_free = |at: usize| self.text.body().contains(&at) && !self.pins.contains(&(at + 1));
        let given = self.text.marks[at].stop;
        (is_free(at) && (given.is_some() || self.is_edition())).then_some(())?;
        let (stop, shift) = match fault {
            Fault::Missing(_) if self.reading.marks[at].stop.is_some() => return None,
            Fault::Missing(stop) | Fault::Wrong(stop) => (Some(stop), 0),
            Fault::Misplaced { to } if is_free(to) => (given, to as isize - at as isize),
            Fault::Misplaced { .. } | Fault::Extra => (None, 0),
        };
        Some((at + 1, Doubt::Fault { stop: glyph(stop), shift, chance: confidence }))
    }
}

/// The model's doubts about its own stops, and what `check` finds among the text's.
pub fn find(punctuator: &Punctuator, close: bool, drafts: &[Draft]) -> Result<Vec<Doubts>, Refusal> {
    let threshold = if close { CLOSE_READING } else { DEFAULT_THRESHOLD };
    let checker = Checker::new(punctuator.clone()).with_threshold(threshold).expect("both are probabilities");
    let texts: Vec<Text> = drafts.iter().map(Draft::to_check).collect();
    let slips = checker.slips(&texts.iter().collect::<Vec<_>>()).map_err(Refusal::internal)?;
    let allowed: Vec<Stop> =
        Stop::ALL.into_iter().filter(|&stop| punctuator.allows(Mark::Stop(stop))).collect();
    let both = |(draft, slips): (&Draft, Vec<Slip>)| {
        let ours = draft.text.body().filter_map(|at| Some((at + 1, draft.about_ours(at, &allowed)?)));
        ours.chain(slips.into_iter().filter_map(|slip| draft.about_given(slip))).collect()
    };
    Ok(drafts.iter().zip(slips).map(both).collect())
}

fn glyph(stop: Option<Stop>) -> String {
    stop.map(Stop::glyph).into_iter().collect()
}
