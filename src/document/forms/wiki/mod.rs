//! Wikitext, and plain text, which is read as wikitext from the first line that has wiki markup.

mod page;
mod pairs;
mod templates;

use std::sync::LazyLock;

use regex::Regex;

use super::syntax::Syntax;
use crate::document::error::Error;
use crate::document::options::Lines;
use crate::document::transcript::Transcript;

pub struct Wikitext {
    has_markup: bool,
    /// Each line is answered as it comes, so none waits for a closing bracket.
    by_line: bool,
    /// The last stretch ended inside a huge line.
    in_line: bool,
}

impl Wikitext {
    pub fn new(has_markup: bool, lines: Lines) -> Self {
        Self { has_markup, by_line: lines == Lines::Paragraph && !has_markup, in_line: false }
    }
}

impl Syntax for Wikitext {
    fn transcribe(&mut self, source: &str, ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        let (origin, mut at) = (out.origin, 0);
        while at < source.len()
            && let Some(stretch) = pairs::stretch(&source[at..], ended, self.by_line)
        {
            let text = &source[at..at + stretch.end];
            out.origin = origin + at;
            self.has_markup = self.has_markup || is_wikitext(text, &stretch);
            if self.has_markup {
                page::transcribe(text, &stretch.closers, self.in_line, out);
            } else {
                out.copy(text, 0..text.len());
            }
            self.in_line = !text.ends_with(['\n', '\r']);
            at += stretch.end;
        }
        Ok(at)
    }
}

fn is_wikitext(text: &str, stretch: &pairs::Stretch) -> bool {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A\x{feff}?(?:=.+=\s*\z|:+\s*\p{Han})|'''|<(?:onlyinclude|noinclude|section )")
            .expect("the pattern is valid")
    });
    // Most texts never need the pattern, which takes time to build.
    let may_match =
        || memchr::memchr3(b'=', b':', b'\'', text.as_bytes()).is_some() || text.contains("include>");
    // Brackets within brackets are also how CBETA writes a corrected rare character.
    let is_correction =
        |(&start, &end): (&usize, &usize)| text[start..].starts_with("[[") && text[start..end].contains("]>");
    !stretch.closers.iter().all(is_correction) || (may_match() && LINE.is_match(text))
}

/// Whether `line` begins with a tag that only wikitext has.
pub fn begins_with_wiki_tag(line: &str) -> bool {
    ["<poem>", "<onlyinclude>", "<noinclude>", "<section begin"].iter().any(|tag| line.starts_with(tag))
}
