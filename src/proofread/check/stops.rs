//! Remedies for stops: those that break a rule, and those that the model faults.

use std::collections::{HashMap, HashSet};

use super::fault::{Fault, Subject};
use super::finding::{Kind, Remedy, replace};
use super::probe::{self, Probe, View};
use super::slips::{self, Slip};
use crate::document::{Edit, PlacedMark};
use crate::model::{Effort, Scores};
use crate::proofread::written::Written;
use crate::punctuator::{Error, Punctuator};
use crate::text::{Mark, Stop};

/// The most bytes between two stops in a row: room for a space or a line break, but not for a note.
const SLACK: usize = 2;

/// Stops in a row that are too many, or a single one that house style forbids.
struct Breach<'a> {
    /// The character before them.
    at: usize,
    stops: Vec<(Stop, &'a PlacedMark)>,
}

/// The remedies for each passage of each edition, in one list.
pub fn remedies(
    punctuator: &Punctuator,
    editions: &[Vec<Written>],
    threshold: f32,
) -> Result<Vec<Vec<Remedy>>, Error> {
    let subjects = editions.iter().flat_map(|passages| {
        Subject::of_edition(
            punctuator,
            &passages.iter().map(|written| &written.passage.text).collect::<Vec<_>>(),
        )
    });
    let subjects: Vec<Subject> = subjects.collect();
    let breaches: Vec<_> = editions.iter().flatten().map(|written| breaches(punctuator, written)).collect();
    let probes = breaches.iter().enumerate().flat_map(|(text, breaches)| {
        breaches.iter().map(move |breach| Probe { text, gaps: breach.at..breach.at + 1 })
    });
    let texts: Vec<_> = subjects.iter().map(|subject| subject.text).collect();
    let mut scores = probe::ask(punctuator, &texts, &probes.collect::<Vec<_>>(), View::Bare, Effort::Usual)?
        .into_iter()
        .flatten();

    let (mut all, slips) = (Vec::new(), slips::find(punctuator, &subjects, threshold)?);
    let passages = editions.iter().flatten().zip(&subjects);
    for (((written, subject), breaches), mut slips) in passages.zip(breaches).zip(slips) {
        // Each gap is mended once, and a rule comes before a guess.
        let mut taken: HashSet<usize> = breaches.iter().map(|breach| breach.at).collect();
        slips.retain(|slip| slip.fault.gaps(slip.at).all(|at| taken.insert(at)));
        let by_rule = breaches
            .iter()
            .zip(&mut scores)
            .map(|(breach, scores)| breach.remedy(punctuator, subject, &scores));
        all.push(by_rule.chain(of_slips(written, &slips)).collect());
    }
    Ok(all)
}

fn breaches<'a>(punctuator: &Punctuator, written: &Written<'a>) -> Vec<Breach<'a>> {
    let stops = written.marks.iter().filter_map(|&(gap, mark)| match mark.mark {
        Mark::Stop(stop) => Some((gap, stop, mark)),
        _ => None,
    });
    let stops: Vec<_> = stops.collect();
    let rows = stops.chunk_by(|&(gap, first, a), &(next_gap, second, b)| {
        // Editors write ？」。 and 。」， on purpose, but not 。」。
        let ends_twice = || {
            [first, second] == [Stop::Period; 2]
                && written.in_gap(gap).any(|closer| closer.glyph == (a.glyph.end..b.glyph.start))
        };
        gap == next_gap && (b.glyph.start <= a.glyph.end + SLACK || ends_twice())
    });
    let breach = |row: &[(usize, Stop, &'a PlacedMark)]| {
        let stops: Vec<_> = row.iter().map(|&(_, stop, mark)| (stop, mark)).collect();
        let kinds: Vec<Stop> = stops.iter().map(|&(stop, _)| stop).collect();
        let is_idiom = match kinds[..] {
            [_] | [Stop::Question, Stop::Exclamation] | [Stop::Exclamation, Stop::Question] => true,
            // An ellipsis, typed as three dots or circles.
            _ => kinds.len() >= 3 && kinds.iter().all(|&stop| stop == Stop::Period),
        };
        let is_forbidden = kinds.iter().any(|&stop| punctuator.forbids(Mark::Stop(stop)));
        (is_forbidden || !is_idiom).then_some(Breach { at: row[0].0.checked_sub(1)?, stops })
    };
    rows.filter_map(breach).collect()
}

impl Breach<'_> {
    /// The likeliest of the stops stays, or the likeliest allowed one takes their place.
    fn remedy(&self, punctuator: &Punctuator, subject: &Subject, scores: &Scores) -> Remedy {
        let allowed = self.stops.iter().filter(|&&(stop, _)| !punctuator.forbids(Mark::Stop(stop)));
        let kept =
            allowed.rev().max_by_key(|&&(stop, _)| scores.stop[stop as usize].to_bits()).map(|kept| kept.1);
        let mut substitute =
            subject.likeliest(self.at, scores, None).filter(|_| kept.is_none()).map(Stop::glyph);
        let marks: Vec<&PlacedMark> = self.stops.iter().map(|&(_, mark)| mark).collect();
        let edits =
            marks.iter().filter(|&&mark| Some(mark) != kept).map(|mark| replace(mark, substitute.take()));
        Remedy::certain(if marks.len() > 1 { Kind::Doubled } else { Kind::Style }, &marks, edits.collect())
    }
}

/// The passage is mended once, for all its slips, and each is handed the edits in its gaps.
fn of_slips(written: &Written, slips: &[Slip]) -> Vec<Remedy> {
    if slips.is_empty() {
        return Vec::new();
    }
    let mut marks = written.passage.text.marks.clone();
    slips.iter().for_each(|slip| slip.mend(&mut marks));
    let mut by_gap: HashMap<usize, Vec<Edit>> = HashMap::new();
    for edit in written.passage.changes(&marks, written.passage.quote_style()).into_edits() {
        by_gap.entry(written.gap_at(edit.span.start)).or_default().push(edit);
    }
    let remedy = |slip: &Slip| {
        let kind = match slip.fault {
            Fault::Missing(_) => Kind::Missing,
            Fault::Extra => Kind::Extra,
            Fault::Misplaced { .. } => Kind::Misplaced,
            Fault::Wrong(_) => Kind::Wrong,
        };
        let edits = slip.fault.gaps(slip.at).filter_map(|at| by_gap.remove(&(at + 1))).flatten();
        Remedy::new(kind, slip.confidence, &[], edits.collect())
    };
    slips.iter().map(remedy).collect()
}
