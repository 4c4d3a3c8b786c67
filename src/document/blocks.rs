//! What a reader sees of a source: its paragraphs and headings, without markup.

use std::collections::VecDeque;
use std::ops::Range;

use super::builder::Seen;
use super::glyphs::tag_length;
use super::scan::{NOTE_CLOSE, NOTE_OPEN};
use super::transcript::Transcript;
use crate::text::Gap;

/// A longer run is cut, so that parting it between sections costs little.
const LONGEST_RUN: usize = 4 << 10;

/// A paragraph, a poem or a heading as it is shown, with its notes and the marks that it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    pub runs: Vec<Run>,
    /// False if it goes on in the next section of a stream.
    pub ends: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockKind {
    #[default]
    Prose,
    Verse,
    Heading,
}

/// Either a copy of the bytes of `span`, or the one character that they stand for: an escape, a rare
/// character, a bracket around a note that markup sets apart, or a line break, whose span is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub span: Range<usize>,
    pub text: String,
}

impl Run {
    /// What it shows of the bytes in `range`.
    pub(super) fn within(&self, range: &Range<usize>) -> &str {
        let offset = |at: usize| at.clamp(self.span.start, self.span.end) - self.span.start;
        match self.text.get(offset(range.start)..offset(range.end)) {
            Some(part) if self.text.len() == self.span.len() => part,
            _ if range.contains(&self.span.start) => &self.text,
            _ => "",
        }
    }
}

enum Step {
    Run(Run),
    LineEnd(usize, BlockKind),
    End(BlockKind),
}

/// Gathers blocks from what the builder has seen.
#[derive(Default)]
pub struct Blocks {
    steps: VecDeque<Step>,
    /// The offset in the source after the last run.
    end: usize,
    /// The block that was last handed over goes on.
    is_open: bool,
    in_woodblock: bool,
}

impl Blocks {
    /// In a woodblock text, a slash only parts the two rows of a note.
    pub fn new(in_woodblock: bool) -> Self {
        Self { in_woodblock, ..Self::default() }
    }

    pub fn add(&mut self, seen: Seen, transcript: &Transcript) {
        let step = match seen {
            Seen::Text(range) => return self.text(range, transcript),
            Seen::LineEnd(Gap::Pause) => Step::LineEnd(self.end, BlockKind::Verse),
            Seen::LineEnd(gap) if gap.suggests_paragraph() => Step::LineEnd(self.end, BlockKind::Prose),
            Seen::LineEnd(_) => return,
            Seen::End { is_heading } => {
                Step::End(if is_heading { BlockKind::Heading } else { BlockKind::Prose })
            }
        };
        self.steps.push_back(step);
    }

    fn text(&mut self, range: Range<usize>, transcript: &Transcript) {
        let (text, start) = transcript.held(range);
        let mut shown = 0;
        // Each of the characters below begins with one of these bytes.
        let suspects =
            text.bytes().enumerate().filter(|(_, byte)| matches!(byte, ..b' ' | b'<' | b'/' | 0xc2));
        for (at, _) in suspects {
            let rest = &text[at..];
            let (length, sign) = match rest.chars().next().unwrap_or_default() {
                _ if at < shown => continue,
                '<' => match tag_length(rest) {
                    Some(length) => (length, None),
                    None => continue,
                },
                '/' if self.in_woodblock => (1, None),
                '¶' => ('¶'.len_utf8(), None),
                '\n' | '\r' => (1, None),
                NOTE_OPEN => (1, Some("（")),
                NOTE_CLOSE => (1, Some("）")),
                _ => continue,
            };
            self.runs(start + shown..start + at, None, transcript);
            if sign.is_some() {
                self.runs(start + at..start + at + length, sign, transcript);
            }
            shown = at + length;
        }
        self.runs(start + shown..start + text.len(), None, transcript);
    }

    fn runs(&mut self, range: Range<usize>, sign: Option<&str>, transcript: &Transcript) {
        for piece in transcript.map.pieces(range.clone()) {
            let (mut at, end) = (range.start.max(piece.text.start), range.end.min(piece.text.end));
            let most = if piece.text.len() == piece.source.len() { LONGEST_RUN } else { 1 };
            while at < end {
                let text = transcript.held(at..end).0;
                let text = &text[..text.ceil_char_boundary(most)];
                let span = piece.source_at(at)..piece.source_at(at + text.len());
                at += text.len();
                self.end = if at == piece.text.end { piece.outer.end } else { span.end };
                self.steps.push_back(Step::Run(Run { span, text: sign.unwrap_or(text).into() }));
            }
        }
    }

    /// Hands over what is shown of the source before byte `end`.
    pub fn take_before(&mut self, end: usize) -> Vec<Block> {
        let (mut blocks, mut block) = (Vec::new(), Block::default());
        let is_due = |step: &mut Step| !matches!(step, Step::Run(run) if run.span.start >= end);
        while let Some(step) = self.steps.pop_front_if(is_due) {
            match step {
                Step::Run(mut run) => {
                    if run.span.end > end && run.text.len() == run.span.len() {
                        let text = run.text.split_off(end - run.span.start);
                        self.steps.push_front(Step::Run(Run { span: end..run.span.end, text }));
                        run.span.end = end;
                    }
                    block.runs.push(run);
                    self.is_open = true;
                }
                _ if !self.is_open => {}
                Step::LineEnd(at, kind) => {
                    block.kind = block.kind.max(kind);
                    block.runs.push(Run { span: at..at, text: "\n".into() });
                }
                Step::End(kind) => {
                    while block.runs.pop_if(|run| run.text == "\n").is_some() {}
                    (block.kind, block.ends, self.is_open) = (block.kind.max(kind), true, false);
                    blocks.push(std::mem::take(&mut block));
                }
            }
        }
        blocks.extend((!block.runs.is_empty()).then_some(block));
        blocks
    }
}
