//! Writes the page's marks into the source, changing or removing its own where the editor did.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::gaps;
use crate::document::{Document, splice};
use crate::text::Marks;

/// The byte offsets of some characters, and the gaps around them.
#[derive(Deserialize)]
pub struct Marked {
    offsets: Vec<usize>,
    marks: Vec<String>,
}

pub fn rewrite(document: &Document, sections: &[Marked]) -> String {
    let wanted =
        sections.iter().flat_map(|section| section.offsets.iter().copied().zip(gaps::read(&section.marks)));
    let wanted: FxHashMap<usize, Marks> = wanted.collect();
    let mut edits = Vec::new();
    for passage in document.passages() {
        let own = passage.spans.iter().zip(&passage.text.marks);
        let marks: Vec<Marks> = own.map(|(span, own)| *wanted.get(&span.start).unwrap_or(own)).collect();
        edits.extend(passage.changes(&marks, passage.quote_style()).into_edits());
    }
    splice(document.source(), 0, edits)
}
