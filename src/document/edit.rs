//! Changing the marks in a source: the one place that splices.

use std::ops::Range;

use super::{Insertion, Passage, PlacedMark};
use crate::text::{Mark, Marks, QuoteStyle};

/// Bytes of a source, and what takes their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn insertion(byte: usize, text: impl Into<String>) -> Self {
        Self { span: byte..byte, text: text.into() }
    }

    pub fn removal(span: Range<usize>) -> Self {
        Self { span, text: String::new() }
    }
}

/// What turns the marks that a passage has into others.
#[derive(Default)]
pub(crate) struct Changes {
    /// The bytes of each mark that goes.
    pub removed: Vec<Range<usize>>,
    pub inserted: Vec<Insertion>,
}

impl Changes {
    pub fn into_edits(self) -> impl Iterator<Item = Edit> {
        let inserted = self.inserted.into_iter().map(|new| Edit::insertion(new.byte, new.glyph));
        self.removed.into_iter().map(Edit::removal).chain(inserted)
    }
}

/// `source`, which begins at offset `base`, with `edits` made. Insertions at one place keep their order.
pub(crate) fn splice(source: &str, base: usize, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut text, mut copied) = (String::with_capacity(source.len() + 3 * edits.len()), 0);
    for Edit { span, text: new } in edits {
        text.push_str(&source[copied..copied.max(span.start - base)]);
        text.push_str(&new);
        copied = copied.max(span.end - base);
    }
    text + &source[copied..]
}

impl Passage {
    /// How to give the body `marks`, one for each character. New quotation marks are in `style`.
    pub(crate) fn changes(&self, marks: &[Marks], style: QuoteStyle) -> Changes {
        self.changes_keeping(&self.text.marks, marks, style)
    }

    /// The same, but any mark that is not among those that `stay` is written afresh.
    pub(crate) fn changes_keeping(&self, stay: &[Marks], marks: &[Marks], style: QuoteStyle) -> Changes {
        let mut changes = Changes::default();
        let mut kept_marks = vec![Marks::default(); marks.len()];
        let mut kept = Vec::with_capacity(self.placed.len());
        let body = self.text.body();
        for placed in self.placed.iter().filter(|placed| body.contains(&placed.index)) {
            let PlacedMark { index, ref glyph, .. } = *placed;
            let (own, wanted, kept_here) = (self.text.marks[index], marks[index], &mut kept_marks[index]);
            if stay[index].has_kind_of(placed.mark) && survives(placed.mark, own, wanted, *kept_here) {
                kept_here.add(placed.mark);
                kept.push(placed.clone());
                continue;
            }
            changes.removed.push(glyph.clone());
            // A changed stop takes the place of the old one, which may be beyond a note or a tag.
            if let (Mark::Stop(_), Some(stop), None) = (placed.mark, wanted.stop, kept_here.stop)
                && !changes_sides(own, wanted)
            {
                let mark = Mark::Stop(stop);
                changes.inserted.push(Insertion { byte: glyph.end, index, mark, glyph: stop.glyph() });
                kept_here.add(mark);
                kept.push(PlacedMark { mark, ..placed.clone() });
            }
        }
        changes.inserted.extend(self.insertions_among(&kept_marks, &kept, marks, style));
        changes
    }
}

/// Whether `mark` is left when a character's marks go from `own` to `wanted`, after those `kept` so far.
fn survives(mark: Mark, own: Marks, wanted: Marks, kept: Marks) -> bool {
    match mark {
        Mark::Stop(_) => own.stop == wanted.stop && !changes_sides(own, wanted),
        Mark::OpenQuote => kept.open_quotes < wanted.open_quotes,
        Mark::CloseQuote => own.close_quotes == wanted.close_quotes,
        Mark::OpenTitle | Mark::CloseTitle => wanted.has_kind_of(mark),
    }
}

/// Whether the stop goes from inside a closing quotation mark to outside it, or back.
fn changes_sides(own: Marks, wanted: Marks) -> bool {
    own.close_quotes.min(wanted.close_quotes) > 0 && own.stop_outside != wanted.stop_outside
}
