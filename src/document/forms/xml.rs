//! TEI, with CBETA's own elements, and other XML. Marks go into text nodes, so every other byte stays.

use std::ops::Range;

use quick_xml::events::BytesStart;

use super::events::{Node, attribute, walk};
use super::syntax::Syntax;
use crate::document::error::Error;
use crate::document::transcript::{Element, Place, Role, Transcript, Treatment, is_label};

pub struct Xml;

impl Syntax for Xml {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        out.usual = Treatment::Prose;
        let mut tree = Tree { out, open: Vec::new() };
        walk(source, |node, span| match node {
            Node::Start(tag) => tree.start(tag, span),
            Node::End => tree.end(span),
            Node::Text => tree.text(source, span, Transcript::unescape),
            Node::Verbatim => tree.text(source, span, Transcript::copy),
        })?;
        out.part();
        Ok(source.len())
    }
}

/// What an element means for the text in and around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// It holds running text.
    Paragraph,
    /// A paragraph that may be only a label.
    Cell,
    /// It holds paragraphs.
    Division,
    /// A pause follows it.
    Verse,
    Space,
    /// It holds alternatives, of which one is read.
    Choice,
    /// A phrase, or one lost character if it is empty.
    Unclear,
    Span(Role),
}

fn meaning_of(tag: &BytesStart, in_text: bool) -> Meaning {
    let has = |name, test: fn(&str) -> bool| attribute(tag, name).is_some_and(|value| test(&value));
    Meaning::Span(match tag.local_name().as_ref() {
        "p" if has("type", |kind| kind.starts_with("head")) => Role::Heading,
        "p" | "ab" | "def" | "li" => return Meaning::Paragraph,
        "quote" | "q" | "said" | "seg" if !in_text => return Meaning::Paragraph,
        "item" | "cell" | "td" => return Meaning::Cell,
        "lg" | "div" | "list" | "table" | "row" | "sp" | "body" | "text" | "entry" => {
            return Meaning::Division;
        }
        "l" | "caesura" => return Meaning::Verse,
        "space" if !has("quantity", |quantity| quantity == "0") => return Meaning::Space,
        "choice" | "app" | "subst" | "tt" => return Meaning::Choice,
        "unclear" => return Meaning::Unclear,
        "note" if has("type", is_apparatus) && !has("place", |place| place.starts_with("in")) => Role::Hidden,
        "t" | "foreign" if has("place", |place| place == "foot") => Role::Hidden,
        "t" if has("lang", |language| !language.starts_with("zh") && !language.starts_with("lzh")) => {
            Role::Hidden
        }
        "note" | "sg" | "stage" => Role::Note,
        "g" | "gap" | "formula" => Role::Glyph,
        "rt" | "rp" => Role::Gloss,
        "teiHeader" | "back" | "facsimile" | "standOff" | "mulu" | "fw" | "del" | "surplus" | "figure"
        | "desc" | "label" | "code" | "script" | "style" | "index" | "wit" | "witDetail" | "metamark" => {
            Role::Hidden
        }
        "head" | "byline" | "trailer" | "titlePage" | "docTitle" | "docAuthor" | "docNumber" | "juan"
        | "jhead" | "speaker" | "signed" | "dateline" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            Role::Heading
        }
        "title" | "author" if !in_text => Role::Heading,
        "persName" | "placeName" | "orgName" | "geogName" | "roleName" | "name" | "title" | "term"
        | "date" | "w" | "num" | "measure" | "biblScope" | "rb" | "yin" | "fan" | "zi" => Role::Name,
        "hi" | "emph" | "ref" | "rs" | "q" | "quote" | "said" | "seg" | "foreign" | "add" | "supplied"
        | "corr" | "sic" | "reg" | "orig" | "lem" | "abbr" | "expan" | "damage" | "ruby" | "c" | "pc" => {
            Role::Phrase
        }
        "lb" | "pb" | "cb" | "anchor" | "milestone" | "space" => Role::Inline,
        _ if in_text => Role::Inline,
        _ => return Meaning::Division,
    })
}

/// Whether CBETA gives this type to the notes that list variant readings.
fn is_apparatus(kind: &str) -> bool {
    kind.starts_with("cf") || ["orig", "mod", "add", "equivalent", "rest", "star"].contains(&kind)
}

struct Open {
    meaning: Meaning,
    element: Element,
    /// Running text stands in it or in an element around it.
    in_text: bool,
    /// For a choice: where its reading begins, and whether the editor prefers that one.
    reading: Option<(Place, bool)>,
}

struct Tree<'a> {
    out: &'a mut Transcript,
    open: Vec<Open>,
}

impl Tree<'_> {
    fn text(&mut self, source: &str, span: Range<usize>, write: fn(&mut Transcript, &str, Range<usize>)) {
        if let Some(parent) = self.open.last_mut() {
            parent.in_text |= !source[span.clone()].trim().is_empty();
        }
        self.out.reflow(source, span, write);
    }

    fn start(&mut self, tag: &BytesStart, span: Range<usize>) {
        let parent = self.open.last_mut();
        let in_text = parent.as_ref().is_some_and(|parent| parent.in_text);
        let mut meaning = meaning_of(tag, in_text);
        if let Some(choice) = parent.filter(|parent| parent.meaning == Meaning::Choice) {
            let name = tag.local_name();
            let is_preferred = matches!(name.as_ref(), "lem" | "corr");
            let is_reading = !matches!(meaning, Meaning::Span(Role::Hidden | Role::Note))
                && !matches!(name.as_ref(), "lb" | "pb" | "anchor");
            match choice.reading {
                _ if !is_reading => {}
                Some((_, was_preferred)) if was_preferred || !is_preferred => {
                    meaning = Meaning::Span(Role::Hidden)
                }
                earlier => {
                    earlier.inspect(|(place, _)| self.out.rewind(*place));
                    choice.reading = Some((self.out.place(), is_preferred));
                    if name.as_ref() == "rdgGrp" {
                        meaning = Meaning::Choice;
                    }
                }
            }
        }
        let role = match meaning {
            Meaning::Span(role) => role,
            Meaning::Choice | Meaning::Unclear => Role::Phrase,
            Meaning::Verse | Meaning::Space => Role::Inline,
            Meaning::Paragraph | Meaning::Cell | Meaning::Division => {
                self.part(false);
                Role::Inline
            }
        };
        let in_text = meaning != Meaning::Division && (in_text || meaning != Meaning::Span(Role::Inline));
        self.open.push(Open { meaning, element: self.out.enter(role, span), in_text, reading: None });
    }

    fn end(&mut self, span: Range<usize>) {
        let Some(Open { meaning, mut element, .. }) = self.open.pop() else { return };
        if meaning == Meaning::Unclear && self.out.since(element.place).is_empty() {
            element.role = Role::Glyph;
        }
        self.out.leave(element, span.clone());
        match meaning {
            Meaning::Paragraph | Meaning::Division => self.part(false),
            Meaning::Cell => self.part(is_label(self.out.since(element.place))),
            Meaning::Verse => self.out.end(Treatment::Verse),
            Meaning::Space => self.out.put('\u{3000}', span),
            Meaning::Choice | Meaning::Unclear | Meaning::Span(_) => {}
        }
    }

    /// Ends a paragraph. A name that stands alone is a label.
    fn part(&mut self, is_label: bool) {
        if !self.out.unended().is_empty() && (is_label || self.out.has_only_a_name()) {
            self.out.end(Treatment::Heading);
        }
        self.out.part();
    }
}
