//! HTML's elements, which Markdown and wikitext are made of too.

use std::collections::VecDeque;
use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::document::glyphs::{is_han, is_numeral};
use crate::document::transcript::{Element, Place, Role, Transcript, Treatment, is_label};
use crate::text::UNKNOWN;

/// Old pages leave thousands of `<font>` open. Beyond this many, the outermost is forgotten.
const MAX_OPEN: usize = 256;
/// A paragraph that only its class calls a title, or a link that is a whole line, is at most this long.
const LONGEST_TITLE: usize = 30;
const LONGEST_REFERENCE: usize = 8;

/// What an element means for the text in and around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Block,
    /// A block whose line breaks count.
    Preformatted,
    Poem,
    /// A text of its own, which may be only a label.
    Cell,
    /// A heading, if it is short.
    Title,
    Link,
    /// Small or raised type: a note, or the number of one.
    Small,
    Ruby,
    Span(Role),
}

struct Open {
    name: String,
    meaning: Meaning,
    element: Element,
}

/// The line in hand, which is a menu or a line of contents if it has no words but its links.
struct Line {
    start: Place,
    links: usize,
    linked: usize,
}

/// The elements that are open, in markup that need not be well formed.
pub struct Hypertext<'a> {
    pub out: &'a mut Transcript,
    open: VecDeque<Open>,
    line: Line,
    /// Where the characters begin that the next ruby stands over.
    base: Place,
}

fn attribute<'t>(tag: &'t StartTag<usize>, name: &str) -> Option<&'t str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok()
}

fn meaning_of(name: &str, tag: &StartTag<usize>) -> Meaning {
    let has_word = |key, words: &[&str]| {
        attribute(tag, key)
            .is_some_and(|value| value.split_ascii_whitespace().any(|word| words.contains(&word)))
    };
    let style = attribute(tag, "style").unwrap_or_default().replace(' ', "");
    let is_hidden = attribute(tag, "hidden").is_some()
        || style.contains("display:none")
        || has_word("class", &["mw-editsection", "noprint", "pagenum", "MsoCommentReference"])
        || has_word("epub:type", &["noteref", "backlink", "pagebreak", "toc"])
        || has_word("role", &["doc-noteref", "doc-backlink", "doc-pagebreak", "navigation"]);
    Meaning::Span(match name {
        "html" | "head" | "body" => Role::Inline,
        _ if is_hidden => Role::Hidden,
        "nav" | "svg" | "math" | "template" | "noscript" | "select" | "button" | "object" | "video"
        | "audio" | "canvas" | "code" | "kbd" | "samp" | "del" | "gallery" | "references" => Role::Hidden,
        "rt" | "rp" | "rtc" => Role::Gloss,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "caption" | "figcaption" | "th" | "dt" | "summary"
        | "legend" | "address" => Role::Heading,
        "p" | "div"
            if has_word("class", &["title", "subtitle", "heading", "author", "byline", "MsoTitle"]) =>
        {
            return Meaning::Title;
        }
        "header" | "footer" | "center" => return Meaning::Title,
        "pre" => return Meaning::Preformatted,
        "p" | "div" if style.contains("white-space:pre") => return Meaning::Preformatted,
        "poem" => return Meaning::Poem,
        "td" | "li" => return Meaning::Cell,
        "p" | "div" | "blockquote" | "section" | "article" | "aside" | "main" | "ul" | "ol" | "dl" | "dd"
        | "table" | "tr" | "hr" | "figure" | "form" | "details" => return Meaning::Block,
        "a" if attribute(tag, "href").is_some() => return Meaning::Link,
        "sup" | "sub" | "small" => return Meaning::Small,
        "ruby" => return Meaning::Ruby,
        "ref" => Role::Note,
        "span" | "font"
            if has_word("class", &["note", "comment", "inlinecomment", "annotation", "zhu", "jiazhu"]) =>
        {
            Role::Note
        }
        "cite" | "abbr" | "dfn" | "time" | "rb" => Role::Name,
        "b" | "i" | "u" | "s" | "em" | "strong" | "mark" | "q" | "ins" | "big" | "span" | "font" => {
            Role::Phrase
        }
        _ => Role::Inline,
    })
}

