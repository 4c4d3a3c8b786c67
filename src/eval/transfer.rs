//! Laying another tool's marks on the gold text, even where its paragraphs and characters differ.

use std::ops::Range;

use super::answer::{Answer, Change};
use super::gap::GapMarks;
use super::punctuation::Punctuation;
use super::transcript::Transcript;
use crate::proofread::align::{Alignment, Chain, Run, align, holes};
use crate::text::Mark;

/// The marks among more added characters than this belong to those, and not to the gold text.
const ADDED: usize = 4;

/// An answer for each gold passage. `None` if the two texts share less than half of the gold one.
pub(super) fn transfer(gold: &[Transcript], written: &[Transcript]) -> Option<Vec<Answer>> {
    let chain =
        |passages: &[Transcript]| Chain::new(passages.iter().map(|one| (&one.text.chars[..], one.is_note)));
    let (ours, theirs) = (chain(gold), chain(written));
    let Alignment { runs, moved } = align(&ours.chars, &theirs.chars);
    if 2 * runs.iter().chain(&moved).map(|run| run.len).sum::<usize>() < ours.chars.len() {
        return None;
    }
    let unmarked = |passage: &Transcript| Answer {
        punctuation: Punctuation {
            gaps: vec![GapMarks::default(); passage.text.len() + 1],
            malformed: false,
        },
        ..Answer::default()
    };
    let mut transfer = Transfer {
        gold,
        answers: gold.iter().map(unmarked).collect(),
        places: vec![[None; 2]; theirs.chars.len() + 1],
        ours,
        theirs,
    };
    let whole = [&transfer.ours, &transfer.theirs].map(|chain| 0..chain.chars.len());
    runs.iter().for_each(|&run| transfer.lay(run));
    for (at, [old, new]) in holes(&whole, &runs).enumerate() {
        if !old.is_empty() || !new.is_empty() {
            transfer.bridge(old.clone(), new.clone());
            transfer.note_change(old, new);
        }
        runs.get(at).into_iter().for_each(|&run| transfer.note_respellings(run));
    }
    moved.into_iter().for_each(|run| transfer.lay(run));
    transfer.carry_marks(written);
    Some(transfer.answers)
}

/// Places count the characters before them in a [`Chain`].
struct Transfer<'a> {
    gold: &'a [Transcript],
    ours: Chain,
    theirs: Chain,
    /// For each of the tool's places, the gold place of the marks that close there and of those that open.
    places: Vec<[Option<usize>; 2]>,
    answers: Vec<Answer>,
}

impl Transfer<'_> {
    fn lay(&mut self, Run { starts: [old, new], len }: Run) {
        for step in 0..len {
            self.places[new + step][1] = Some(old + step);
            self.places[new + step + 1][0] = Some(old + step + 1);
        }
    }

    /// Finds places for the marks around the characters `new`, which stand for the gold ones `old`.
    fn bridge(&mut self, old: Range<usize>, new: Range<usize>) {
        let common = old.len().min(new.len());
        self.lay(Run { starts: [old.start, new.start], len: common });
        if new.len() > common && new.len() <= common + ADDED {
            (new.start + common..new.end).for_each(|at| self.places[at][1] = Some(old.end));
            (new.start + common..new.end).for_each(|at| self.places[at + 1][0] = Some(old.end));
        } else if old.len() > common {
            // A stop beside characters that were dropped may stand for one on either side of them.
            let mut pauses = (old.start + common..=old.end).filter(|&place| self.is_pause(place));
            let first = pauses.next();
            self.places[new.end] = [first.or(Some(old.end)), pauses.next_back().or(first).or(Some(old.end))];
        }
    }

    fn is_pause(&self, place: usize) -> bool {
        let (passage, gap) = self.gap_at(place, false);
        gap == self.gold[passage].text.len() || self.gold[passage].punctuation.gaps[gap].stop.is_some()
    }

    /// The gold passage and gap at `place`. Between two passages, a mark that `leads` goes with the second.
    fn gap_at(&self, place: usize, leads: bool) -> (usize, usize) {
        if place == 0 || (leads && place < self.ours.chars.len()) {
            return self.ours.locate(place);
        }
        let (passage, before) = self.ours.locate(place - 1);
        (passage, before + 1)
    }

    fn note_change(&mut self, mut old: Range<usize>, new: Range<usize>) {
        let leads = !old.is_empty() || self.theirs.locate(new.start).1 == 0;
        let mut written: String = self.theirs.chars[new].iter().collect();
        loop {
            let (passage, start) = self.gap_at(old.start, leads);
            let len = old.len().min(self.gold[passage].text.len() - start);
            self.answers[passage]
                .changes
                .push(Change { gold: start..start + len, written: std::mem::take(&mut written) });
            old.start += len;
            if old.is_empty() {
                return;
            }
        }
    }

    /// Characters in another script are aligned with each other, but count as changed.
    fn note_respellings(&mut self, run: Run) {
        for [old, new] in (0..run.len).map(|step| run.starts.map(|start| start + step)) {
            if self.ours.chars[old] != self.theirs.chars[new] {
                self.note_change(old..old + 1, new..new + 1);
            }
        }
    }

    fn carry_marks(&mut self, written: &[Transcript]) {
        for (start, passage) in self.theirs.passages().map(|(start, at)| (start, &written[at])) {
            let end = start + passage.text.len();
            for (place, marks) in (start..).zip(&passage.punctuation.gaps) {
                for glyph in marks.glyphs() {
                    let leads =
                        place == start || (place < end && Mark::from_char(glyph).is_some_and(Mark::opens));
                    if let Some(place) = self.places[place][usize::from(leads)] {
                        let (passage, gap) = self.gap_at(place, leads);
                        self.answers[passage].punctuation.gaps[gap].add(glyph);
                    }
                }
            }
            if let Some(place) = self.places[start..end].iter().find_map(|places| places[1]) {
                let (first, _) = self.gap_at(place, true);
                self.answers[first].punctuation.malformed |= passage.punctuation.malformed;
            }
        }
    }
}
