//! The gaps that an editor should look at.

use std::sync::Arc;

use serde::Serialize;

use super::Draft;
use crate::model::Model;
use crate::proofread::check::{Checker, Fault, Slip, is_punctuated};
use crate::punctuator::Error;
use crate::text::{Gap, Marks, Stop, Text};

/// The model's choice between a stop and none is doubtful below this probability,
const SURE_OF_PAUSE: f32 = 0.75;
/// and its choice among the stops below this.
const SURE_OF_KIND: f32 = 0.5;
/// With this many of the user's stops to each new one, a text is an edition, and any addition is news.
const EDITION: usize = 4;

#[derive(Serialize)]
pub struct Doubt {
    gap: usize,
    /// The probability of the model's own choice; absent where the stop is the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f32>,
    /// The stop to put instead, or nothing, and the gap to put it in if that is another.
    suggestion: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<usize>,
    chance: f32,
}

/// The model's doubts about its own stops, and what `check` finds among the user's.
pub(super) fn find(model: &Arc<dyn Model>, drafts: &[Draft]) -> Result<Vec<Vec<Doubt>>, Error> {
    let finished = |draft: &Draft| {
        let is_checked = is_punctuated(&draft.text);
        if is_checked {
            Text { marks: draft.reading.marks.clone(), ..draft.text.clone() }
        } else {
            Text::default()
        }
    };
    let finished: Vec<Text> = drafts.iter().map(finished).collect();
    let findings =
        Checker::new(crate::Punctuator::new(model.clone())).slips(&finished.iter().collect::<Vec<_>>())?;
    let both = |(draft, findings): (&Draft, Vec<Slip>)| {
        let given = findings.into_iter().filter_map(|finding| about_given(&draft.text, finding));
        about_ours(draft).chain(given).collect()
    };
    Ok(drafts.iter().zip(findings).map(both).collect())
}

fn about_ours(Draft { text, reading, .. }: &Draft) -> impl Iterator<Item = Doubt> {
    let stops = |marks: &[Marks]| marks[text.body()].iter().filter(|marks| marks.stop.is_some()).count();
    let given = stops(&text.marks);
    let is_edition = given >= EDITION * stops(&reading.marks).saturating_sub(given);
    let open = text.body().filter(|&at| text.marks[at].stop.is_none() && text.gaps[at] != Gap::Settled);
    open.filter_map(move |at| {
        let (stop, scores) = (reading.marks[at].stop, &reading.scores[at]);
        let confidence = scores.stop[Stop::class(stop)];
        let is_sure = match stop {
            None => confidence >= SURE_OF_PAUSE,
            Some(_) => !is_edition && scores.pause() >= SURE_OF_PAUSE && confidence >= SURE_OF_KIND,
        };
        let (other, chance) = (!is_sure).then(|| scores.runner_up(stop))?;
        Some(Doubt { gap: at + 1, confidence: Some(confidence), suggestion: glyph(other), to: None, chance })
    })
}

fn about_given(text: &Text, Slip { at, fault, confidence }: Slip) -> Option<Doubt> {
    let given = text.marks[at].stop?;
    let (suggestion, to) = match fault {
        Fault::Wrong(stop) => (Some(stop), None),
        Fault::Misplaced { to } if text.body().contains(&to) => (Some(given), Some(to + 1)),
        Fault::Extra | Fault::Misplaced { .. } => (None, None),
        Fault::Missing(_) => return None,
    };
    Some(Doubt { gap: at + 1, confidence: None, suggestion: glyph(suggestion), to, chance: confidence })
}

fn glyph(stop: Option<Stop>) -> String {
    stop.map(Stop::glyph).into_iter().collect()
}
