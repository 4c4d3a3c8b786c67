//! Finding the marks of a punctuated text that look wrong, missing or misplaced.
//!
//! The model first reads the bare text, and every gap where it half disagrees with the edition
//! becomes a suspect. It then reads each suspect again with all the other marks in view.

mod fault;
mod probe;
mod remark;
mod report;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use fault::Fault;
use fault::Suspicion;
use probe::Probe;
pub use probe::batches;
pub use remark::Remark;
pub use report::{Format, Report};

use crate::document::Document;
use crate::model::{Error, Model, Scores};
use crate::text::Text;

/// Findings are listed when they are more likely faults than not.
pub const DEFAULT_THRESHOLD: f32 = 0.5;
/// A change earns a second reading when the bare text gives it these odds against the edition.
const SUSPECT: f32 = 0.15;
/// The bar rises by this much with the odds of the threshold: weak suspects seldom reach a high one.
const SUSPECT_PER_ODDS: f32 = 10.0;
/// The same for a change of one stop into another, where editors differ far more often.
const SUSPECT_KIND: f32 = 20.0;
/// About how many characters are checked at a time, which bounds the memory for scores.
const ROUND: usize = 1 << 18;

/// One place that looks wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The character that the mark follows, or should follow.
    pub at: usize,
    pub fault: Fault,
    /// The probability that the text has a fault here.
    pub confidence: f32,
}

/// Proofreads punctuated texts with a model.
#[derive(Clone)]
pub struct Checker {
    model: Arc<dyn Model>,
    threshold: f32,
}

impl Checker {
    pub fn new(model: Arc<dyn Model>) -> Self {
        Self { model, threshold: DEFAULT_THRESHOLD }
    }

    /// Lists the findings whose confidence is at least `threshold`.
    #[must_use]
    pub fn with_threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// The remarks on each document, surest first.
    pub fn check_documents(&self, documents: &[&Document]) -> Result<Vec<Vec<Remark>>, Error> {
        let passages = documents.iter().flat_map(|document| document.passages());
        let mut findings =
            self.check(&passages.map(|passage| &passage.text).collect::<Vec<_>>())?.into_iter();
        let remarks_on = |document: &&Document| {
            let mut remarks = Vec::new();
            for (passage, findings) in document.passages().iter().zip(&mut findings) {
                remarks.extend(findings.into_iter().map(|finding| Remark::new(document, passage, finding)));
            }
            remarks.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
            remarks
        };
        Ok(documents.iter().map(remarks_on).collect())
    }

    /// The findings of each text in reading order. A text that is not [punctuated] has none.
    ///
    /// [punctuated]: is_punctuated
    pub fn check(&self, texts: &[&Text]) -> Result<Vec<Vec<Finding>>, Error> {
        let punctuated = texts.iter().enumerate().filter(|(_, text)| is_punctuated(text));
        let stretches: Vec<Probe> =
            punctuated.flat_map(|(index, text)| probe::covering(index, text)).collect();
        let odds = (self.threshold / (1.0 - self.threshold)).min(1.0);
        let bar = SUSPECT.max(SUSPECT_PER_ODDS * odds);
        let mut suspicions = vec![Vec::new(); texts.len()];
        for round in probe::batches(&stretches, ROUND, |stretch| stretch.gaps.len()) {
            let bare = probe::unaided(&*self.model, texts, round)?;
            let suspects =
                round.iter().zip(&bare).flat_map(|(stretch, bare)| suspects(texts, stretch, bare, bar));
            let suspects: Vec<Probe> = suspects.collect();
            for (probe, scores) in suspects.iter().zip(probe::in_context(&*self.model, texts, &suspects)?) {
                suspicions[probe.text].extend(weigh(texts[probe.text], probe.gaps.start, &scores));
            }
        }
        Ok(texts.iter().zip(suspicions).map(|(text, suspicions)| self.judge(text, suspicions)).collect())
    }

    /// Joins rival explanations of one place into one finding, named after the likeliest.
    fn judge(&self, text: &Text, mut suspicions: Vec<Suspicion>) -> Vec<Finding> {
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
        let confidence = |odds: f32| (odds / (1.0 + odds)).min(1f32.next_down());
        let slips = places.into_values().map(|(place, odds)| (place.at, place.fault, confidence(odds)));
        let unpaired = fault::unpaired_titles(text).into_iter().map(|(at, fault)| (at, fault, 1.0));
        let mut findings: Vec<Finding> = (slips.chain(unpaired))
            .map(|(at, fault, confidence)| Finding { at, fault, confidence })
            .filter(|finding| finding.confidence >= self.threshold)
            .collect();
        findings.sort_by_key(|finding| finding.at);
        findings
    }
}

/// Whether `text` has stops to check. Bare text would give a finding at every pause.
pub fn is_punctuated(text: &Text) -> bool {
    text.marks.iter().any(|marks| marks.stop.is_some())
}

/// The likeliest change to the one or two gaps from `first` on that `scores` cover.
fn weigh(text: &Text, first: usize, scores: &[Scores]) -> Option<Suspicion> {
    match scores {
        [scores] => fault::of_gap(text, first, scores),
        _ => fault::of_pair(text, first, scores),
    }
}

/// The gaps and pairs of gaps in `stretch` that deserve a second reading.
fn suspects<'a>(
    texts: &[&'a Text],
    stretch: &'a Probe,
    bare: &'a [Scores],
    bar: f32,
) -> impl Iterator<Item = Probe> + use<'a> {
    let text = texts[stretch.text];
    let runs = (0..bare.len()).flat_map(|i| [i..i + 1, i..i + 2]).filter(|run| run.end <= bare.len());
    runs.filter_map(move |run| {
        let suspicion = weigh(text, stretch.gaps.start + run.start, &bare[run])?;
        let bar = if matches!(suspicion.fault, Fault::Wrong(_)) { SUSPECT_KIND } else { bar };
        (suspicion.ratio >= bar)
            .then(|| Probe { text: stretch.text, gaps: suspicion.fault.gaps(suspicion.at) })
    })
}
