//! The slips that an edition can have, and the odds of each.

use std::ops::Range;

use crate::model::Scores;
use crate::punctuator::Punctuator;
use crate::text::{Cue, Gap, Mark, Stop, Text};

/// Before reading, an edition is taken to drop, add and move one stop in a hundred each.
const SLIP_RATE: f32 = 0.01;
/// Far fewer are of the wrong kind: most differences between two stops are house style.
const KIND_SLIP_RATE: f32 = 0.001;
/// Classical Chinese has about one stop to four empty gaps.
const STOPS_PER_EMPTY_GAP: f32 = 0.25;
/// A stop that splits a listed word is this many times likelier to be extra. It need not be: in a long
/// list, the end of one clause and the start of the next often spell a name.
const LISTED_WORD: f32 = 100.0;
/// No model earns more certainty than this.
pub const FLOOR: f32 = 1e-7;
/// An edition is in the old style when this share of its stops are 。 or 、, and it has a few.
const CIRCLES: f32 = 0.95;
const FEWEST_IN_EDITION: usize = 3;
/// One paragraph of a modern edition needs more to be taken for old.
const FEWEST_IN_PARAGRAPH: usize = 8;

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
}

impl Fault {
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
            Self::Missing(_) => SLIP_RATE,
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

/// A text, and what may be suggested for it.
pub struct Subject<'a> {
    pub text: &'a Text,
    /// The stops to choose from. With only one, a stop says that there is a pause and no more.
    stops: Vec<Stop>,
    in_word: Vec<bool>,
}

impl<'a> Subject<'a> {
    /// `texts` belong to one edition.
    pub fn of_edition(punctuator: &Punctuator, texts: &[&'a Text]) -> Vec<Self> {
        let allows = |stop: &Stop| punctuator.allows(Mark::Stop(*stop));
        let usual = circle(texts, FEWEST_IN_EDITION);
        let subject = |&text: &&'a Text| Self {
            text,
            stops: match usual.or_else(|| circle(&[text], FEWEST_IN_PARAGRAPH)).filter(allows) {
                Some(circle) => vec![circle],
                None => Stop::ALL.into_iter().filter(allows).collect(),
            },
            in_word: punctuator.words().inside(text),
        };
        texts.iter().map(subject).collect()
    }

    /// Whether one stop means something that another does not.
    pub fn tells_stops_apart(&self) -> bool {
        self.stops.len() > 1
    }

    pub fn is_in_word(&self, at: usize) -> bool {
        self.in_word[at]
    }

    /// The likeliest allowed stop at `at`, other than `but`.
    pub fn likeliest(&self, at: usize, scores: &Scores, but: Option<Stop>) -> Option<Stop> {
        let others = self.stops.iter().copied().filter(|&stop| Some(stop) != but);
        let merit =
            |stop: &Stop| (stop.ends_sentence() || !self.is_end(at), scores.stop[*stop as usize].to_bits());
        others.rev().max_by_key(merit)
    }

    /// The likeliest change to the one or two gaps from `first` on that `scores` cover.
    pub fn weigh(&self, first: usize, scores: &[Scores]) -> Option<Suspicion> {
        match scores {
            [scores] => self.of_gap(first, scores),
            _ => self.of_pair(first, scores),
        }
    }

    fn of_gap(&self, at: usize, scores: &Scores) -> Option<Suspicion> {
        let suspect =
            |fault, mended: f32, standing: f32| Suspicion { at, fault, ratio: mended / standing.max(FLOOR) };
        let Some(given) = self.text.marks[at].stop else {
            let best = self.likeliest(at, scores, None).filter(|_| self.may_gain(at))?;
            return Some(suspect(Fault::Missing(best), pause(scores), scores.stop[0]));
        };
        let other = self.likeliest(at, scores, Some(given)).filter(|_| self.tells_stops_apart());
        let wrong = other
            .map(|best| suspect(Fault::Wrong(best), scores.stop[best as usize], scores.stop[given as usize]));
        let unbroken = scores.stop[0] * if self.in_word[at] { LISTED_WORD } else { 1.0 };
        let extra = self.may_lose(at).then(|| suspect(Fault::Extra, unbroken, pause(scores)));
        extra.into_iter().chain(wrong).max_by(|a, b| a.odds().total_cmp(&b.odds()))
    }

    /// The move of a stop between the gaps `first` and `first + 1`.
    fn of_pair(&self, first: usize, scores: &[Scores]) -> Option<Suspicion> {
        let (at, to) =
            if self.text.marks[first].stop.is_some() { (first, first + 1) } else { (first + 1, first) };
        (self.may_lose(at) && self.may_gain(to)).then_some(())?;
        let only = |here: usize, there: usize| only_at(&scores[here - first], &scores[there - first]);
        Some(Suspicion { at, fault: Fault::Misplaced { to }, ratio: only(to, at) / only(at, to).max(FLOOR) })
    }

    fn is_end(&self, at: usize) -> bool {
        at + 1 == self.text.len() && self.text.is_complete()
    }

    /// A pause that the layout shows needs no mark, and a settled gap takes none.
    fn may_gain(&self, at: usize) -> bool {
        let gap = self.text.gaps[at];
        let is_open = gap.is_open() && !matches!(gap, Gap::Hint(Cue::Space | Cue::Circle));
        self.text.marks[at].stop.is_none() && is_open && !self.in_word[at]
    }

    fn may_lose(&self, at: usize) -> bool {
        self.text.marks[at].stop.is_some() && !self.is_end(at)
    }
}

/// Whether `text` has stops to check. Bare text would give a finding at every pause.
pub(crate) fn is_punctuated(text: &Text) -> bool {
    text.marks.iter().any(|marks| marks.stop.is_some())
}

/// The mark that `texts` have at every pause, if they are punctuated in the old style.
fn circle(texts: &[&Text], fewest: usize) -> Option<Stop> {
    let mut counts = [0; Stop::CLASSES];
    let stops = texts.iter().flat_map(|text| &text.marks).filter_map(|marks| marks.stop);
    stops.for_each(|stop| counts[stop as usize] += 1);
    let (all, [circles, dots]) =
        (counts.iter().sum::<usize>(), [Stop::Period, Stop::Enumeration].map(|stop| counts[stop as usize]));
    let is_old = all >= fewest && (circles + dots) as f32 >= CIRCLES * all as f32;
    is_old.then_some(if circles >= dots { Stop::Period } else { Stop::Enumeration })
}

/// Summed, because `1 - stop[0]` rounds a small probability to nothing.
pub fn pause(scores: &Scores) -> f32 {
    scores.stop[1..].iter().sum()
}

/// The probability of a stop `here` and none in the neighbouring gap `there`. The model scores gaps
/// one by one, but neighbouring stops all but exclude each other, so it is that of the less likely half.
pub fn only_at(here: &Scores, there: &Scores) -> f32 {
    pause(here).min(there.stop[0])
}

/// Odds as a probability. Only what is counted, and not guessed, reads as certain.
pub fn probability(odds: f32) -> f32 {
    (odds / (1.0 + odds)).min(1f32.next_down())
}
