//! Asking the model about a few gaps of a text, and reading only the words around them.

use std::ops::Range;
use std::sync::Arc;

use crate::model::{self, Effort, Info, Model, Scores};
use crate::punctuator::{self, Error, Punctuator};
use crate::text::{Gap, Marks, Text};

/// How many characters the model reads on each side of the gaps in question.
const CONTEXT: usize = 24;
/// How many gaps stay in view between two probes that share a window.
const APART: usize = 16;
/// A window takes no more probes at this length.
const LONGEST: usize = 1 << 12;
/// About how many characters are scored at a time, which bounds the memory for scores.
pub const ROUND: usize = 1 << 17;

/// Neighbouring gaps of one text, each named by the character before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub text: usize,
    pub gaps: Range<usize>,
}

/// Which of an edition's marks the model is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// None, so that it owes nothing to the edition.
    Bare,
    /// All but the stops in question, and those of a few distant probes.
    InContext,
}

/// A stretch of one text that is read once, for all the probes in it.
struct Window {
    text: usize,
    body: Range<usize>,
    probes: Vec<usize>,
}

struct AtEffort(Arc<dyn Model>, Effort);

impl Model for AtEffort {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, model::Error> {
        self.0.score_with(texts, self.1)
    }

    fn info(&self) -> &Info {
        self.0.info()
    }
}

/// The scores of each probe's gaps. `probes` are in the order of the texts.
pub fn ask(
    punctuator: &Punctuator,
    texts: &[&Text],
    probes: &[Probe],
    view: View,
    effort: Effort,
) -> Result<Vec<Vec<Scores>>, Error> {
    let model = AtEffort(punctuator.model().clone(), effort);
    let punctuator = punctuator.clone().with_model(Arc::new(model));
    let mut answers = vec![Vec::new(); probes.len()];
    for round in punctuator::runs(&plan(probes, view), ROUND, |window| window.body.len() + 2 * CONTEXT) {
        let excerpts: Vec<Text> =
            round.iter().map(|window| window.excerpt(texts[window.text], probes, view)).collect();
        for (window, scores) in round.iter().zip(punctuator.score(&excerpts.iter().collect::<Vec<_>>())?) {
            for &index in &window.probes {
                answers[index] = scores[window.inner(&probes[index])].to_vec();
            }
        }
    }
    Ok(answers)
}

/// Probes that cover the body of text number `index`. They overlap by one gap, so that any two neighbouring
/// gaps are in one of them.
pub fn covering(index: usize, text: &Text) -> impl Iterator<Item = Probe> {
    let end = text.body().end;
    text.body()
        .step_by(LONGEST)
        .map(move |start| Probe { text: index, gaps: start..end.min(start + LONGEST + 1) })
}

/// Packs the probes into as few windows as keep them apart.
fn plan(probes: &[Probe], view: View) -> Vec<Window> {
    let (mut done, mut open): (Vec<Window>, Vec<Window>) = Default::default();
    for (index, probe) in probes.iter().enumerate() {
        let out_of_reach = |window: &mut Window| {
            window.text != probe.text
                || probe.gaps.start > window.body.end + 2 * CONTEXT
                || window.body.len() >= LONGEST
        };
        done.extend(open.extract_if(.., out_of_reach));
        match open.iter_mut().find(|window| view == View::Bare || window.body.end + APART <= probe.gaps.start)
        {
            Some(window) => {
                window.body = window.body.start.min(probe.gaps.start)..window.body.end.max(probe.gaps.end);
                window.probes.push(index);
            }
            None => open.push(Window { text: probe.text, body: probe.gaps.clone(), probes: vec![index] }),
        }
    }
    done.append(&mut open);
    done
}

impl Window {
    fn start(&self) -> usize {
        self.body.start.saturating_sub(CONTEXT)
    }

    /// Where the gaps of `probe` are in the excerpt.
    fn inner(&self, probe: &Probe) -> Range<usize> {
        probe.gaps.start - self.start()..probe.gaps.end - self.start()
    }

    fn excerpt(&self, text: &Text, probes: &[Probe], view: View) -> Text {
        let read = self.start()..text.len().min(self.body.end + CONTEXT);
        let mut excerpt = text.excerpt(read.clone(), self.body.clone());
        // A window that reaches an end of the text must read as that end, and not as a cut.
        if read.start == 0 {
            excerpt.context.0 = text.context.0;
        }
        if read.end == text.len() {
            excerpt.context.1 = text.context.1;
        }
        if view == View::Bare {
            excerpt.marks.fill(Marks::default());
            return excerpt;
        }
        for (gap, marks) in excerpt.gaps.iter_mut().zip(&excerpt.marks) {
            if gap.is_open() || marks.stop.is_some() {
                *gap = Gap::Settled;
            }
        }
        for i in self.probes.iter().flat_map(|&index| self.inner(&probes[index])) {
            excerpt.marks[i] = Marks { stop: None, stop_outside: false, ..excerpt.marks[i] };
            excerpt.gaps[i] = Gap::Free;
        }
        excerpt
    }
}
