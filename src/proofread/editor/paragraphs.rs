//! The page's paragraphs: a document's blocks, with the passages' characters told from the signs around them.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use serde::Serialize;

use crate::document::{Block, BlockKind, Document, Passage, Run};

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
    fn ends_line(&self) -> bool {
        matches!(self, Self::Rest | Self::Sign { text: '\n', .. })
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Sign { text, .. } if text.is_whitespace())
    }
}

pub fn lay_out(document: &Document) -> Vec<Paragraph> {
    let mut reader = Reader::new(document);
    let (mut paragraphs, mut last_title) = (Vec::new(), None);
    for block in document.blocks() {
        let title = reader.next_title();
        let paragraph = reader.paragraph(block);
        if paragraph.reach.is_some() && std::mem::replace(&mut last_title, title) != title {
            paragraphs.extend(title.map(heading));
        }
        paragraphs.extend((!paragraph.pieces.is_empty()).then_some(paragraph));
    }
    let mut last_end = None;
    for Paragraph { reach, parting, .. } in &mut paragraphs {
        let between = last_end.zip(reach.as_ref()).map(|(end, reach)| end..reach.start);
        *parting = between
            .filter(|bytes| bytes.start <= bytes.end && document.join_paragraphs(bytes.clone()).is_some());
        last_end = reach.as_ref().map(|reach| reach.end);
    }
    paragraphs
}

fn heading(title: &str) -> Paragraph {
    let pieces = title.chars().map(|text| Piece::Sign { text, offset: None }).collect();
    Paragraph { kind: "heading", pieces, splits: false, parting: None, reach: None }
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

    /// That of the record which holds the next character.
    fn next_title(&mut self) -> Option<&'a str> {
        self.document.passages()[self.characters.peek()?.0].record.as_ref()?.title.as_deref()
    }

    fn paragraph(&mut self, block: &Block) -> Paragraph {
        let mut pieces = Vec::new();
        for (text, span, is_literal) in block.runs.iter().flat_map(|run| signs(self.document.source(), run)) {
            self.take_characters(span.end, &mut pieces);
            while self.marks.next_if(|glyph| glyph.end <= span.start).is_some() {}
            let is_mark = self.marks.peek().is_some_and(|glyph| glyph.start < span.end);
            // A character's span may reach round a note.
            if text == '（' {
                self.taken = self.taken.min(span.start);
            }
            let is_indent = text.is_whitespace() && pieces.last().is_none_or(Piece::ends_line);
            if is_indent || text == '\u{feff}' || (!span.is_empty() && (span.start < self.taken || is_mark)) {
                continue;
            }
            let is_rest = text == '\n' && block.kind == BlockKind::Prose;
            pieces.push(if is_rest {
                Piece::Rest
            } else {
                Piece::Sign { text, offset: is_literal.then_some(span.start) }
            });
        }
        pieces.truncate(pieces.iter().rposition(|piece| !piece.is_blank()).map_or(0, |last| last + 1));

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
            BlockKind::Verse => "verse",
            BlockKind::Prose => "prose",
        };
        let splits = own.and_then(bytes).is_some_and(|run| self.document.split_paragraph(run.end).is_some());
        Paragraph { kind, splits, parting: None, reach: own.and(reach), pieces }
    }

    /// Adds the characters that begin before `end`.
    fn take_characters(&mut self, end: usize, pieces: &mut Vec<Piece>) {
        let passages = self.document.passages();
        while let Some((number, index)) = self.characters.next_if(|&(n, i)| passages[n].spans[i].start < end)
        {
            match pieces.last_mut() {
                Some(Piece::Characters(last, _, to)) if *last == number => *to += 1,
                _ => pieces.push(Piece::Characters(number, index, index + 1)),
            }
            self.taken = passages[number].spans[index].end;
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
