//! The places at which two aligned editions have different marks, and the odds of each reading.

use super::fault::{FLOOR, Subject, is_punctuated, only_at, pause, probability};
use super::finding::{Kind, Remedy, replace};
use super::probe::Probe;
use crate::document::{Document, Edit, PlacedMark};
use crate::model::Scores;
use crate::proofread::align::Chain;
use crate::proofread::pairing::Shape;
use crate::proofread::written::Written;
use crate::punctuator::Punctuator;
use crate::text::{Gap, Mark, Marks};

/// Marks are still compared after this many characters that only one edition has.
const INSERTED: usize = 2;

/// One edition. The vectors have an entry for each passage.
pub struct Side<'a> {
    pub passages: Vec<Written<'a>>,
    pub subjects: Vec<Subject<'a>>,
    /// The document that each passage is in.
    pub volumes: Vec<usize>,
    pub chain: Chain,
    is_punctuated: Vec<bool>,
}

impl<'a> Side<'a> {
    pub fn new(punctuator: &Punctuator, documents: &[&'a Document]) -> Self {
        let passages = || documents.iter().flat_map(|document| document.passages());
        let volumes =
            documents.iter().enumerate().flat_map(|(at, document)| vec![at; document.passages().len()]);
        let texts: Vec<_> = passages().map(|passage| &passage.text).collect();
        Self {
            passages: passages().map(Written::new).collect(),
            subjects: Subject::of_edition(punctuator, &texts),
            volumes: volumes.collect(),
            chain: Chain::new(passages().map(|passage| (&passage.text.chars[..], passage.is_note))),
            is_punctuated: texts.into_iter().map(is_punctuated).collect(),
        }
    }

    fn character(&self, at: usize) -> Character<'_> {
        let (passage, at) = self.chain.locate(at);
        Character { side: self, passage, at }
    }
}

/// A character of one edition.
#[derive(Clone, Copy)]
struct Character<'a> {
    side: &'a Side<'a>,
    passage: usize,
    at: usize,
}

impl<'a> Character<'a> {
    fn subject(self) -> &'a Subject<'a> {
        &self.side.subjects[self.passage]
    }

    fn marks(self) -> Marks {
        self.subject().text.marks[self.at]
    }

    fn is_last(self) -> bool {
        self.at + 1 == self.subject().text.len()
    }

    /// The end of a verse line or a paragraph does the work of a stop.
    fn pauses_unmarked(self) -> bool {
        self.marks().stop.is_none() && (self.is_last() || self.subject().text.gaps[self.at] == Gap::Pause)
    }

    /// The marks that open before it or those that follow it, and the byte at which they start or would.
    fn written(self, opening: bool) -> (Vec<&'a PlacedMark>, usize) {
        let passage = self.side.passages[self.passage].passage;
        let marks: Vec<_> =
            passage.placed_at(self.at).iter().filter(|placed| placed.mark.opens() == opening).collect();
        let span = &passage.spans[self.at];
        let byte =
            marks.first().map_or(if opening { span.start } else { span.end }, |first| first.glyph.start);
        (marks, byte)
    }
}

