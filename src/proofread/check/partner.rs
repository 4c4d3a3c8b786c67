//! Where the lost partner of a quotation or title mark belongs.

use std::ops::Range;

use super::finding::{Kind, Remedy, replace};
use crate::document::{Edit, PlacedMark};
use crate::model::{Closing, Scores};
use crate::proofread::pairing::{Partner, Shape};
use crate::proofread::written::Written;
use crate::punctuator::Punctuator;
use crate::text::Mark;

/// How many characters away a lost partner is sought.
const QUOTE_REACH: usize = 1000;
const TITLE_REACH: usize = 24;
/// A lone mark is kept if some place for its partner is this likely, or its own place is likely.
const PLAUSIBLE: f32 = 0.01;

/// A quotation or title mark of a passage.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub gap: usize,
    pub mark: &'a PlacedMark,
    pub shape: Shape,
    /// The shape that it should have.
    pub wanted: Shape,
    /// By place among the members of the passage. One in another passage counts as carried.
    pub partner: Partner,
}

/// A mark with no partner, and the stretch in which one could stand without crossing another pair.
pub struct Search<'a> {
    written: &'a Written<'a>,
    lone: Member<'a>,
    opens: bool,
    /// Each gap that could hold the partner, with its byte there.
    places: Vec<(usize, usize)>,
    /// The mark that ends the stretch, if one does.
    barrier: Option<&'a PlacedMark>,
}

