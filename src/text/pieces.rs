//! Cutting a long text into pieces, at the same places whether it comes whole or as a stream.

use std::borrow::Cow;
use std::ops::Range;

use super::{Gap, Text};

/// The characters that a piece sees beyond each of its ends.
pub const CONTEXT: usize = 64;
/// A text of this many characters is cut.
pub const TOO_LONG: usize = 6001 + CONTEXT;
/// The stretch in which a piece's end is sought.
const LEEWAY: usize = 1500;

/// A part of a text that is short enough to read at once.
pub struct Piece<'a> {
    pub text: Cow<'a, Text>,
    /// The characters of `text` that no other piece answers for.
    pub own: Range<usize>,
}

/// The pieces of `text`, which is the only one unless it is long.
pub fn cut(text: &Text) -> Vec<Piece<'_>> {
    if text.len() < TOO_LONG {
        return vec![Piece { text: Cow::Borrowed(text), own: 0..text.len() }];
    }
    let (mut pieces, mut start, mut own_from) = (Vec::new(), 0, 0);
    while own_from < text.len() {
        let own_end = if text.len() - start < TOO_LONG { text.len() } else { first_cut(text, start) };
        let window = start..text.len().min(own_end + CONTEXT);
        let body = [text.body().start, text.body().end].map(|edge| edge.clamp(own_from, own_end));
        let own = own_from - start..own_end - start;
        pieces.push(Piece { text: Cow::Owned(text.excerpt(window, body[0]..body[1])), own });
        (start, own_from) = (own_end - CONTEXT, own_end);
    }
    pieces
}

/// One value for each character of a text, from one for each character of its `pieces`.
pub fn join<T: Copy>(pieces: &[Piece], values: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut parts = pieces.iter().zip(values);
    let Some((first, mut whole)) = parts.next() else { return Vec::new() };
    whole.truncate(first.own.end);
    parts.for_each(|(piece, values)| whole.extend_from_slice(&values[piece.own.clone()]));
    whole
}

/// Where the piece that is read from `start` on should end. Quotations cannot cross the cut, so
/// it goes to a likely end of one. The text must reach [`TOO_LONG`] characters beyond `start`.
pub fn first_cut(text: &Text, start: usize) -> usize {
    let latest = start + TOO_LONG - CONTEXT;
    let merit = |&at: &usize| {
        let (marks, gap, ahead) = (text.marks[at - 1], text.gaps[at - 1], &text.chars[at..at + 4]);
        let is_end = marks.stop.is_some_and(|stop| stop.ends_sentence());
        // A speech that is about to begin shows that the last one is over.
        let before_speech = ahead[1..].contains(&'曰') && "也矣乎哉耶焉耳".contains(text.chars[at - 1]);
        (
            is_end && marks.close_quotes > 0,
            is_end || gap == Gap::Pause || gap.suggests_paragraph(),
            before_speech,
            ahead[0] == '曰',
        )
    };
    (latest - LEEWAY..latest).max_by_key(merit).expect("the range is not empty")
}
