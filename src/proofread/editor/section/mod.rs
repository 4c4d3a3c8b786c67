//! Sections: stretches of a passage that are short enough to punctuate again at every keystroke.

mod doubts;
mod pins;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::gaps;
use crate::decode::{MarkSet, decode};
use crate::document::Passage;
use crate::model::Model;
use crate::punctuator::{Error, Punctuator, Reading};
use crate::text::{Gap, Marks, QuoteStyle, Text};
use doubts::Doubt;
pub use pins::revise;

/// A section ends at the first end of a sentence after this many characters.
const LENGTH: usize = 800;
/// The most characters in a section, and in one reading by the model.
const LONGEST: usize = 6000;
/// The characters that a section sees beyond each of its ends.
const CONTEXT: usize = 64;

#[derive(Serialize)]
pub struct Section {
    text: Unpunctuated,
    /// Where each character of the body begins in the source, which names it for good.
    offsets: Vec<usize>,
    note: bool,
    /// How the source writes those characters that it does not write as themselves.
    pub spellings: BTreeMap<usize, String>,
    #[serde(flatten)]
    proof: Proof,
    #[serde(skip)]
    pub origin: Origin,
}

/// Which characters of which passage a section holds, and where its context begins.
pub struct Origin {
    pub passage: usize,
    pub body: Range<usize>,
    pub start: usize,
}

/// A [`Text`] as the file has it, in the shape that travels to the page and back.
#[derive(Serialize, Deserialize)]
struct Unpunctuated {
    chars: String,
    marks: Vec<String>,
    /// The characters that the layout puts a pause after, and those whose gap it settles.
    pauses: Vec<usize>,
    settled: Vec<usize>,
    context: (usize, usize),
    fragment: bool,
    style: QuoteStyle,
}

/// What the page shows in the gaps of a section.
#[derive(Serialize)]
pub struct Proof {
    marks: Vec<String>,
    doubts: Vec<Doubt>,
}

/// A text with its own marks, and what the model made of it.
struct Draft {
    text: Text,
    style: QuoteStyle,
    reading: Reading,
}

impl Unpunctuated {
    fn new(text: &Text, style: QuoteStyle) -> Self {
        let all = |gap| (0..text.len()).filter(|&index| text.gaps[index] == gap).collect();
        Self {
            chars: text.chars.iter().collect(),
            marks: gaps::write(&text.marks, style),
            pauses: all(Gap::Pause),
            settled: all(Gap::Settled),
            context: text.context,
            fragment: text.fragment,
            style,
        }
    }

    /// `None` if the parts do not fit together.
    fn to_text(&self) -> Option<Text> {
        let (chars, marks): (Vec<char>, _) = (self.chars.chars().collect(), gaps::read(&self.marks));
        let mut gaps = vec![Gap::Free; chars.len()];
        for (indices, gap) in [(&self.pauses, Gap::Pause), (&self.settled, Gap::Settled)] {
            for &index in indices {
                *gaps.get_mut(index)? = gap;
            }
        }
        let fits = marks.len() == chars.len()
            && self.context.0.saturating_add(self.context.1) < chars.len()
            && chars.len() <= LONGEST + 2 * CONTEXT;
        fits.then_some(Text { chars, marks, gaps, context: self.context, fragment: self.fragment })
    }
}

/// Punctuates whole passages, and only then cuts them, at places where no quotation is open.
pub fn punctuate(model: &Arc<dyn Model>, passages: &[Passage]) -> Result<Vec<Section>, Error> {
    let texts: Vec<&Text> = passages.iter().map(|passage| &passage.text).collect();
    let (mut drafts, mut origins) = (Vec::new(), Vec::new());
    for (index, (passage, whole)) in passages.iter().zip(read(model, &texts)?).enumerate() {
        for body in cut(&whole.marks) {
            let window = around(&body, passage.text.len());
            let reading = Reading {
                scores: whole.scores[window.clone()].to_vec(),
                marks: whole.marks[window.clone()].to_vec(),
            };
            let text = passage.text.excerpt(window.clone(), body.clone());
            drafts.push(Draft { text, style: passage.quote_style(), reading });
            origins.push(Origin { passage: index, body, start: window.start });
        }
    }
    let proofs = prove(model, &drafts)?;
    let section = |((draft, origin), proof): ((Draft, Origin), Proof)| Section {
        text: Unpunctuated::new(&draft.text, draft.style),
        offsets: passages[origin.passage].spans[origin.body.clone()].iter().map(|span| span.start).collect(),
        note: passages[origin.passage].is_note,
        spellings: BTreeMap::new(),
        proof,
        origin,
    };
    Ok(drafts.into_iter().zip(origins).zip(proofs).map(section).collect())
}

fn around(body: &Range<usize>, length: usize) -> Range<usize> {
    body.start.saturating_sub(CONTEXT)..length.min(body.end + CONTEXT)
}

/// Scores long texts in pieces, and decodes each text whole.
fn read(model: &Arc<dyn Model>, texts: &[&Text]) -> Result<Vec<Reading>, Error> {
    let bodies = |text: &Text| {
        let length = text.len();
        (0..length).step_by(LONGEST).map(move |start| start..length.min(start + LONGEST))
    };
    let pieces =
        texts.iter().flat_map(|text| bodies(text).map(|body| text.excerpt(around(&body, text.len()), body)));
    let pieces: Vec<Text> = pieces.collect();
    let punctuator = Punctuator::new(model.clone()).with_marks(MarkSet::Breaks);
    let mut readings = pieces.iter().zip(punctuator.read(&pieces.iter().collect::<Vec<_>>())?);
    let whole = |text: &&Text| {
        let mut scores = Vec::with_capacity(text.len());
        for (piece, reading) in readings.by_ref().take(bodies(text).len()) {
            scores.extend(&reading.scores[piece.body()]);
        }
        Reading { marks: decode(text, &scores, &model.info().thresholds, MarkSet::Full), scores }
    };
    Ok(texts.iter().map(whole).collect())
}

/// The bodies of the sections of a passage that has `marks`.
fn cut(marks: &[Marks]) -> Vec<Range<usize>> {
    let (mut bodies, mut start, mut open) = (Vec::new(), 0, 0usize);
    for (index, at) in marks.iter().enumerate() {
        open += usize::from(at.open_quotes) + usize::from(at.open_title);
        open = open.saturating_sub(usize::from(at.close_quotes) + usize::from(at.close_title));
        let (end, is_last) = (index + 1, index + 1 == marks.len());
        let is_good =
            open == 0 && at.stop.is_some_and(|stop| stop.ends_sentence()) && marks.len() - end > LENGTH / 2;
        if is_last || end - start >= if is_good { LENGTH } else { LONGEST } {
            bodies.push(start..end);
            (start, open) = (end, 0);
        }
    }
    bodies
}

fn prove(model: &Arc<dyn Model>, drafts: &[Draft]) -> Result<Vec<Proof>, Error> {
    let proof = |(draft, doubts): (&Draft, Vec<Doubt>)| {
        let mut marks = vec![Marks::default(); draft.text.len()];
        marks[draft.text.body()].copy_from_slice(&draft.reading.marks[draft.text.body()]);
        Proof { marks: gaps::write(&marks, draft.style), doubts }
    };
    Ok(drafts.iter().zip(doubts::find(model, drafts)?).map(proof).collect())
}
