//! What markup says about a line, before the line is measured.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Nothing but spaces.
    Blank,
    /// Markup that ends a paragraph for certain.
    Parting,
    /// A page mark or a comment, which the text runs across.
    Transparent,
}

/// What the lines between two partings are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Prose,
    Verse,
    Heading,
}

/// What is known of a line of text without looking at its neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Setting {
    #[default]
    Unknown,
    /// It is a column of a printed page.
    Column,
    /// It is the rest of a column, of which an earlier paragraph may have had the start.
    RestOfColumn,
    /// It ends where no column did, because an editor has broken the line there or a page ends.
    Phrase,
    Marked(Block),
}

/// A line, or a part of one that markup sets apart.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub range: Range<usize>,
    pub kind: Kind,
    pub setting: Setting,
}

impl Stretch {
    pub fn text(range: Range<usize>, setting: Setting) -> Self {
        Self { range, kind: Kind::Text, setting }
    }

    /// Something other than text, which ends at `end`.
    pub fn other(kind: Kind, end: usize) -> Self {
        Self { range: end..end, kind, setting: Setting::Unknown }
    }
}
