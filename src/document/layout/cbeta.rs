//! CBETA's text files, in which each line is headed by its place in the canon.

use std::sync::LazyLock;

use regex::Regex;

use super::markup::{Block, Kind, Setting, Stretch};
use crate::document::glyphs::is_han;

/// A longer item of a list is running text, not an entry of the contents.
const LONGEST_ENTRY: usize = 14;

/// `T08n0235_p0748c17║` in the plain edition. Basic Markup has three flags in place of the bar.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"^\x{feff}?[A-Z]{1,2}[0-9]{2,3}n[A-Za-z0-9][0-9]{3}[A-Za-z_]?p[a-z0-9][0-9]{3}[a-z][0-9]{2}";
    Regex::new(&format!(r"{place}(?:(?:\([0-9]+\))?║|(?<flags>[A-Za-z0-9_#=]{{3}}))"))
        .expect("the pattern is valid")
});

/// Follows the blocks of Basic Markup from line to line.
#[derive(Default)]
pub struct Cbeta {
    block: Option<Block>,
}

impl Cbeta {
    /// The parts of `line`, if it has a head.
    pub fn split(&mut self, line: &str) -> Option<Vec<Stretch>> {
        let head = HEAD.captures(line)?;
        let mut start = head[0].len();
        let flags = head.name("flags").map(|flags| flags.as_str());
        if line[start..].trim().is_empty() {
            // Where flags begin the paragraphs, an empty line may stand inside one.
            let kind = if self.block == Some(Block::Prose) { Kind::Transparent } else { Kind::Parting };
            return Some(vec![Stretch::other(kind, line.len())]);
        }
        let Some(flags) = flags else {
            return Some(vec![Stretch::text(start..line.len(), Setting::Column)]);
        };

        let mut stretches = Vec::new();
        match flags.chars().rev().find_map(|flag| block_of_flag(flag, &line[start..])) {
            Some(Block::Verse) if self.block == Some(Block::Verse) => {}
            Some(block) => self.begin(block, start, &mut stretches),
            None => {}
        }
        for (at, _) in line.match_indices('<') {
            if let Some(block) = block_of_tag(&line[at + 1..]) {
                stretches.push(self.text(start..at));
                // Each line of a poem has a tag of its own.
                if block != Block::Verse || self.block != Some(block) {
                    self.begin(block, at, &mut stretches);
                }
                start = at;
            }
        }
        stretches.push(self.text(start..line.len()));
        // The last line of a poem is flagged in lower case.
        if flags.contains('s') {
            self.begin(Block::Prose, line.len(), &mut stretches);
        }
        Some(stretches)
    }

    fn begin(&mut self, block: Block, at: usize, stretches: &mut Vec<Stretch>) {
        self.block = Some(block);
        stretches.push(Stretch::other(Kind::Parting, at));
    }

    fn text(&self, range: std::ops::Range<usize>) -> Stretch {
        Stretch::text(range, Setting::Marked(self.block.unwrap_or(Block::Prose)))
    }
}

/// The block that a flag begins, given the text that follows.
fn block_of_flag(flag: char, text: &str) -> Option<Block> {
    match flag {
        'P' | 'Z' => Some(Block::Prose),
        'S' | 's' => Some(Block::Verse),
        'I' if text.chars().filter(|&c| is_han(c)).count() > LONGEST_ENTRY => Some(Block::Prose),
        // Titles, bylines, the names of scrolls, numbers, items of lists and tables.
        'Q' | 'X' | 'x' | 'A' | 'B' | 'C' | 'E' | 'Y' | 'J' | 'j' | 'N' | 'I' | 'r' | 'F' | 'f' => {
            Some(Block::Heading)
        }
        _ => None,
    }
}

/// The block that begins at a tag, given the text after its `<`.
fn block_of_tag(tag: &str) -> Option<Block> {
    match &tag[..tag.find(|c: char| !c.is_ascii_alphabetic() && c != '/')?] {
        "p" if tag.starts_with("p=h") => Some(Block::Heading),
        "p" | "z" | "w" | "a" | "o" | "u" | "/T" | "/Q" => Some(Block::Prose),
        "T" | "TL" => Some(Block::Verse),
        "d" | "c" => Some(Block::Heading),
        name if name.len() == 1 => name.chars().find_map(|flag| block_of_flag(flag, tag.split('<').next()?)),
        _ => None,
    }
}
