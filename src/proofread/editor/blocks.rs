//! What a reader sees of a document, as far as its passages tell.

use std::ops::Range;

use crate::document::{Document, Edit, Form};

pub enum BlockKind {
    Prose,
    Heading,
}

pub struct Run {
    pub span: Range<usize>,
    pub text: String,
}

pub struct Block {
    pub kind: BlockKind,
    pub runs: Vec<Run>,
}

pub fn of(document: &Document) -> Vec<Block> {
    let (source, is_plain) = (document.source(), document.form() == Form::Plain);
    let run = |span: Range<usize>| Run { text: source[span.clone()].into(), span };
    let (mut blocks, mut shown) = (Vec::new(), 0);
    for passage in document.passages().iter().filter(|passage| !passage.is_note) {
        let whole = passage.spans[0].start..passage.spans[passage.text.len() - 1].end;
        let before = shown.min(whole.start)..whole.start;
        blocks.extend(is_plain.then(|| Block { kind: BlockKind::Heading, runs: vec![run(before)] }));
        shown = whole.end;
        let runs = if is_plain { vec![run(whole)] } else { passage.spans.iter().cloned().map(run).collect() };
        blocks.push(Block { kind: BlockKind::Prose, runs });
    }
    blocks
}

pub fn split_paragraph(document: &Document, at: usize) -> Option<Edit> {
    (document.form() == Form::Plain).then(|| Edit { span: at..at, text: "\n".into() })
}

pub fn join_paragraphs(document: &Document, span: Range<usize>) -> Option<Edit> {
    document.source()[span.clone()].trim().is_empty().then(|| Edit { span, text: String::new() })
}
