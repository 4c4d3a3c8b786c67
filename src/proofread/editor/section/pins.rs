//! Punctuating a section again around the editor's decisions.

use std::sync::Arc;

use serde::Deserialize;

use super::{Draft, Proof, Unpunctuated, gaps, prove};
use crate::decode::{MarkSet, decode};
use crate::model::{Error, Model, Thresholds};
use crate::punctuator::{Punctuator, Reading};
use crate::text::{Gap, Marks, Text};

#[derive(Deserialize)]
pub struct Pinned {
    text: Unpunctuated,
    /// Gaps, each with all that it is to hold.
    pins: Vec<(usize, String)>,
}

pub fn revise(model: &Arc<dyn Model>, sections: &[Pinned]) -> Result<Vec<Proof>, Error> {
    let texts: Option<Vec<_>> = sections.iter().map(Pinned::texts).collect();
    let texts = texts.ok_or_else(|| Error::Run("the parts of a section do not fit together".into()))?;
    let evidence: Vec<&Text> = texts.iter().map(|(_, settled)| settled).collect();
    let readings = Punctuator::new(model.clone()).read(&evidence).map_err(|e| Error::Run(e.to_string()))?;
    let draft = |((section, (given, settled)), reading): ((&Pinned, (Text, Text)), Reading)| {
        let reading = section.decode(given, &settled, reading, &model.info().thresholds);
        Draft { text: settled, style: section.text.style, reading }
    };
    prove(model, &sections.iter().zip(texts).zip(readings).map(draft).collect::<Vec<_>>())
        .map_err(|e| Error::Run(e.to_string()))
}

impl Pinned {
    /// The text as the file has it, and with the pins settled. `None` if a pin lies outside it.
    fn texts(&self) -> Option<(Text, Text)> {
        let given = self.text.to_text()?;
        self.pins.iter().all(|(gap, _)| *gap <= given.len()).then_some(())?;
        let mut settled = Text { marks: self.overlay(&given.marks), ..given.clone() };
        self.pinned_after().for_each(|index| settled.gaps[index] = Gap::Settled);
        Some((given, settled))
    }

    /// The characters that a pinned gap follows.
    fn pinned_after(&self) -> impl Iterator<Item = usize> {
        self.pins
            .iter()
            .filter_map(|(gap, _)| gap.checked_sub(1).filter(|&index| index >= self.text.context.0))
    }

    /// `marks` with each pinned gap holding just what was pinned.
    fn overlay(&self, marks: &[Marks]) -> Vec<Marks> {
        let mut gaps = gaps::write(marks, self.text.style);
        self.pins.iter().for_each(|(gap, pinned)| gaps[*gap].clone_from(pinned));
        gaps::read(&gaps)
    }

    /// The decoder pairs new marks only with each other. So a quotation or title mark that the editor
    /// pinned is handed to it as a certain score, not as a mark of the text, and it finds the partner.
    fn decode(&self, mut text: Text, settled: &Text, reading: Reading, thresholds: &Thresholds) -> Reading {
        let mut scores = reading.scores;
        let certain = |is_so: bool| f32::from(u8::from(is_so));
        for index in self.pinned_after() {
            let (own, pinned, scores) = (&mut text.marks[index], settled.marks[index], &mut scores[index]);
            own.stop = pinned.stop;
            own.close_quotes = own.close_quotes.min(pinned.close_quotes);
            own.close_title &= pinned.close_title;
            text.gaps[index] = Gap::Free;
            let added = pinned.close_quotes - own.close_quotes;
            scores.stop = std::array::from_fn(|class| certain(class == 0));
            scores.closing = [added == 0, added == 1, false, added > 1].map(certain);
            scores.close_title = certain(pinned.close_title && !own.close_title);
        }
        for &(index, _) in self.pins.iter().filter(|(gap, _)| *gap < settled.len()) {
            let (own, pinned, scores) = (&mut text.marks[index], settled.marks[index], &mut scores[index]);
            own.open_quotes = own.open_quotes.min(pinned.open_quotes);
            own.open_title &= pinned.open_title;
            scores.open_quote = certain(pinned.open_quotes > own.open_quotes);
            scores.open_title = certain(pinned.open_title && !own.open_title);
        }
        Reading { marks: self.overlay(&decode(&text, &scores, thresholds, MarkSet::Full)), scores }
    }
}
