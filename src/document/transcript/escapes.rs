//! The text between tags: its character references, and the white space that only lays out the file.

use std::ops::Range;

use super::Transcript;
use crate::text::UNKNOWN;

/// The character that a reference such as `&#x4E5F;` or `&amp;` at the start of `text` stands for, and the
/// reference's length. A name that HTML lacks is a file's own, for a rare character.
fn reference(text: &str) -> Option<(char, usize)> {
    let name = text.strip_prefix('&')?;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"#-_.".contains(byte);
    let name = &name[..name.bytes().take(40).take_while(is_part).count()];
    let is_closed = text[1 + name.len()..].starts_with(';');
    let number = name.strip_prefix('#').and_then(|digits| match digits.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => digits.parse().ok(),
    });
    let c = match number {
        Some(number) => char::from_u32(number),
        // Browsers forgive these their semicolon.
        None if is_closed || ["nbsp", "amp", "lt", "gt", "quot"].contains(&name) => {
            html_escape::decode_html_entities(&format!("&{name};")).parse().ok()
        }
        None => return None,
    };
    (!name.is_empty()).then_some((c.unwrap_or(UNKNOWN), 1 + name.len() + usize::from(is_closed)))
}

impl Transcript {
    /// Copies `range` of the source, with a character for each reference.
    pub fn unescape(&mut self, source: &str, range: Range<usize>) {
        let mut copied = range.start;
        for at in memchr::memchr_iter(b'&', &source.as_bytes()[range.clone()]).map(|at| range.start + at) {
            if let Some((c, length)) = reference(&source[at..range.end]) {
                self.copy(source, copied..at);
                self.put(c, at..at + length);
                copied = at + length;
            }
        }
        self.copy(source, copied..range.end);
    }

    /// Gives `write` the words in `range`. ASCII white space is left out at line ends and next to tags,
    /// unless it follows a Latin word.
    pub fn reflow(&mut self, source: &str, range: Range<usize>, write: fn(&mut Self, &str, Range<usize>)) {
        let mut at = range.start;
        while at < range.end {
            let rest = &source.as_bytes()[at..range.end];
            let space = rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            let word = rest[space..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            let is_typed = at > range.start && word > 0 && rest[..space].iter().all(|&byte| byte == b' ');
            if space > 0 && (is_typed || self.unended().ends_with(|c: char| c.is_ascii_graphic())) {
                self.put(' ', at..at + space);
            }
            write(self, source, at + space..at + space + word);
            at += space + word;
        }
    }
}