/// Whether `text` only numbers a footnote, or leads back from one.
fn is_reference(text: &str) -> bool {
    let is_word = |c: char| is_han(c) && !is_numeral(c) && !"注註校".contains(c);
    text.chars().nth(LONGEST_REFERENCE).is_none() && !text.contains(is_word)
}

/// Whether an element that lacks its end tag ends where one called `next` begins.
fn is_ended_by(open: &str, next: &str, meaning: Meaning) -> bool {
    match open {
        "rt" | "rp" | "rb" => matches!(next, "rt" | "rp" | "rb"),
        "td" | "th" => matches!(next, "td" | "th" | "tr"),
        "dt" | "dd" => matches!(next, "dt" | "dd"),
        "li" | "a" => next == open,
        "p" => matches!(
            meaning,
            Meaning::Block | Meaning::Preformatted | Meaning::Title | Meaning::Span(Role::Heading)
        ),
        _ => false,
    }
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

pub fn tokens(source: &str) -> impl Iterator<Item = Token<usize>> {
    Tokenizer::new_with_emitter(source, DefaultEmitter::<usize>::new_with_span()).flatten()
}

impl<'a> Hypertext<'a> {
    pub fn new(out: &'a mut Transcript) -> Self {
        let start = out.place();
        Self { out, open: VecDeque::new(), line: Line { start, links: 0, linked: 0 }, base: start }
    }

    pub fn is_preformatted(&self) -> bool {
        self.open.iter().any(|open| open.meaning == Meaning::Preformatted)
    }

    /// Reads the one tag that `span` of the source holds.
    pub fn tag(&mut self, source: &str, span: Range<usize>) {
        match tokens(&source[span.clone()]).find(|token| !matches!(token, Token::Error(_))) {
            Some(Token::StartTag(tag)) => self.start_tag(&tag, span),
            Some(Token::EndTag(tag)) => self.end(&String::from_utf8_lossy(&tag.name), span),
            _ => {}
        }
    }

    pub fn start_tag(&mut self, tag: &StartTag<usize>, span: Range<usize>) {
        let name = &*String::from_utf8_lossy(&tag.name);
        match name {
            "br" => self.break_line(span.start),
            "img" => {
                let alt = attribute(tag, "alt").and_then(|alt| alt.parse().ok()).filter(|&c| is_han(c));
                let is_glyph =
                    attribute(tag, "class").is_some_and(|c| c.contains("gaiji") || c.contains("character"));
                alt.or(is_glyph.then_some(UNKNOWN)).into_iter().for_each(|c| self.out.put(c, span.clone()));
            }
            "meta" | "link" | "input" | "wbr" | "area" | "base" | "col" | "embed" | "source" | "track" => {}
            _ => {
                self.start(name, meaning_of(name, tag), span.clone());
                if tag.self_closing || name == "hr" {
                    self.end(name, span.end..span.end);
                }
            }
        }
    }

    pub fn start(&mut self, name: &str, meaning: Meaning, tag: Range<usize>) {
        while self.open.back().is_some_and(|open| is_ended_by(&open.name, name, meaning)) {
            self.close(tag.start..tag.start);
        }
        let role = match meaning {
            Meaning::Span(role) => role,
            Meaning::Link | Meaning::Ruby => Role::Phrase,
            Meaning::Small => Role::Note,
            _ => Role::Inline,
        };
        match meaning {
            Meaning::Span(Role::Gloss) => self.out.seal_since(self.base),
            Meaning::Span(Role::Heading) => self.end_line(),
            _ => self.part(meaning, tag.start, Treatment::Lines),
        }
        // Markup is never nested so deeply in earnest, so the outermost can only be inline.
        if self.open.len() < MAX_OPEN
            || self.open.pop_front_if(|open| open.element.is_forgettable()).is_some()
        {
            self.open.push_back(Open { name: name.into(), meaning, element: self.out.enter(role, tag) });
        }
        if meaning == Meaning::Ruby {
            self.base = self.out.place();
        }
    }

    /// Closes the innermost element called `name`, and those that were left open inside it.
    pub fn end(&mut self, name: &str, tag: Range<usize>) {
        let is_it = |open: &Open| open.name == name || (is_heading(name) && is_heading(&open.name));
        if let Some(index) = self.open.iter().rposition(is_it) {
            (index + 1..self.open.len()).for_each(|_| self.close(tag.start..tag.start));
            self.close(tag);
        } else if name == "p" || name == "br" {
            self.break_line(tag.start);
        }
    }

    fn close(&mut self, tag: Range<usize>) {
        let Some(Open { meaning, mut element, .. }) = self.open.pop_back() else { return };
        // A phrase that lacks its end tag has no outside.
        if tag.is_empty() && element.role == Role::Phrase && meaning != Meaning::Ruby {
            element.role = Role::Inline;
        }
        self.out.leave(element, tag.clone());
        let text = self.out.since(element.place);
        let is_title = match meaning {
            Meaning::Cell => is_label(text),
            _ => meaning == Meaning::Title && text.trim().chars().nth(LONGEST_TITLE).is_none(),
        };
        match meaning {
            _ if is_title && !text.is_empty() => self.out.set_apart(element.place, Treatment::Heading),
            Meaning::Link | Meaning::Small if is_reference(text) => self.out.rewind(element.place),
            Meaning::Link => self.count_link(element.place),
            Meaning::Span(Role::Gloss) => self.base = self.out.place(),
            Meaning::Span(Role::Heading) => self.end_line(),
            _ => {}
        }
        self.part(
            meaning,
            tag.start,
            if meaning == Meaning::Poem { Treatment::Poem } else { Treatment::Lines },
        );
    }

    pub fn count_link(&mut self, start: Place) {
        self.line.links += 1;
        self.line.linked += self.out.since(start).matches(is_han).count();
    }

    /// Marks an edge of an element. `treatment` is for the text before, if that ends a stretch.
    fn part(&mut self, meaning: Meaning, at: usize, treatment: Treatment) {
        match meaning {
            Meaning::Block | Meaning::Preformatted | Meaning::Title | Meaning::Cell | Meaning::Poem => {
                self.end_line();
                self.out.break_paragraph(at);
                if matches!(meaning, Meaning::Cell | Meaning::Poem) {
                    self.out.end(treatment);
                }
                self.line.start = self.out.place();
            }
            _ => {}
        }
    }

    pub fn break_line(&mut self, at: usize) {
        self.end_line();
        self.out.break_line(at);
        self.line.start = self.out.place();
    }

    /// Copies the CR or LF at byte `at`.
    pub fn copy_line_break(&mut self, source: &str, at: usize) {
        self.end_line();
        self.out.copy_line_break(source, at);
        self.line.start = self.out.place();
    }

    /// Closes the element called `name` if it is the innermost, and else opens one.
    pub fn toggle(&mut self, name: &str, meaning: Meaning, tag: Range<usize>) {
        if self.open.back().is_some_and(|open| open.name == name) {
            self.close(tag);
        } else {
            self.start(name, meaning, tag);
        }
    }

    /// Where every character links to a dictionary, the line is text all the same.
    fn end_line(&mut self) {
        let Line { start, links, linked } = self.line;
        let is_menu = links > 0 && (2 * links..=LONGEST_TITLE * links).contains(&linked);
        if is_menu && self.out.since(start).matches(is_han).count() == linked {
            self.out.set_apart(start, Treatment::Heading);
        }
        self.line = Line { start: self.out.place(), links: 0, linked: 0 };
    }

    /// Closes whatever is still open at byte `at`.
    pub fn finish(mut self, at: usize) {
        while !self.open.is_empty() {
            // With no end tag, an element has no outside for a mark to go to.
            self.out.leave_edges();
            self.close(at..at);
        }
        self.end_line();
    }
}
