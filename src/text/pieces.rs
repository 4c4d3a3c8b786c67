//! Cutting a long text into pieces, at the same places whether it comes whole or as a stream.

use std::ops::Range;

use super::{Gap, Text};

/// The characters that a piece sees beyond each of its ends.
pub const CONTEXT: usize = 64;
/// A text of this many characters is cut.
pub const TOO_LONG: usize = 6001 + CONTEXT;
/// The stretch in which a piece's end is sought.
const LEEWAY: usize = 1500;

/// Where the piece that is read from `start` on should end. Quotations cannot cross the cut, so
/// it goes to a likely end of one. The text must reach [`TOO_LONG`] characters beyond `start`.
pub fn first_cut(text: &Text, start: usize) -> usize {
    let latest = start + TOO_LONG - CONTEXT;
    let merit = |&at: &usize| {
        let (marks, ahead) = (text.marks[at - 1], &text.chars[at..at + 4]);
        let is_end = marks.stop.is_some_and(|stop| stop.ends_sentence());
        // A speech that is about to begin shows that the last one is over.
        let before_speech = ahead[1..].contains(&'曰') && "也矣乎哉耶焉耳".contains(text.chars[at - 1]);
        (
            is_end && marks.close_quotes > 0,
            is_end || text.gaps[at - 1] == Gap::Pause || text.gaps[at - 1].suggests_paragraph(),
            before_speech,
            ahead[0] == '曰',
        )
    };
    (latest - LEEWAY..latest).max_by_key(merit).expect("the range is not empty")
}

/// The characters that each piece of `text` answers for.
pub fn bodies(text: &Text) -> Vec<Range<usize>> {
    let (mut bodies, mut rest, mut start) = (Vec::new(), text.body(), 0);
    while rest.end - start >= TOO_LONG && rest.start < start + TOO_LONG - CONTEXT - LEEWAY {
        let cut = first_cut(text, start);
        bodies.push(rest.start..cut);
        (rest.start, start) = (cut, cut - CONTEXT);
    }
    bodies.push(rest);
    bodies
}
