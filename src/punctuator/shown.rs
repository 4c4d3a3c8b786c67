//! A section as a reader sees it: without markup, and a paragraph on each line.

use std::ops::Range;

use super::record::Marking;
use crate::document::Section;
use crate::text::Mark;

/// Where a run stands in the source, and where in the shown text.
struct Placed {
    source: Range<usize>,
    shown: Range<usize>,
}

impl Placed {
    fn offset(&self, byte: usize) -> usize {
        let into = byte.saturating_sub(self.source.start);
        if byte >= self.source.end { self.shown.end } else { self.shown.end.min(self.shown.start + into) }
    }
}

/// The shown text of `section`, and `marking` with offsets into it, which count from `start`.
/// `keeps_verse` says whether the lines of a poem stay apart.
pub fn show(section: &Section, mut marking: Marking, start: usize, keeps_verse: bool) -> (String, Marking) {
    let (mut text, mut runs) = (String::new(), Vec::new());
    for block in &section.blocks {
        for run in block.runs.iter().filter(|run| keeps_verse || run.text != "\n") {
            let first = start + text.len();
            text.push_str(&run.text);
            runs.push(Placed { source: run.span.clone(), shown: first..start + text.len() });
        }
        text.extend(block.ends.then_some('\n'));
    }

    // A place between two runs belongs to the one whose character it goes with.
    let before = |byte: usize| {
        let next = runs.get(runs.partition_point(|run| run.source.end <= byte));
        next.map_or(start + text.len(), |run| run.offset(byte))
    };
    let after = |byte: usize| {
        let earlier = &runs[..runs.partition_point(|run| run.source.start < byte)];
        earlier.last().map_or(start, |run| run.offset(byte))
    };
    for new in &mut marking.inserted {
        new.byte = if Mark::from_char(new.mark).is_some_and(Mark::opens) {
            before(new.byte)
        } else {
            after(new.byte)
        };
    }
    marking.inserted.sort_by_key(|new| new.byte);
    marking.removed.iter_mut().for_each(|old| *old = before(old.start)..after(old.end));
    marking.removed.retain(|old| !old.is_empty());
    marking.sentence_starts.iter_mut().for_each(|byte| *byte = before(*byte));
    (text, marking)
}
