//! TEI and other XML. Marks go into text nodes, so every other byte stays.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::builder::{Builder, Unit};
use super::glyphs::is_han;
use super::reader::Progress;
use super::scan::{Located, scan};
use super::{Error, Form, MAX_DEPTH};
use crate::text::Gap;

/// What closes a `<note>`, as a bracket closes other notes.
const NOTE_END: char = '>';

/// What an element means for the text in and around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It holds running text.
    Paragraph,
    /// It holds paragraphs.
    Division,
    VerseLine,
    Pause,
    Note,
    /// It stands for one character.
    Glyph,
    /// It wraps a name or a phrase, so marks at its edges go outside.
    Phrase,
    /// It holds alternatives, of which the first is read.
    Choice,
    /// The text runs through it.
    Inline,
    /// Its contents are not read. A heading also ends the paragraph before it.
    Aside,
    Heading,
}

fn role_of(name: &str, in_text: bool) -> Role {
    match name {
        "p" | "ab" | "item" | "cell" | "def" | "li" | "td" => Role::Paragraph,
        "lg" | "div" | "list" | "table" | "row" | "sp" | "body" | "text" => Role::Division,
        "l" => Role::VerseLine,
        "caesura" | "space" => Role::Pause,
        "note" => Role::Note,
        "g" | "gap" => Role::Glyph,
        "choice" | "app" | "subst" | "tt" => Role::Choice,
        "teiHeader" | "back" | "head" | "byline" | "trailer" | "titlePage" | "docTitle" | "docAuthor"
        | "docNumber" | "juan" | "jhead" | "speaker" | "signed" | "dateline" | "facsimile" | "standOff"
        | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "title" | "author" if !in_text => Role::Heading,
        "mulu" | "fw" | "rdg" | "del" | "figure" | "desc" | "label" | "rt" | "code" | "formula"
        | "script" | "style" | "index" => Role::Aside,
        "persName" | "placeName" | "orgName" | "name" | "title" | "term" | "date" | "hi" | "ref" | "rs"
        | "q" | "quote" | "said" | "w"
            if in_text =>
        {
            Role::Phrase
        }
        "lb" | "pb" | "cb" | "anchor" | "milestone" => Role::Inline,
        _ if in_text => Role::Inline,
        _ => Role::Division,
    }
}

struct Element {
    role: Role,
    start: usize,
    /// Running text stands in it or in an element around it.
    in_text: bool,
    /// Its contents are passed over.
    skipped: bool,
    /// For a choice: one alternative has been read.
    has_chosen: bool,
    /// For a glyph: the character that it holds.
    glyph: Option<char>,
}

pub fn read(builder: &mut Builder, text: &str, progress: Progress) -> Result<(), Error> {
    // Nothing is handed on before the whole file is known to be sound.
    events(text, |_, _| true)?;
    let mut walk = Walk { builder, text, open: Vec::new() };
    events(text, |event, span| {
        let end = span.end;
        walk.event(event, span);
        walk.open.iter().any(|element| element.role == Role::Glyph) || progress(walk.builder, end)
    })
}

/// Whether the tags of `text` balance, with no text outside them.
pub fn is_well_formed(text: &str) -> bool {
    let (mut depth, mut is_enclosed) = (0, true);
    let balanced = events(text, |event, span| {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Text(_) if depth == 0 => is_enclosed = text[span].trim().is_empty(),
            _ => {}
        }
        is_enclosed
    });
    balanced.is_ok() && is_enclosed
}

