//! The page's paragraphs: a document's blocks, with the passages' characters told from the signs around them.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use serde::Serialize;

use super::blocks::{self, Block, BlockKind, Run};
use crate::document::{Document, Passage};

#[derive(Serialize)]
pub struct Paragraph {
    kind: &'static str,
    pieces: Vec<Piece>,
    /// Whether the form lets a paragraph be ended inside this one.
    splits: bool,
    /// The bytes that part it from the paragraph before, if the form lets the two be joined.
    parting: Option<Range<usize>>,
    /// The bytes from its first sign to its last, if it has characters of a passage that is no note.
    #[serde(skip)]
    reach: Option<Range<usize>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Piece {
    /// The lines suggest that a paragraph ends here, provided that a sentence does.
    Rest,
    /// A passage, and a range of its characters.
    #[serde(untagged)]
    Characters(usize, usize, usize),
    /// Something that the model does not read. It can be edited if the source has it just so, at `offset`.
    #[serde(untagged)]
    Sign { text: char, offset: Option<usize> },
}

impl Piece {
    fn is_blank(&self) -> bool {
        matches!(self, Self::Sign { text, .. } if text.is_whitespace())
    }
}

pub fn lay_out(document: &Document) -> Vec<Paragraph> {
    let mut reader = Reader::new(document);
    let blocks = blocks::of(document).into_iter().map(|block| reader.paragraph(&block));
    let mut paragraphs: Vec<_> = blocks.filter(|paragraph| !paragraph.pieces.is_empty()).collect();
    let mut last_end = None;
    for Paragraph { reach, parting, .. } in &mut paragraphs {
        let between = last_end.zip(reach.as_ref()).map(|(end, reach)| end..reach.start);
        *parting = between.filter(|bytes| {
            bytes.start <= bytes.end && blocks::join_paragraphs(document, bytes.clone()).is_some()
        });
        last_end = reach.as_ref().map(|reach| reach.end);
    }
    paragraphs
}

/// Goes through the characters and marks of all passages in the order of the source.
struct Reader<'a> {
    document: &'a Document,
    /// Each as its passage and its index.
    characters: Peekable<vec::IntoIter<(usize, usize)>>,
    marks: Peekable<vec::IntoIter<Range<usize>>>,
    /// Where the last character ends.
    taken: usize,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document) -> Self {
        let passages = document.passages();
        let of_passage =
            |(number, passage): (usize, &Passage)| (0..passage.text.len()).map(move |i| (number, i));
        let mut characters: Vec<_> = passages.iter().enumerate().flat_map(of_passage).collect();
        characters.sort_by_key(|&(number, index)| passages[number].spans[index].start);
        let placed = passages.iter().flat_map(|passage| &passage.placed);
        let mut marks: Vec<_> = placed.map(|placed| placed.glyph.clone()).collect();
        marks.sort_by_key(|glyph| glyph.start);
        Self {
            document,
            characters: characters.into_iter().peekable(),
            marks: marks.into_iter().peekable(),
            taken: 0,
        }
    }

    fn paragraph(&mut self, block: &Block) -> Paragraph {
        let mut pieces = Vec::new();
        for (text, span, is_literal) in block.runs.iter().flat_map(|run| signs(self.document.source(), run)) {
            self.take_characters(span.end, &mut pieces);
            while self.marks.next_if(|glyph| glyph.end <= span.start).is_some() {}
            let is_mark = self.marks.peek().is_some_and(|glyph| glyph.start < span.end);
            if (span.is_empty() || (span.start >= self.taken && !is_mark)) && text != '\u{feff}' {
                pieces.push(Piece::Sign { text, offset: is_literal.then_some(span.start) });
            }
        }
        pieces.truncate(pieces.iter().rposition(|piece| !piece.is_blank()).map_or(0, |last| last + 1));
        pieces.drain(..pieces.iter().take_while(|piece| piece.is_blank()).count());

        let passages = self.document.passages();
        let bytes = |piece: &Piece| match *piece {
            Piece::Characters(number, from, to) => {
                Some(outline(&passages[number], from).start..outline(&passages[number], to - 1).end)
            }
            Piece::Sign { text, offset } => offset.map(|start| start..start + text.len_utf8()),
            Piece::Rest => None,
        };
        let own = pieces
            .iter()
            .find(|piece| matches!(piece, Piece::Characters(number, ..) if !passages[*number].is_note));
        let reach = pieces.iter().filter_map(bytes).reduce(|all, next| all.start..all.end.max(next.end));
        let kind = match block.kind {
            BlockKind::Heading => "heading",
            BlockKind::Prose => "prose",
        };
        let splits =
            own.and_then(bytes).is_some_and(|run| blocks::split_paragraph(self.document, run.end).is_some());
        Paragraph { kind, splits, parting: None, reach: own.and(reach), pieces }
    }

    /// Adds the characters that begin before `end`.
    fn take_characters(&mut self, end: usize, pieces: &mut Vec<Piece>) {
        let passages = self.document.passages();
        while let Some((number, index)) = self.characters.next_if(|&(n, i)| passages[n].spans[i].start < end)
        {
            let Passage { text, spans, .. } = &passages[number];
            let skipped = &self.document.source()[self.taken.min(spans[index].start)..spans[index].start];
            if index > 0 && text.gaps[index - 1].suggests_paragraph() && skipped.contains(['\n', '\r']) {
                pieces.extend(pieces.last().filter(|last| !last.is_blank()).map(|_| Piece::Rest));
            }
            match pieces.last_mut() {
                Some(Piece::Characters(last, _, to)) if *last == number => *to += 1,
                _ => pieces.push(Piece::Characters(number, index, index + 1)),
            }
            self.taken = self.taken.max(spans[index].end);
        }
    }
}

/// Each sign of a run with its bytes, and whether the source has it just so.
fn signs<'a>(source: &str, run: &'a Run) -> impl Iterator<Item = (char, Range<usize>, bool)> + use<'a> {
    let is_literal = source[run.span.clone()] == run.text;
    run.text.char_indices().map(move |(at, c)| {
        let start = run.span.start + at;
        (c, if is_literal { start..start + c.len_utf8() } else { run.span.clone() }, is_literal)
    })
}

/// The bytes of a character together with the marks that the source has around it.
pub fn outline(passage: &Passage, index: usize) -> Range<usize> {
    let spans = passage.placed_at(index).iter().map(|placed| &placed.span);
    spans.fold(passage.spans[index].clone(), |all, span| all.start.min(span.start)..all.end.max(span.end))
}