/// The marks on one side of a character differ.
pub struct Dispute<'a> {
    kind: Kind,
    /// In this edition and in the other.
    characters: [Character<'a>; 2],
    /// It is about the marks before the character, and not those after it.
    opening: bool,
    /// For a misplaced stop, the next character too.
    next: Option<[Character<'a>; 2]>,
}

impl<'a> Dispute<'a> {
    /// In the order of this edition's passages. `twins` leads from its characters to the other's.
    pub fn all(punctuator: &Punctuator, sides: [&'a Side<'a>; 2], twins: &[Option<usize>]) -> Vec<Self> {
        let both = |at: [usize; 2]| [0, 1].map(|side| sides[side].character(at[side]));
        let mut disputes: Vec<Self> = Vec::new();
        let mut add = |characters: [Character<'a>; 2], opening| {
            let Some(kind) = difference(punctuator, characters, opening) else { return };
            match disputes.last_mut().filter(|last| last.is_moved_to(kind, characters)) {
                Some(last) => (last.kind, last.next) = (Kind::Misplaced, Some(characters)),
                None => disputes.push(Self { kind, characters, opening, next: None }),
            }
        };
        let mut pairs = twins.iter().enumerate().filter_map(|(at, twin)| Some([at, (*twin)?])).peekable();
        let mut is_joined = false;
        while let Some(here) = pairs.next() {
            let characters = both(here);
            if is_joined || characters.iter().all(|character| character.at == 0) {
                add(characters, true);
            }
            let next = pairs.peek().copied().filter(|next| {
                let is_near =
                    |side: usize| (here[side] + 1..=here[side] + 1 + INSERTED).contains(&next[side]);
                let is_unmarked = |side: usize| {
                    (here[side]..next[side] - 1)
                        .all(|at| sides[side].character(at).marks().after().next().is_none())
                };
                (0..2).all(|side| is_near(side) && is_unmarked(side))
            });
            is_joined = next == Some(here.map(|at| at + 1));
            match next {
                Some(next) => add(both(next.map(|at| at - 1)), false),
                None if characters.iter().all(|character| character.is_last()) => add(characters, false),
                None => {}
            }
        }
        disputes.sort_by_key(|dispute| dispute.characters[0].passage);
        disputes
    }

    /// Whether one edition has a stop here, and the other has it after the next character instead.
    fn is_moved_to(&self, kind: Kind, next: [Character; 2]) -> bool {
        let (own, next) = (self.characters[0], next[0]);
        matches!((self.kind, kind), (Kind::Missing, Kind::Extra) | (Kind::Extra, Kind::Missing))
            && (own.passage, own.at + 1) == (next.passage, next.at)
    }

    pub fn probe(&self) -> Probe {
        let Character { passage, at, .. } = self.characters[0];
        Probe { text: passage, gaps: at..at + 1 + usize::from(self.next.is_some()) }
    }

    pub fn other_byte(&self) -> usize {
        self.characters[1].written(self.opening).1
    }

    /// Takes over the other edition's marks, with the probability that they are the better ones.
    pub fn remedy(&self, punctuator: &Punctuator, scores: &[Scores]) -> Remedy {
        let mut edits = Vec::new();
        for [own, other] in [self.characters].into_iter().chain(self.next) {
            let (marks, byte) = own.written(self.opening);
            let style = punctuator.quote_style(own.side.passages[own.passage].passage);
            let glyph = |mark: &PlacedMark| {
                Shape::of(mark.written)
                    .map_or(mark.written, |shape| shape.in_style(style).glyph(mark.mark.opens()))
            };
            edits.extend(other.written(self.opening).0.iter().map(|mark| Edit::insertion(byte, glyph(mark))));
            edits.extend(marks.iter().map(|mark| replace(mark, None)));
        }
        let [own, other] = [0, 1].map(|side| self.chance(side, punctuator, scores).max(FLOOR));
        Remedy::new(self.kind, probability(other / own), &[], edits)
    }

    /// The probability of one edition's reading, as far as the two differ. House style may rule it out.
    fn chance(&self, side: usize, punctuator: &Punctuator, scores: &[Scores]) -> f32 {
        let (own, marks, here) = (self.characters[0], self.characters[side].marks(), &scores[0]);
        let (at, stop) = match self.next.filter(|_| marks.stop.is_none()) {
            Some(next) => (own.at + 1, next[side].marks().stop),
            None => (own.at, marks.stop),
        };
        let either = |is_so: bool, chance: f32| if is_so { chance } else { 1.0 - chance };
        match (self.kind, stop) {
            (Kind::Quote, _) => {
                let count = |character: Character| pairs(character.marks(), self.opening).0;
                let mark = if self.opening { Mark::OpenQuote } else { Mark::CloseQuote };
                either(count(self.characters[side]) > count(self.characters[1 - side]), here.confidence(mark))
            }
            (Kind::Title, _) => either(
                pairs(marks, self.opening).1,
                if self.opening { here.open_title } else { here.close_title },
            ),
            (_, None) => here.stop[0],
            (_, Some(stop)) if punctuator.forbids(Mark::Stop(stop)) => 0.0,
            (Kind::Wrong, Some(stop)) => here.stop[stop as usize],
            _ if own.subject().is_in_word(at) => 0.0,
            (Kind::Misplaced, _) => only_at(&scores[at - own.at], &scores[own.at + 1 - at]),
            _ => pause(here),
        }
    }
}

/// How many quotation marks stand on one side of a character, and whether a title mark does.
fn pairs(marks: Marks, opening: bool) -> (u8, bool) {
    if opening { (marks.open_quotes, marks.open_title) } else { (marks.close_quotes, marks.close_title) }
}

/// The gravest way in which the marks differ. Glyphs and the order of marks do not count.
fn difference(punctuator: &Punctuator, characters: [Character; 2], opening: bool) -> Option<Kind> {
    let [own, other] = characters.map(Character::marks);
    if own == other || characters.iter().any(|character| !character.side.is_punctuated[character.passage]) {
        return None;
    }
    // An edition with only circles says where the pauses are, and nothing else.
    let is_full = characters.iter().all(|character| character.subject().tells_stops_apart());
    let of_stops = match (own.stop, other.stop) {
        _ if opening || characters.iter().any(|character| character.pauses_unmarked()) => None,
        (None, Some(_)) => Some(Kind::Missing),
        (Some(_), None) => Some(Kind::Extra),
        (own, other) => (is_full && own != other).then_some(Kind::Wrong),
    };
    let [own, other] = [own, other].map(|marks| pairs(marks, opening));
    let of_pairs =
        |kind, mark, differs: bool| (differs && is_full && punctuator.allows(mark)).then_some(kind);
    of_stops
        .or_else(|| of_pairs(Kind::Quote, Mark::OpenQuote, own.0 != other.0))
        .or_else(|| of_pairs(Kind::Title, Mark::OpenTitle, own.1 != other.1))
}
