//! Web pages. Marks go into the text between tags, so every other byte stays.

use std::ops::Range;
use std::sync::LazyLock;

use html5gum::Token;
use regex::Regex;

use super::hypertext::{Hypertext, tokens};
use super::syntax::Syntax;
use crate::document::error::Error;
use crate::document::transcript::Transcript;

/// Elements that hold no running text, and in which `<` begins no tag.
const RAW: [&str; 8] = ["script", "style", "title", "textarea", "iframe", "xmp", "noembed", "noframes"];

pub struct Html;

impl Syntax for Html {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        let mut page = Hypertext::new(out);
        let mut at = source.len() - source.trim_start_matches('\u{feff}').len();
        while at < source.len() {
            at = read_to_raw_element(source, at, &mut page);
        }
        page.finish(source.len());
        Ok(source.len())
    }
}

/// Reads from `start` to the end, or through a raw element up to its end tag, and says how far.
fn read_to_raw_element(source: &str, start: usize, page: &mut Hypertext) -> usize {
    let (mut read, mut has_text) = (start, false);
    for token in tokens(&source[start..]) {
        let span = match &token {
            Token::StartTag(tag) => tag.span,
            Token::EndTag(tag) => tag.span,
            Token::Comment(comment) => comment.span,
            Token::Doctype(doctype) => doctype.span,
            Token::ProcessingInstruction(instruction) => instruction.span,
            Token::String(_) | Token::Error(_) => {
                has_text |= matches!(token, Token::String(_));
                continue;
            }
        };
        let span = (start + span.start).max(read)..start + span.end;
        text(source, read..span.start, page);
        (read, has_text) = (span.end, false);
        match token {
            Token::StartTag(tag) => match RAW.iter().find(|name| name.as_bytes() == &tag.name[..]) {
                Some(name) if !tag.self_closing => return end_tag(source, read, name),
                _ => page.start_tag(&tag, span),
            },
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name), span),
            _ => {}
        }
    }
    // A tag that the file ends in is no text.
    let rest = &source[read..];
    let begins_tag = |&(at, _): &(usize, &str)| rest[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic());
    if has_text {
        text(
            source,
            read..read + rest.match_indices('<').find(begins_tag).map_or(rest.len(), |tag| tag.0),
            page,
        );
    }
    source.len()
}

fn text(source: &str, range: Range<usize>, page: &mut Hypertext) {
    if !range.is_empty() && page.is_preformatted() {
        page.out.unescape(source, range);
    } else {
        page.out.reflow(source, range, Transcript::unescape);
    }
}

/// Where the end tag of the raw element `name` begins.
fn end_tag(source: &str, from: usize, name: &str) -> usize {
    let is_it =
        |&at: &usize| source.get(at + 2..at + 2 + name.len()).is_some_and(|n| n.eq_ignore_ascii_case(name));
    source[from..].match_indices("</").map(|(at, _)| from + at).find(is_it).unwrap_or(source.len())
}

/// Whether a text that begins with `start` says that it is a web page.
pub fn is_html_page(start: &str) -> bool {
    static ROOT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)\A(?:<\?xml[^>]*>|<!--.*?-->|\s)*<(?:!doctype\s+html|html)[\s>]")
            .expect("the pattern is valid")
    });
    start.starts_with('<') && ROOT.is_match(start)
}

/// Whether `text` has tags that HTML has and TEI lacks, as a piece of a page does, and ends with a tag.
pub fn is_html_fragment(text: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)<(?:meta|br|h[1-6]|a|span|b|em|strong|sup|img|font|ul|td|blockquote)[\s/>]";
        Regex::new(pattern).expect("the pattern is valid")
    });
    text.trim_end().ends_with('>') && TAG.is_match(text)
}
