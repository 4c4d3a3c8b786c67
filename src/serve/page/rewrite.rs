//! Writes the page's marks into the source, changing or removing its own where the editor did.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::gaps;
use crate::document::{Document, Form, Passage, PlacedMark};
use crate::text::{Mark, Marks};

/// The byte offsets of some characters, and the gaps around them.
#[derive(Deserialize)]
pub struct Marked {
    offsets: Vec<usize>,
    marks: Vec<String>,
}

/// Bytes of the source, and the glyph that takes their place.
type Edit = (Range<usize>, Option<char>);

pub fn rewrite(document: &Document, sections: &[Marked]) -> String {
    let wanted =
        sections.iter().flat_map(|section| section.offsets.iter().copied().zip(gaps::read(&section.marks)));
    let wanted: FxHashMap<usize, Marks> = wanted.collect();
    let mut edits: Vec<Edit> = Vec::new();
    for passage in document.passages() {
        let own = passage.spans.iter().zip(&passage.text.marks);
        let marks: Vec<Marks> = own.map(|(span, own)| *wanted.get(&span.start).unwrap_or(own)).collect();
        let kept = amend(document, passage, &marks, &mut edits);
        edits.extend(kept.insertions(&marks).into_iter().map(|new| (new.byte..new.byte, Some(new.glyph))));
    }
    edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));

    let (source, mut text, mut copied) = (document.source(), String::new(), 0);
    for (bytes, glyph) in edits {
        text.push_str(&source[copied..bytes.start.max(copied)]);
        text.extend(glyph);
        copied = bytes.end.max(copied);
    }
    text + &source[copied..]
}

/// Edits the passage's own marks where `marks` differ, and returns it with those that are left.
fn amend(document: &Document, passage: &Passage, marks: &[Marks], edits: &mut Vec<Edit>) -> Passage {
    let mut kept = passage.clone();
    kept.text.marks.fill(Marks::default());
    kept.placed.clear();
    for placed in &passage.placed {
        let (own, wanted) = (passage.text.marks[placed.index], marks[placed.index]);
        let kept_marks = &mut kept.text.marks[placed.index];
        let mark = match placed.mark {
            Mark::Stop(_)
                if own.close_quotes.min(wanted.close_quotes) > 0
                    && own.stop_outside != wanted.stop_outside =>
            {
                None
            }
            Mark::Stop(_) if own.stop == wanted.stop => Some(placed.mark),
            // A changed stop takes the place of the old one, which may be beyond a note or a tag.
            Mark::Stop(_) => wanted.stop.filter(|_| kept_marks.stop.is_none()).map(Mark::Stop),
            Mark::OpenQuote => (kept_marks.open_quotes < wanted.open_quotes).then_some(placed.mark),
            Mark::CloseQuote => (own.close_quotes == wanted.close_quotes).then_some(placed.mark),
            Mark::OpenTitle => wanted.open_title.then_some(placed.mark),
            Mark::CloseTitle => wanted.close_title.then_some(placed.mark),
        };
        match mark {
            Some(Mark::Stop(stop)) if mark != Some(placed.mark) => {
                edits.push((glyph_bytes(document, placed), Some(stop.glyph())))
            }
            None => edits.push((glyph_bytes(document, placed), None)),
            Some(_) => {}
        }
        if let Some(mark) = mark {
            kept_marks.add(mark);
            kept.placed.push(PlacedMark { mark, ..placed.clone() });
        }
    }
    kept
}

/// The bytes of the mark itself, escaped or not, without the markup that its span may go on to hold.
pub fn glyph_bytes(document: &Document, placed: &PlacedMark) -> Range<usize> {
    let written = &document.source()[placed.span.clone()];
    let length = match written.as_bytes() {
        [b'\\', b'u', ..] => r"\u3002".len(),
        [b'\\', ..] => 2,
        [b'"', b'"', ..] if matches!(document.form(), Form::Csv | Form::Tsv) => 2,
        [b'&', ..] => written.find(';').map_or(written.len(), |end| end + 1),
        _ => written.chars().next().map_or(0, char::len_utf8),
    };
    placed.span.start..placed.span.start + length
}
