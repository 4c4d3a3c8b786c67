//! The little markup that plain text has: `#` before a heading, and tabs between cells.

use super::markup::{Block, Kind, Setting, Stretch};
use crate::document::scan::{MASK, MASK_ITEM};

/// A cell this short, beside another, names or numbers it.
const LONGEST_LABEL: usize = 12;
/// Tabs between cells that are all of these lengths set apart lines of verse.
const VERSE_LINE: std::ops::RangeInclusive<usize> = 3..=9;

pub fn split(line: &str) -> Vec<Stretch> {
    let body = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | MASK));
    if body.is_empty() {
        vec![Stretch::other(Kind::Blank, line.len())]
    } else if body.starts_with('#') {
        vec![Stretch::other(Kind::Parting, line.len())]
    } else if body.starts_with(MASK_ITEM) {
        vec![Stretch::other(Kind::Parting, 0), Stretch::text(0..line.len(), Setting::Unknown)]
    } else if body.contains('\t') && !body.split('\t').map(length).all(|n| n == 0 || VERSE_LINE.contains(&n))
    {
        cells(line, 0)
    } else {
        vec![Stretch::text(0..line.len(), Setting::Unknown)]
    }
}

fn length(cell: &str) -> usize {
    cell.trim().chars().count()
}

/// The cells from `start` on. Each is a text of its own, so that no pair of marks joins two.
pub fn cells(line: &str, mut start: usize) -> Vec<Stretch> {
    let longest = line.split('\t').map(length).max().unwrap_or(0);
    let mut stretches = Vec::from_iter((start < line.len()).then_some(Stretch::other(Kind::Parting, start)));
    for cell in line[start..].split_inclusive('\t') {
        let is_label = length(cell) <= LONGEST_LABEL && length(cell) < longest.max(*VERSE_LINE.start() + 2);
        let block = if is_label { Block::Heading } else { Block::Prose };
        let end = start + cell.len();
        stretches
            .extend([Stretch::text(start..end, Setting::Marked(block)), Stretch::other(Kind::Parting, end)]);
        start = end;
    }
    stretches
}
