//! The little markup that plain text has: `#` before a heading, and tabs between cells.

use super::headings::has_sentence_words;
use super::markup::{Block, Kind, Setting, Stretch};
use crate::document::glyphs::is_han;

/// A cell this short, beside a longer one, names or numbers it.
const LONGEST_LABEL: usize = 12;
const SHORTEST_TEXT: usize = 5;

pub fn split(line: &str) -> Vec<Stretch> {
    let body = line.trim_start_matches('\u{feff}').trim();
    if body.is_empty() {
        vec![Stretch::other(Kind::Blank, line.len())]
    } else if body.starts_with('#') {
        vec![Stretch::other(Kind::Parting, line.len())]
    } else if body.contains('\t') && !is_verse(body) {
        cells(line, 0)
    } else {
        vec![Stretch::text(0..line.len(), Setting::Unknown)]
    }
}

/// Whether the tabs set apart lines of verse.
fn is_verse(line: &str) -> bool {
    [4, 5, 7].iter().any(|&usual| line.split('\t').map(length).all(|length| length == 0 || length == usual))
}

fn length(cell: &str) -> usize {
    cell.chars().filter(|&c| is_han(c)).count()
}

/// The cells from `start` on. Each is a text of its own, so that no pair of marks joins two.
pub fn cells(line: &str, mut start: usize) -> Vec<Stretch> {
    let longest = line.split('\t').map(length).max().unwrap_or(0);
    let mut stretches = Vec::from_iter((start < line.len()).then_some(Stretch::other(Kind::Parting, start)));
    for cell in line[start..].split_inclusive('\t') {
        let is_label = length(cell) <= LONGEST_LABEL
            && length(cell) < longest.max(SHORTEST_TEXT)
            && !has_sentence_words(cell.trim());
        let block = if is_label { Block::Heading } else { Block::Prose };
        let end = start + cell.len();
        stretches
            .extend([Stretch::text(start..end, Setting::Marked(block)), Stretch::other(Kind::Parting, end)]);
        start = end;
    }
    stretches
}