impl<'a> Search<'a> {
    pub fn new(written: &'a Written<'a>, members: &[Member<'a>], at: usize) -> Option<Self> {
        let lone = Some(members[at]).filter(|member| member.partner == Partner::None)?;
        let opens = lone.mark.mark.opens();
        let reach = if lone.shape.is_title() { TITLE_REACH } else { QUOTE_REACH };
        let end = if opens {
            written.passage.text.len().min(lone.gap + reach)
        } else {
            lone.gap.saturating_sub(reach)
        };
        let step = |at: usize| if opens { Some(at + 1) } else { at.checked_sub(1) };
        let mut search = Self { written, lone, opens, places: Vec::new(), barrier: None };
        // Walks away from the mark and over whole pairs, up to a mark that the partner must not pass.
        let mut near = at;
        loop {
            let far = step(near).filter(|&far| far < members.len());
            let far = far.filter(|&far| members[far].gap.abs_diff(lone.gap) <= end.abs_diff(lone.gap));
            search.add_places(members[near], far.map(|far| members[far]), end);
            near = match far.map(|far| (far, members[far])) {
                Some((
                    far,
                    Member { partner: Partner::At(other) | Partner::Mismatched(other), shape, .. },
                )) if (other > far) == opens
                    && shape != lone.shape
                    && !lone.shape.is_title()
                    && members[other].gap.abs_diff(lone.gap) <= reach =>
                {
                    other
                }
                far => return Some(Self { barrier: far.map(|(_, far)| far.mark), ..search }),
            };
        }
    }

    /// Adds the gaps from the mark `near` to the mark `far`, or else to the gap `end`.
    fn add_places(&mut self, near: Member, far: Option<Member>, end: usize) {
        let far_gap = far.map_or(end, |far| far.gap);
        let (left, right) = if self.opens { (Some(near), far) } else { (far, Some(near)) };
        let earliest = left.map_or(0, |left| left.mark.span.end);
        let latest = right.map_or(usize::MAX, |right| right.mark.glyph.start);
        let gaps = near.gap.min(far_gap)..=near.gap.max(far_gap);
        let places = gaps.filter(|&gap| gap != self.lone.gap).map(|gap| {
            let byte =
                if self.opens { self.closing_byte(gap) } else { self.written.passage.spans[gap].start };
            (gap, byte.max(earliest).min(latest))
        });
        self.places.extend(places.collect::<Vec<_>>());
    }

    /// A quotation closes after a stop that ends a sentence, and before any other. A title closes before all.
    fn closing_byte(&self, gap: usize) -> usize {
        let is_inside = |mark: &&PlacedMark| {
            matches!(mark.mark, Mark::Stop(stop) if stop.ends_sentence()) && !self.lone.shape.is_title()
        };
        self.written.in_gap(gap).rfind(is_inside).map_or(self.written.start_of(gap), |stop| stop.span.end)
    }

    /// The characters on both sides of the lone mark and of every place.
    pub fn characters(&self) -> Range<usize> {
        let gaps = self.places.iter().map(|place| place.0);
        let (first, last) =
            gaps.fold((self.lone.gap, self.lone.gap), |(first, last), gap| (first.min(gap), last.max(gap)));
        first.saturating_sub(1)..self.written.passage.text.len().min(last + 1)
    }

    /// The probability that such a pair opens or closes in `gap`, given the scores of the characters from `first` on.
    fn chance(&self, scores: &[Scores], first: usize, gap: usize, opens: bool) -> f32 {
        let character = gap.checked_sub(first + usize::from(!opens));
        let Some(scores) = character.and_then(|at| scores.get(at)) else { return 0.0 };
        let closes_another = |mark: &PlacedMark| mark.mark == Mark::CloseQuote && mark != self.lone.mark;
        match (self.lone.shape.is_title(), opens) {
            (true, true) => scores.open_title,
            (true, false) => scores.close_title,
            (false, true) => scores.open_quote,
            (false, false) if self.written.in_gap(gap).any(closes_another) => {
                scores.closing[Closing::Double as usize]
            }
            (false, false) => scores.confidence(Mark::CloseQuote),
        }
    }

    /// Writes the partner at its likeliest place, or removes a mark that has none.
    pub fn remedy(&self, punctuator: &Punctuator, scores: &[Scores]) -> Remedy {
        let Member { gap, mark, shape, wanted, .. } = self.lone;
        // Straight marks pair in turn, so any of those in the passage may be the lone one.
        if shape == Shape::Straight && !punctuator.forbids(mark.mark) {
            return Remedy::certain(Kind::Unpaired, &[mark], Vec::new());
        }
        let first = self.characters().start;
        let places =
            self.places.iter().map(|&(gap, byte)| (self.chance(scores, first, gap, !self.opens), byte));
        let is_meant = self.chance(scores, first, gap, self.opens) >= 0.5;
        let best = places.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| is_meant || best.0 >= PLAUSIBLE);
        let edits = match best.filter(|_| !punctuator.forbids(mark.mark)) {
            Some((_, byte)) => {
                let reshaped = (shape != wanted).then(|| replace(mark, Some(wanted.glyph(self.opens))));
                reshaped.into_iter().chain([Edit::insertion(byte, wanted.glyph(!self.opens))]).collect()
            }
            None => vec![replace(mark, None)],
        };
        Remedy::certain(Kind::Unpaired, &[mark], edits)
    }

    /// Two lone marks that face the same way are a pair if one was typed the wrong way round: “…“.
    pub fn turned(&self, scores: &[Scores], next: &Self, its_scores: &[Scores]) -> Option<Remedy> {
        let is_twin = (self.lone.shape, self.opens) == (next.lone.shape, next.opens);
        let (outer, (inner, scores)) =
            if self.opens { (self, (next, its_scores)) } else { (next, (self, scores)) };
        let Member { gap, mark, shape, wanted, .. } = inner.lone;
        let chance = |opens| inner.chance(scores, inner.characters().start, gap, opens);
        let is_turned = is_twin
            && shape != Shape::Straight
            && outer.barrier == Some(mark)
            && chance(!self.opens) > chance(self.opens);
        let reshaped = (shape != wanted).then(|| replace(outer.lone.mark, Some(wanted.glyph(self.opens))));
        let edits = reshaped.into_iter().chain([replace(mark, Some(wanted.glyph(!self.opens)))]);
        is_turned.then(|| Remedy::certain(Kind::Mismatched, &[], edits.collect()))
    }
}
