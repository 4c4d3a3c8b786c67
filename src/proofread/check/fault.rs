//! The slips that an edition can have, and the odds of each.

use std::ops::Range;

use crate::model::Scores;
use crate::text::{Gap, Mark, Stop, Text};

/// Before reading, an edition is taken to drop, add and move one stop in a hundred each.
const SLIP_RATE: f32 = 0.01;
/// Far fewer are of the wrong kind: most differences between two stops are house style.
const KIND_SLIP_RATE: f32 = 0.001;
/// Classical Chinese has about one stop to four empty gaps.
const STOPS_PER_EMPTY_GAP: f32 = 0.25;
/// No model earns more certainty than this.
const FLOOR: f32 = 1e-7;

/// What looks wrong at the gap after a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This stop belongs in the empty gap.
    Missing(Stop),
    /// The stop does not belong here.
    Extra,
    /// The stop belongs after the character `to`, a neighbour.
    Misplaced { to: usize },
    /// This stop belongs here instead.
    Wrong(Stop),
    /// A title mark at this character has no partner.
    Unpaired(Mark),
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing(_) => "missing",
            Self::Extra => "extra",
            Self::Misplaced { .. } => "misplaced",
            Self::Wrong(_) => "wrong",
            Self::Unpaired(_) => "unpaired",
        }
    }

    /// The gaps that mending the fault at `at` would change.
    pub fn gaps(self, at: usize) -> Range<usize> {
        match self {
            Self::Misplaced { to } => at.min(to)..at.max(to) + 1,
            _ => at..at + 1,
        }
    }

    /// How likely an editor is to turn the right reading into this one.
    fn prior(self) -> f32 {
        match self {
            Self::Missing(_) | Self::Unpaired(_) => SLIP_RATE,
            Self::Extra => SLIP_RATE * STOPS_PER_EMPTY_GAP,
            Self::Misplaced { .. } => SLIP_RATE / 2.0,
            Self::Wrong(_) => KIND_SLIP_RATE / (Stop::ALL.len() - 1) as f32,
        }
    }
}

/// One way to mend the text.
#[derive(Clone, Copy, Debug)]
pub struct Suspicion {
    pub at: usize,
    pub fault: Fault,
    /// How many times likelier the model finds the mended text than the text as it stands.
    pub ratio: f32,
}

impl Suspicion {
    /// The odds that the text has this fault, by Bayes' rule.
    pub fn odds(&self) -> f32 {
        self.ratio * self.fault.prior()
    }

    /// Whether the two would change the same gap, or neighbouring ones.
    pub fn touches(&self, other: &Self) -> bool {
        let (own, other) = (self.fault.gaps(self.at), other.fault.gaps(other.at));
        own.start <= other.end && other.start <= own.end
    }

    /// A stop that is missing right beside one that is extra has been moved. Otherwise `self` stands.
    pub fn joined(self, weaker: Self) -> Self {
        let (at, to) = match (self.fault, weaker.fault) {
            (Fault::Extra, Fault::Missing(_)) if weaker.ratio > 1.0 => (self.at, weaker.at),
            (Fault::Missing(_), Fault::Extra) if weaker.ratio > 1.0 => (weaker.at, self.at),
            _ => return self,
        };
        Self { at, fault: Fault::Misplaced { to }, ..self }
    }
}

/// The likeliest change to the one gap `at`.
pub fn of_gap(text: &Text, at: usize, scores: &Scores) -> Option<Suspicion> {
    let is_end = at + 1 == text.len() && text.is_complete();
    let given = text.marks[at].stop;
    let others =
        Stop::ALL.into_iter().filter(|&stop| Some(stop) != given && (!is_end || stop.ends_sentence()));
    let best = others.rev().max_by(|&a, &b| scores.stop[a as usize].total_cmp(&scores.stop[b as usize]))?;
    let suspect =
        |fault, mended: f32, standing: f32| Suspicion { at, fault, ratio: mended / standing.max(FLOOR) };
    let Some(given) = given else {
        return may_gain(text, at).then(|| suspect(Fault::Missing(best), pause(scores), scores.stop[0]));
    };
    let wrong = suspect(Fault::Wrong(best), scores.stop[best as usize], scores.stop[given as usize]);
    let extra = suspect(Fault::Extra, scores.stop[0], pause(scores));
    Some(if may_lose(text, at) && extra.odds() > wrong.odds() { extra } else { wrong })
}

/// The move of a stop between the gaps `first` and `first + 1`, whose scores are `scores`.
pub fn of_pair(text: &Text, first: usize, scores: &[Scores]) -> Option<Suspicion> {
    let (at, to) = if text.marks[first].stop.is_some() { (first, first + 1) } else { (first + 1, first) };
    (may_lose(text, at) && may_gain(text, to)).then_some(())?;
    // The model scores gaps one by one, but neighbouring stops all but exclude each other, so
    // "a stop here and none there" is as likely as the less likely of its two halves.
    let only = |here: usize, there: usize| pause(&scores[here - first]).min(scores[there - first].stop[0]);
    Some(Suspicion { at, fault: Fault::Misplaced { to }, ratio: only(to, at) / only(at, to).max(FLOOR) })
}

/// The characters whose title mark has no partner in `text`.
pub fn unpaired_titles(text: &Text) -> Vec<(usize, Fault)> {
    // A title may cross the cut in a piece of a longer text, but its context shows the partner.
    let (mut unpaired, mut open) = (Vec::new(), Vec::new());
    for (at, marks) in text.marks.iter().enumerate() {
        if marks.open_title {
            open.push(at);
        }
        if marks.close_title && open.pop().is_none() {
            unpaired.push((at, Fault::Unpaired(Mark::CloseTitle)));
        }
    }
    unpaired.extend(open.into_iter().map(|at| (at, Fault::Unpaired(Mark::OpenTitle))));
    unpaired.retain(|(at, _)| text.body().contains(at));
    unpaired
}

/// Summed, because `1 - stop[0]` rounds a small probability to nothing.
fn pause(scores: &Scores) -> f32 {
    scores.stop[1..].iter().sum()
}

/// A pause that the layout shows needs no mark, and a settled gap takes none.
fn may_gain(text: &Text, at: usize) -> bool {
    text.marks[at].stop.is_none() && text.gaps[at] == Gap::Free
}

fn may_lose(text: &Text, at: usize) -> bool {
    text.marks[at].stop.is_some() && !(at + 1 == text.len() && text.is_complete())
}
