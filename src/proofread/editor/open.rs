//! The `open` call: what is in a file, before any model has read it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Refusal;
use super::file::File;
use super::paragraphs::{self, Paragraph};
use super::section::Section;
use crate::Punctuator;
use crate::decode::has_only_circles;
use crate::document::{Document, Form, Passage};

#[derive(Serialize)]
pub struct Opened {
    form: Form,
    /// For naming a text that was pasted.
    extension: &'static str,
    /// The file is a zip, so its bytes are no text to copy.
    container: bool,
    /// Most of it is punctuated in the old way.
    circles: bool,
    passages: Vec<Shown>,
    paragraphs: Vec<Paragraph>,
}

/// A passage, and how to show it.
#[derive(Serialize)]
struct Shown {
    sections: Vec<Section>,
    /// Where each character begins in the source, which names it for good.
    offsets: Vec<usize>,
    /// How the source shows those characters that the model reads as others.
    spellings: BTreeMap<usize, String>,
    note: bool,
}

pub fn open(punctuator: &Punctuator, body: &[u8]) -> Result<Opened, Refusal> {
    let File { document, punctuator, request: () } = File::read(punctuator, body)?;
    let texts = document.passages().iter().map(|passage| &passage.text);
    let circled: usize = texts.clone().filter(|text| has_only_circles(text)).map(|text| text.len()).sum();
    let characters: usize = texts.map(|text| text.len()).sum();
    if characters == 0 {
        return Err(Refusal::new("empty", [""; 0]));
    }
    Ok(Opened {
        form: document.form(),
        extension: document.form().extension(),
        container: document.form().is_container(),
        circles: 2 * circled > characters,
        passages: document.passages().iter().map(|passage| show(&document, &punctuator, passage)).collect(),
        paragraphs: paragraphs::lay_out(&document),
    })
}

fn show(document: &Document, punctuator: &Punctuator, passage: &Passage) -> Shown {
    let spelling = |(index, (span, &c)): (usize, (&std::ops::Range<usize>, &char))| {
        let is_other = |shown: &str| !shown.is_empty() && !shown.chars().eq([c]);
        let shown = is_other(&document.source()[span.clone()]).then(|| document.spelling(span))?;
        is_other(&shown).then(|| (index, shown.replace(['\n', '\r'], "")))
    };
    Shown {
        sections: Section::all_of(passage, punctuator),
        offsets: passage.spans.iter().map(|span| span.start).collect(),
        spellings: passage.spans.iter().zip(&passage.text.chars).enumerate().filter_map(spelling).collect(),
        note: passage.is_note,
    }
}