/// Visits each event with its bytes, until `visit` gives false.
fn events(text: &str, mut visit: impl FnMut(Event, Range<usize>) -> bool) -> Result<(), Error> {
    let body = text.trim_start_matches('\u{feff}');
    let offset = |position: u64| text.len() - body.len() + position as usize;
    let mut reader = Reader::from_str(body);
    let mut depth = 0;
    loop {
        let start = offset(reader.buffer_position());
        let event = reader.read_event();
        let event = event
            .map_err(|error| Error::malformed(Form::Xml, text, offset(reader.error_position()), error))?;
        match event {
            Event::Start(_) if depth == MAX_DEPTH => return Err(Error::TooDeep { form: Form::Xml }),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof if depth > 0 => {
                return Err(Error::malformed(Form::Xml, text, start, "the file ends inside an element"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        if !visit(event, start..offset(reader.buffer_position())) {
            return Ok(());
        }
    }
}

struct Walk<'a> {
    builder: &'a mut Builder,
    text: &'a str,
    open: Vec<Element>,
}

impl Walk<'_> {
    fn event(&mut self, event: Event, span: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag.local_name().as_ref(), span),
            Event::End(_) => self.end(span),
            Event::Empty(tag) => {
                self.start(tag.local_name().as_ref(), span.clone());
                self.end(span.end..span.end);
            }
            Event::Text(_) => self.characters(span),
            Event::CData(_) => self.characters(span.start + "<![CDATA[".len()..span.end - "]]>".len()),
            Event::GeneralRef(_) if self.open.last().is_none_or(|element| !element.skipped) => {
                let raw = &self.text[span.clone()];
                match quick_xml::escape::unescape(raw) {
                    Ok(text) => {
                        let shifts = [(text.len(), raw.len() - text.len())];
                        scan(
                            self.builder,
                            Located { text: &text, origin: span.start, shifts: &shifts },
                            0..text.len(),
                        );
                    }
                    // The file's own entities name rare characters.
                    Err(_) => self.builder.unit(Unit::StandIn, span),
                }
            }
            _ => {}
        }
    }

    fn characters(&mut self, span: Range<usize>) {
        let text = &self.text[span.clone()];
        if let Some(element) = self.open.last_mut() {
            element.glyph = text.chars().next();
            element.in_text |= !text.trim().is_empty();
            if element.skipped {
                return;
            }
        }
        // Line breaks and the indents around them only lay out the file.
        let mut at = 0;
        for line in text.split_inclusive(['\n', '\r']) {
            let start = at + line.len() - line.trim_ascii_start().len();
            scan(self.builder, Located::new(text, span.start), start..start + line.trim_ascii().len());
            at += line.len();
        }
    }

    fn start(&mut self, name: &str, span: Range<usize>) {
        let parent = self.open.last_mut();
        let in_text = parent.as_ref().is_some_and(|parent| parent.in_text);
        let mut role = role_of(name, in_text);
        match parent {
            Some(parent) if parent.skipped => role = Role::Aside,
            Some(parent) if parent.role == Role::Choice && role != Role::Aside => {
                role =
                    if std::mem::replace(&mut parent.has_chosen, true) { Role::Aside } else { Role::Inline };
            }
            _ => {}
        }
        match role {
            Role::Paragraph | Role::Division | Role::Heading => self.part(),
            Role::Pause => self.builder.gap(Gap::Pause),
            Role::Note => self.builder.open_note(NOTE_END),
            Role::Phrase => self.builder.attach_to_next(span.clone()),
            _ => {}
        }
        self.open.push(Element {
            role,
            start: span.start,
            in_text: role != Role::Division && (in_text || role != Role::Inline),
            skipped: matches!(role, Role::Aside | Role::Heading | Role::Glyph),
            has_chosen: false,
            glyph: None,
        });
    }

    fn end(&mut self, span: Range<usize>) {
        let Some(element) = self.open.pop() else { return };
        match element.role {
            Role::Paragraph | Role::Division => self.part(),
            Role::VerseLine => self.builder.gap(Gap::Pause),
            Role::Note => self.builder.close_note(NOTE_END),
            Role::Phrase => self.builder.attach_to_last(span),
            Role::Glyph => {
                let unit = element.glyph.filter(|&c| is_han(c)).map_or(Unit::StandIn, Unit::Han);
                self.builder.unit(unit, element.start..span.end);
            }
            _ => {}
        }
    }

    /// Ends a paragraph. One inside a note ends only the note's text, not the text around it.
    fn part(&mut self) {
        if self.builder.awaits(NOTE_END) {
            self.builder.part();
        } else {
            self.builder.end();
        }
    }
}
