//! The lines around the one that is being judged.

use std::collections::VecDeque;

use super::line::{Line, PARTED};
use crate::document::glyphs::{asks_respect, is_respected};

/// The lines that have been judged, and the window that begins with the next one.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub behind: &'a VecDeque<Line>,
    pub window: &'a [Line],
}

impl<'a> Page<'a> {
    pub fn lines(self) -> impl Iterator<Item = &'a Line> + Clone {
        self.behind.iter().chain(self.window)
    }

    /// Each line but the first, after the one before it.
    pub fn pairs(self) -> impl Iterator<Item = (&'a Line, &'a Line)> {
        self.lines().zip(self.lines().skip(1))
    }

    /// The number of blank lines that follows every line hereabouts, as some OCR programs write them.
    pub fn spacing(self) -> usize {
        let near = self.pairs().skip(self.behind.len().saturating_sub(3)).take(8);
        let (count, spaced) = near.fold((0, 0), |(count, spaced), (_, line)| {
            (count + 1, spaced + usize::from((1..PARTED).contains(&line.spacing)))
        });
        usize::from(spaced * 8 >= count * 7)
    }
}

/// Whether `line` breaks off before a word that is raised out of respect: 謹奉⏎敕.
pub fn leads_to_respect(line: &Line, next: &Line) -> bool {
    !line.ends_sentence && line.words.ends_with(asks_respect) && next.words.starts_with(is_respected)
}
