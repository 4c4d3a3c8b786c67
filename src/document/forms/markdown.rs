//! Markdown: CommonMark, with tables, footnotes, wiki links and front matter.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag};
use regex::Regex;

use super::hypertext::{Hypertext, Meaning};
use super::syntax::Syntax;
use crate::document::error::Error;
use crate::document::transcript::{Role, Transcript};

pub struct Markdown;

impl Syntax for Markdown {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        let start = body_start(source);
        let body = &source[start..];
        // The parser knows no lone CR, which takes as many bytes as an LF.
        let with_lf = (body.contains('\r') && !body.contains('\n')).then(|| body.replace('\r', "\n"));
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_WIKILINKS
            | Options::ENABLE_MATH
            | Options::ENABLE_GFM;
        let (mut page, mut text_end, mut rule_end) = (Hypertext::new(out), 0, None);
        // Where the last event ended. What remains of an element after that is its closing markup.
        let mut reached = start;
        for (event, range) in Parser::new_ext(with_lf.as_deref().unwrap_or(body), options).into_offset_iter()
        {
            let range = start + range.start..start + range.end;
            let closing = reached.clamp(range.start, range.end)..range.end;
            reached = if matches!(event, Event::Start(_)) { range.start } else { range.end };
            // The name is none that a tag in the text could close.
            match event {
                Event::Start(tag) => {
                    let meaning = meaning_of(&tag, &source[range.clone()], rule_end == Some(range.start));
                    page.start("*", meaning, range.start..range.start);
                }
                Event::End(_) => page.end("*", closing),
                Event::Text(text) => text_end = write(source, range, &text, text_end, page.out),
                Event::InlineHtml(_) => page.tag(source, range),
                Event::SoftBreak | Event::HardBreak => page.break_line(range.start),
                Event::Rule => {
                    page.out.part();
                    rule_end = Some(range.end);
                }
                _ => {}
            }
        }
        page.finish(source.len());
        Ok(source.len())
    }
}

/// The offset after any byte-order mark and front matter.
fn body_start(source: &str) -> usize {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let fields = r#"\s*(?:[#\[]|[^\r\n]{1,40}(?::\s|=))(?s:.*?)"#;
        let pattern =
            format!(r"(?mR)\A\x{{feff}}?(?:(?:---|\+\+\+)[ \t]*${fields}^(?:---|\.\.\.|\+\+\+)[ \t]*$)?");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    START.find(source).map_or(0, |start| start.end())
}

fn meaning_of(tag: &Tag, written: &str, follows_rule: bool) -> Meaning {
    Meaning::Span(match tag {
        // A rule right under a paragraph makes it a heading, which its writer seldom meant.
        Tag::Heading { level: HeadingLevel::H2, .. } if !written.starts_with('#') => {
            return if follows_rule { Meaning::Block } else { Meaning::Title };
        }
        Tag::Heading { .. } | Tag::TableCell => Role::Heading,
        Tag::CodeBlock(_) | Tag::Image { .. } => Role::Hidden,
        Tag::Item | Tag::FootnoteDefinition(_) => return Meaning::Cell,
        Tag::Emphasis | Tag::Strong | Tag::Strikethrough => Role::Phrase,
        Tag::Link { link_type: LinkType::Inline | LinkType::Reference, .. } => return Meaning::Link,
        Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => Role::Glyph,
        Tag::Link { .. } => Role::Target,
        _ => return Meaning::Block,
    })
}

/// Writes `text`, which `range` of the source gave, and returns where that ends.
fn write(source: &str, range: Range<usize>, text: &str, last_end: usize, out: &mut Transcript) -> usize {
    let Some(first) = text.chars().next() else { return range.end };
    let mut at = range.start;
    if text != &source[range.clone()] {
        out.put(first, range.clone());
        return range.end;
    } else if at > last_end && source[..at].ends_with('\\') {
        out.put(first, at - 1..at + first.len_utf8());
        at += first.len_utf8();
    }
    // A mark beside a loose delimiter could turn it into emphasis.
    while let Some(plain) = source[at..range.end].find(['*', '_', '~']) {
        out.copy(source, at..at + plain);
        let place = out.place();
        out.copy(source, at + plain..at + plain + 1);
        out.seal_around(place);
        at += plain + 1;
    }
    out.copy(source, at..range.end);
    range.end
}
