//! The `save` call: the file as it came in, with just what the page shows differently.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::file::File;
use super::paragraphs::outline;
use super::{Refusal, glyphs};
use crate::Punctuator;
use crate::document::{Document, Edit, Error, Passage, splice};
use crate::text::Mark;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    /// By the offset of a character or sign of the source.
    changes: BTreeMap<usize, Change>,
    /// The partings of the paragraphs that join the one before.
    joins: Vec<Range<usize>>,
}

/// What becomes of one character and its surroundings. In the file they read in this order.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    /// New text with its marks. A paragraph ends between each two strings.
    lead: Vec<String>,
    opening: String,
    /// What takes the character's place, if anything does.
    text: Option<String>,
    closing: String,
    tail: Vec<String>,
}

impl Change {
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.lead.iter().chain(&self.text).chain(&self.tail).chain([&self.opening, &self.closing])
    }
}

/// Edits at one place are made in the order of these fields.
#[derive(Default)]
struct Edits {
    closing: Vec<Edit>,
    tails: Vec<Edit>,
    leads: Vec<Edit>,
    opening: Vec<Edit>,
    characters: Vec<Edit>,
}

pub fn save(punctuator: &Punctuator, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let File { document, punctuator, request: Request { mut changes, joins } } =
        File::read(punctuator, body)?;
    let source = document.source();
    if !changes.values().flat_map(Change::texts).all(|text| document.form().can_hold(text)) {
        return Err(misfit());
    }
    let mut edits = Edits::default();
    for passage in document.passages() {
        let changed =
            passage.spans.iter().enumerate().filter_map(|(i, span)| Some((i, changes.remove(&span.start)?)));
        let changed: BTreeMap<usize, Change> = changed.collect();
        edits.mark(&punctuator, passage, &changed);
        for (&index, change) in &changed {
            edits.write(&document, passage.spans[index].clone(), outline(passage, index), change)?;
        }
    }
    // What is left stands outside the passages, as in a heading.
    for (offset, change) in changes {
        let sign = source.get(offset..).and_then(|rest| rest.chars().next()).ok_or_else(misfit)?;
        let span = offset..offset + sign.len_utf8();
        edits.opening.push(Edit::insertion(span.start, &change.opening));
        edits.closing.push(Edit::insertion(span.end, &change.closing));
        edits.write(&document, span.clone(), span, &change)?;
    }
    for between in joins {
        let join = document.join_paragraphs(between);
        edits.characters.push(join.ok_or_else(misfit)?);
    }
    let Edits { closing, tails, leads, opening, characters } = edits;
    let edits = [closing, tails, leads, opening, characters].into_iter().flatten().collect();
    Ok(document.pack(splice(source, 0, edits)).map_err(Error::from)?)
}

fn misfit() -> Refusal {
    Refusal::bad_request("a change does not fit the file")
}

impl Edits {
    /// The splicer finds the places of the marks, and each place takes the glyph that the page shows.
    fn mark(&mut self, punctuator: &Punctuator, passage: &Passage, changed: &BTreeMap<usize, Change>) {
        let mut marks = passage.text.marks.clone();
        let (mut stay, prepared) = (marks.clone(), punctuator.prepare(&passage.text));
        for (&index, change) in changed {
            marks[index] = glyphs::between(&change.opening, &change.closing);
            stay[index] = prepared.marks[index];
        }
        let changes = passage.changes_keeping(&stay, &marks, passage.quote_style());
        let removed: FxHashSet<usize> = changes.removed.iter().map(|glyph| glyph.start).collect();

        // For each side of a character: the bytes of its marks, and the glyphs that they have now.
        let mut places = BTreeMap::<(usize, bool), Vec<(Range<usize>, Option<char>)>>::new();
        for new in &changes.inserted {
            places.entry((new.index, new.mark.opens())).or_default().push((new.byte..new.byte, None));
        }
        for (placed, glyph) in passage.placed.iter().zip(glyphs::of_placed(passage)) {
            if changed.contains_key(&placed.index) && !removed.contains(&placed.glyph.start) {
                let side = places.entry((placed.index, placed.mark.opens())).or_default();
                side.push((placed.glyph.clone(), Some(glyph)));
            }
        }
        for ((index, opens), mut side) in places {
            let Change { opening, closing, .. } = &changed[&index];
            let (wanted, edits) =
                if opens { (opening, &mut self.opening) } else { (closing, &mut self.closing) };
            side.sort_by_key(|(span, _)| (span.start, span.end));
            let (mut wanted, count) = (wanted.chars(), side.len());
            for (number, (span, glyph)) in (1..).zip(side) {
                let text: String =
                    wanted.by_ref().take(if number == count { usize::MAX } else { 1 }).collect();
                edits.extend((!text.chars().eq(glyph)).then_some(Edit { span, text }));
            }
        }
        self.characters.extend(changes.removed.into_iter().map(Edit::removal));
    }

    /// Changes the character at `span`, and writes new text around its `outline`.
    fn write(
        &mut self,
        document: &Document,
        span: Range<usize>,
        outline: Range<usize>,
        change: &Change,
    ) -> Result<(), Refusal> {
        let mut tail = change.tail.clone();
        if let Some(mut text) = change.text.clone() {
            // Several characters typed in the place of one stay in its element, up to the first mark.
            if let Some(rest) = tail.first_mut().filter(|_| change.closing.is_empty()) {
                let word = rest.find(|c| Mark::from_char(c).is_some()).unwrap_or(rest.len());
                text.extend(rest.drain(..word));
            }
            self.characters.extend(document.retype(span, &text));
        }
        self.leads.extend(insert(document, outline.start, &change.lead)?);
        self.tails.extend(insert(document, outline.end, &tail)?);
        Ok(())
    }
}

fn insert(document: &Document, at: usize, paragraphs: &[String]) -> Result<Vec<Edit>, Refusal> {
    let mut edits = Vec::new();
    for (number, text) in paragraphs.iter().enumerate() {
        if number > 0 {
            let split = document
                .split_paragraph(at)
                .ok_or_else(|| Refusal::new("cannotSplit", [document.position(at).line]))?;
            edits.push(split);
        }
        if !text.is_empty() {
            edits.push(Edit::insertion(at, text));
        }
    }
    Ok(edits)
}
