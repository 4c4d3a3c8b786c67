//! A fault as its reader needs it: where it is in the file, and the words around it.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::document::{Document, Edit, PlacedMark};
use crate::proofread::written::Written;

/// The characters quoted on each side of a finding.
const CONTEXT: usize = 8;

/// What is wrong at a place, or how another edition differs there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A stop belongs in an empty gap.
    Missing,
    /// A stop does not belong where it is.
    Extra,
    /// A stop belongs one character earlier or later.
    Misplaced,
    /// Another stop belongs here.
    Wrong,
    /// Two stops stand in a row.
    Doubled,
    /// A quotation or title mark has no partner.
    Unpaired,
    /// The two marks of a pair differ in shape.
    Mismatched,
    /// House style does not allow the mark.
    Style,
    /// Two editions have the same stop and different quotation marks.
    Quote,
    /// Two editions differ only in their title marks.
    Title,
}

impl Kind {
    /// The name in lower case, as records have it.
    ///
    /// ```
    /// assert_eq!(judou::check::Kind::Unpaired.name(), "unpaired");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Misplaced => "misplaced",
            Self::Wrong => "wrong",
            Self::Doubled => "doubled",
            Self::Unpaired => "unpaired",
            Self::Mismatched => "mismatched",
            Self::Style => "style",
            Self::Quote => "quote",
            Self::Title => "title",
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The record that `check --format jsonl` prints and the JSON API answers with.
///
/// The passage reads `before`, `found`, `after`; it should read `before`, `suggested`, `after`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Where `found` starts. Lines and columns count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    /// The same place as an offset into the input as UTF-8.
    pub byte: usize,
    pub kind: Kind,
    /// The probability that the text has a fault here.
    pub confidence: f32,
    pub before: String,
    pub found: String,
    pub suggested: String,
    pub after: String,
    /// The same place as an offset in code points.
    pub char: usize,
}

impl Finding {
    /// The surest first, and equals in the order of the file.
    pub(crate) fn by_rank(&self, other: &Self) -> Ordering {
        other.confidence.total_cmp(&self.confidence).then(self.byte.cmp(&other.byte))
    }
}

/// A fault, and the edits to the source that mend it.
#[derive(Clone, Debug)]
pub(super) struct Remedy {
    pub kind: Kind,
    pub confidence: f32,
    pub edits: Vec<Edit>,
    /// The bytes that the finding shows as found.
    pub extent: Range<usize>,
}

impl Remedy {
    /// For a fault that is counted and not guessed. The finding shows `marks` and all that changes.
    pub fn certain(kind: Kind, marks: &[&PlacedMark], edits: Vec<Edit>) -> Self {
        Self::new(kind, 1.0, marks, edits)
    }

    pub fn new(kind: Kind, confidence: f32, marks: &[&PlacedMark], edits: Vec<Edit>) -> Self {
        let spans = edits.iter().map(|edit| &edit.span).chain(marks.iter().map(|mark| &mark.glyph));
        let extent = spans.cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        Self { kind, confidence, edits, extent }
    }

    pub fn finding(&self, document: &Document, written: &Written) -> Finding {
        let Range { start, end } = self.extent;
        let gaps = written.gap_at(start).saturating_sub(CONTEXT)..written.gap_at(end) + CONTEXT + 1;
        let signs: Vec<(usize, char)> = written.signs(gaps).collect();
        let (before, rest) = signs.split_at(signs.partition_point(|sign| sign.0 < start));
        let (found, after) = rest.split_at(rest.partition_point(|sign| sign.0 < end));

        let inserted = self.edits.iter().flat_map(|edit| edit.text.chars().map(|c| (edit.span.start, c)));
        let kept = found.iter().filter(|sign| !self.edits.iter().any(|edit| edit.span.contains(&sign.0)));
        let mut suggested: Vec<_> = inserted.chain(kept.copied()).collect();
        suggested.sort_by_key(|sign| sign.0);

        let position = document.position(found.first().map_or(start, |sign| sign.0));
        let [before, found, suggested, after] =
            [before, found, &suggested, after].map(|signs| signs.iter().map(|sign| sign.1).collect());
        Finding {
            line: position.line,
            column: position.column,
            byte: position.byte,
            kind: self.kind,
            confidence: self.confidence,
            before,
            found,
            suggested,
            after,
            char: position.char,
        }
    }
}

/// Puts `glyph` in the place of `mark`, or removes the mark.
pub(super) fn replace(mark: &PlacedMark, glyph: Option<char>) -> Edit {
    Edit { span: mark.glyph.clone(), text: glyph.into_iter().collect() }
}
