//! The `mark` call: the model's marks for some sections, and its doubts about them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::doubts::{self, Doubts, Draft};
use super::glyphs::{self, Gaps};
use super::section::Section;
use crate::Punctuator;
use crate::punctuator::Settings;
use crate::text::{Mark, Text};

/// A paired mark that is less likely than this is not worth sending as a place for a partner.
const FAINT: f32 = 0.02;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    settings: Settings,
    /// Whether to doubt the text's own stops on weaker evidence.
    #[serde(default)]
    close: bool,
    sections: Vec<Section>,
}

/// What the page shows in the gaps of a section.
#[derive(Serialize)]
pub struct Proof {
    marks: Gaps,
    doubts: Doubts,
    /// How likely 「 」 《 and 》 are in a gap, for finding the partner of one that the editor sets.
    leanings: BTreeMap<usize, BTreeMap<char, f32>>,
}

pub fn mark(punctuator: &Punctuator, request: Request) -> Result<Vec<Proof>, Refusal> {
    let Request { settings, close, sections } = request;
    let punctuator = punctuator.clone().with_settings(&settings)?;
    let punctuator = punctuator.with_words(sections.iter().flat_map(|section| &section.words));
    let texts: Vec<Text> = sections.iter().map(Section::to_text).collect::<Result<_, _>>()?;
    let readings = punctuator.read(&texts.iter().collect::<Vec<_>>())?;
    let drafts = sections.iter().zip(&texts).zip(&readings);
    let drafts: Vec<Draft> = drafts
        .map(|((section, text), reading)| {
            Draft::new(&punctuator, settings.existing, text, &section.pins, reading)
        })
        .collect();
    let doubts = doubts::find(&punctuator, close, &drafts)?;
    let proof = |((section, draft), doubts): ((&Section, &Draft), Doubts)| {
        let body = draft.text.body();
        let [marks, stay] = [&draft.reading.marks, &draft.text.marks].map(|marks| &marks[body.clone()]);
        let marks = glyphs::write(marks, stay, body.start, section.style, &section.marks);
        Proof { marks, doubts, leanings: leanings(draft) }
    };
    Ok(sections.iter().zip(&drafts).zip(doubts).map(proof).collect())
}

fn leanings(draft: &Draft) -> BTreeMap<usize, BTreeMap<char, f32>> {
    let paired = [
        (Mark::OpenQuote, '「'),
        (Mark::CloseQuote, '」'),
        (Mark::OpenTitle, '《'),
        (Mark::CloseTitle, '》'),
    ];
    let mut leanings = BTreeMap::<_, BTreeMap<_, _>>::new();
    for index in draft.text.body() {
        for (mark, glyph) in paired {
            let chance = draft.reading.scores[index].confidence(mark);
            if chance > FAINT {
                leanings.entry(index + usize::from(!mark.opens())).or_default().insert(glyph, chance);
            }
        }
    }
    leanings
}
