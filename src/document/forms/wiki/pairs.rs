//! Matching the brackets of wikitext, to find stretches that can be read without the rest.

use std::collections::HashMap;

/// Markup that is not closed within this many bytes is only text.
pub const REACH: usize = 1 << 20;
/// A line with no open markup is read in parts of this many bytes.
const PART: usize = 16 << 10;
const MAX_OPEN: usize = 32;

/// Openers and their closers. The first six hold no markup.
const PAIRS: [(&str, &str); 12] = [
    ("<!--", "-->"),
    ("<nowiki>", "</nowiki>"),
    ("<math", "</math>"),
    ("<gallery", "</gallery>"),
    ("<score", "</score>"),
    ("<syntaxhighlight", "</syntaxhighlight>"),
    ("{{", "}}"),
    ("[[", "]]"),
    ("-{", "}-"),
    ("{|", "|}"),
    ("<ref", "</ref>"),
    ("<poem", "</poem>"),
];
const VERBATIM: usize = 6;

/// Whole lines in which no markup is left open, or a part of a huge line.
pub struct Stretch {
    pub end: usize,
    /// For the offset of each opener, the offset after its closer.
    pub closers: HashMap<usize, usize>,
}

/// The stretch that `text` begins with, unless more must arrive. With `by_line`, markup ends with its line.
pub fn stretch(text: &str, ended: bool, by_line: bool) -> Option<Stretch> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (mut open, mut closers) = (Vec::<(usize, usize)>::new(), HashMap::new());
    while at < bytes.len() {
        let (rest, is_line_end) = (&bytes[at..], matches!(bytes[at], b'\n' | b'\r'));
        if is_line_end {
            // A link does not outlast a blank line.
            if rest.starts_with(b"\n\n") || rest.starts_with(b"\n\r\n") {
                while open.pop_if(|last| PAIRS[last.1].0 == "[[").is_some() {}
            }
            if open.is_empty() || by_line {
                return Some(Stretch { end: at + 1, closers });
            }
        } else if at >= if open.is_empty() { PART } else { REACH } && rest[0] >= 0xc0 {
            return Some(Stretch { end: at, closers });
        }
        if !b"<{}[]|-".contains(&rest[0]) {
            at += 1;
            continue;
        }
        let is_verbatim = open.last().is_some_and(|last| last.1 < VERBATIM);
        let closes = |&(_, kind): &(usize, usize)| {
            rest.starts_with(PAIRS[kind].1.as_bytes()) && !rest.starts_with(b"|}}")
        };
        let closed = open.iter().rposition(closes).filter(|&index| !is_verbatim || index + 1 == open.len());
        if let Some(index) = closed {
            at += PAIRS[open[index].1].1.len();
            closers.insert(open[index].0, at);
            open.truncate(index);
        } else if let Some(kind) = opener(&text[at..]).filter(|_| !is_verbatim && open.len() < MAX_OPEN) {
            open.push((at, kind));
            at += PAIRS[kind].0.len();
        } else {
            at += 1;
        }
    }
    ended.then_some(Stretch { end: bytes.len(), closers })
}

fn opener(rest: &str) -> Option<usize> {
    let kind = PAIRS.iter().position(|pair| rest.starts_with(pair.0) && !rest.starts_with("-{{"))?;
    let after = &rest[PAIRS[kind].0.len()..];
    let is_tag = PAIRS[kind].0.ends_with(|c: char| c.is_ascii_alphabetic());
    let is_empty = || tag_length(rest).is_none_or(|length| rest[..length].ends_with("/>"));
    (!is_tag || (after.starts_with([' ', '>']) && !is_empty())).then_some(kind)
}

/// The length of the tag that `rest` begins with.
pub fn tag_length(rest: &str) -> Option<usize> {
    let name = rest.strip_prefix('<')?.trim_start_matches('/');
    name.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(())?;
    let end = 1 + rest.bytes().skip(1).position(|byte| matches!(byte, b'<' | b'>' | b'\n'))?;
    rest[end..].starts_with('>').then_some(end + 1)
}
