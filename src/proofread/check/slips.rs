//! The stops that the model finds wrong, missing or misplaced.
//!
//! The model first skims the bare text, and every gap where it half disagrees with the edition
//! becomes a suspect. It skims each suspect again with all the other marks in view, which clears most.
//! Only the rest get a thorough reading.

use std::collections::BTreeMap;

use super::fault::{Fault, Subject, Suspicion, is_punctuated, probability};
use super::probe::{self, Probe, View};
use crate::model::{Effort, Scores};
use crate::punctuator::{self, Error, Punctuator};
use crate::text::{Marks, Stop, Text};

/// A change earns a second reading when the bare text gives it these odds against the edition.
const SUSPECT: f32 = 0.15;
/// The bar rises by this much with the odds of the threshold: weak suspects seldom reach a high one.
const SUSPECT_PER_ODDS: f32 = 10.0;
/// The bar is this many times higher for a change of one stop into another, where editors often differ.
const SUSPECT_KIND: f32 = 20.0;

/// One stop that looks wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slip {
    /// The character that the stop follows, or should follow.
    pub at: usize,
    pub fault: Fault,
    /// The probability that the text has a fault here.
    pub confidence: f32,
}

impl Slip {
    /// Applies the suggestion to the marks of the text.
    pub fn mend(&self, marks: &mut [Marks]) {
        let set = |marks: &mut Marks, stop: Option<Stop>| {
            let is_outside = marks.close_quotes > 0 && stop.is_some_and(|stop| !stop.ends_sentence());
            (marks.stop, marks.stop_outside) = (stop, is_outside);
        };
        let given = marks[self.at].stop;
        match self.fault {
            Fault::Missing(stop) => set(&mut marks[self.at], Some(stop)),
            Fault::Wrong(stop) => marks[self.at].stop = Some(stop),
            Fault::Extra => set(&mut marks[self.at], None),
            Fault::Misplaced { to } => {
                set(&mut marks[self.at], None);
                set(&mut marks[to], given);
            }
        }
    }
}

/// The slips of each subject that reach `threshold`, in reading order.
pub fn find(punctuator: &Punctuator, subjects: &[Subject], threshold: f32) -> Result<Vec<Vec<Slip>>, Error> {
    // No guess is certain.
    if threshold >= 1.0 {
        return Ok(vec![Vec::new(); subjects.len()]);
    }
    let texts: Vec<&Text> = subjects.iter().map(|subject| subject.text).collect();
    let ask = |probes: &[Probe], view, effort| probe::ask(punctuator, &texts, probes, view, effort);
    let bar = SUSPECT.max(SUSPECT_PER_ODDS * (threshold / (1.0 - threshold)).min(1.0));

    let punctuated = texts.iter().enumerate().filter(|(_, text)| is_punctuated(text));
    let stretches: Vec<Probe> = punctuated.flat_map(|(index, text)| probe::covering(index, text)).collect();
    let mut suspects = Vec::new();
    for round in punctuator::runs(&stretches, probe::ROUND, |stretch| stretch.gaps.len()) {
        for (stretch, bare) in round.iter().zip(ask(round, View::Bare, Effort::Skim)?) {
            suspects.extend(suspects_in(&subjects[stretch.text], stretch, &bare, bar));
        }
    }
    suspects.dedup();

    let weigh = |probe: &Probe, scores: &[Scores]| subjects[probe.text].weigh(probe.gaps.start, scores);
    let (mut suspicions, mut uncleared) = (vec![Vec::new(); texts.len()], Vec::new());
    for (probe, scores) in suspects.iter().zip(ask(&suspects, View::InContext, Effort::Skim)?) {
        match weigh(probe, &scores) {
            Some(suspicion) if reaches(&suspicion, bar.max(1.0)) => uncleared.push(probe.clone()),
            weak => suspicions[probe.text].extend(weak),
        }
    }
    for (probe, scores) in uncleared.iter().zip(ask(&uncleared, View::InContext, Effort::Thorough)?) {
        suspicions[probe.text].extend(weigh(probe, &scores));
    }
    Ok(suspicions.into_iter().map(|suspicions| judge(suspicions, threshold)).collect())
}

fn reaches(suspicion: &Suspicion, bar: f32) -> bool {
    suspicion.ratio
        >= if matches!(suspicion.fault, Fault::Wrong(_)) { SUSPECT_KIND * bar.max(1.0) } else { bar }
}

/// Joins rival explanations of one place into one slip, named after the likeliest.
fn judge(mut suspicions: Vec<Suspicion>, threshold: f32) -> Vec<Slip> {
    suspicions.sort_by(|a, b| b.odds().total_cmp(&a.odds()));
    let mut places: BTreeMap<usize, (Suspicion, f32)> = BTreeMap::new();
    for suspicion in suspicions {
        let near = places.range_mut(suspicion.at.saturating_sub(3)..=suspicion.at + 3);
        match near.map(|(_, place)| place).find(|(likeliest, _)| likeliest.touches(&suspicion)) {
            Some((likeliest, odds)) => {
                *likeliest = likeliest.joined(suspicion);
                *odds += suspicion.odds();
            }
            None => drop(places.insert(suspicion.at, (suspicion, suspicion.odds()))),
        }
    }
    let slip = |(Suspicion { at, fault, .. }, odds)| Slip { at, fault, confidence: probability(odds) };
    places.into_values().map(slip).filter(|slip| slip.confidence >= threshold).collect()
}

/// The gaps and pairs of gaps in `stretch` that deserve a second reading.
fn suspects_in(subject: &Subject, stretch: &Probe, bare: &[Scores], bar: f32) -> impl Iterator<Item = Probe> {
    let runs = (0..bare.len()).flat_map(|i| [i..i + 1, i..i + 2]).filter(|run| run.end <= bare.len());
    runs.filter_map(move |run| {
        let suspicion = subject.weigh(stretch.gaps.start + run.start, &bare[run])?;
        reaches(&suspicion, bar)
            .then(|| Probe { text: stretch.text, gaps: suspicion.fault.gaps(suspicion.at) })
    })
}
