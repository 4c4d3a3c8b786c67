//! A finding as its reader needs it: where it is in the file, and the words around it.

use serde::Serialize;

use super::{Fault, Finding};
use crate::document::{Document, Passage};
use crate::text::{Mark, Marks};

/// The characters quoted on each side of a finding.
const CONTEXT: usize = 8;

/// The record that `check --format jsonl` prints and the JSON API answers with.
///
/// The passage reads `before`, `found`, `after`; it should read `before`, `suggested`, `after`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// Lines and columns count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    /// Where the mark stands in the input as UTF-8, or where the missing one would.
    pub byte: usize,
    /// The [name](Fault::name) of the fault.
    pub kind: &'static str,
    pub confidence: f32,
    pub before: String,
    pub found: String,
    pub suggested: String,
    pub after: String,
}

impl Remark {
    pub(super) fn new(document: &Document, passage: &Passage, finding: Finding) -> Self {
        let Finding { at, fault, confidence } = finding;
        let is_meant = |mark: Mark| match fault {
            Fault::Unpaired(unpaired) => mark == unpaired,
            _ => matches!(mark, Mark::Stop(_)),
        };
        let placed = passage.placed_at(at).iter().find(|placed| is_meant(placed.mark));
        let byte = placed.map_or(passage.spans[at].end, |placed| placed.span.start);
        let position = document.position(byte);

        let window = (at + 1).saturating_sub(CONTEXT)..passage.text.len().min(at + 1 + CONTEXT);
        let near = passage.text.excerpt(window.clone(), window.clone());
        let mut mended = near.marks.clone();
        mend(&mut mended, window.start, finding);
        let [standing, mended] =
            [&near.marks, &mended].map(|marks| near.render(marks, passage.quote_style()));
        let start = shared_bytes(standing.chars(), mended.chars());
        let end = shared_bytes(standing[start..].chars().rev(), mended[start..].chars().rev());
        Self {
            line: position.line,
            column: position.column,
            byte,
            kind: fault.name(),
            confidence,
            before: standing[..start].into(),
            found: standing[start..standing.len() - end].into(),
            suggested: mended[start..mended.len() - end].into(),
            after: standing[standing.len() - end..].into(),
        }
    }
}

/// Applies the suggestion to `marks`, which begin at character `start`.
fn mend(marks: &mut [Marks], start: usize, Finding { at, fault, .. }: Finding) {
    let here = &mut marks[at - start];
    match fault {
        Fault::Missing(stop) => (here.stop, here.stop_outside) = (Some(stop), !stop.ends_sentence()),
        Fault::Wrong(stop) => here.stop = Some(stop),
        Fault::Extra => here.stop = None,
        Fault::Misplaced { to } => marks[to - start].stop = here.stop.take(),
        Fault::Unpaired(Mark::OpenTitle) => here.open_title = false,
        Fault::Unpaired(_) => here.close_title = false,
    }
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}
