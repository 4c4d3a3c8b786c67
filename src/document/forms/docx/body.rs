//! The body of a Word document as lines of text, one for each paragraph.

use std::ops::Range;

use quick_xml::events::BytesStart;

use super::styles::{Look, Styles};
use crate::document::archive::Part;
use crate::document::error::Error;
use crate::document::forms::events::{Node, attribute, walk_part};
use crate::document::glyphs::{is_han, is_numeral};
use crate::document::transcript::{Element, Place, Role, Transcript, Treatment, is_label};

pub fn transcribe(part: &Part, styles: &Styles, out: &mut Transcript) -> Result<(), Error> {
    out.origin = part.start;
    let paragraph = Paragraph::new(out.place());
    let mut body =
        Body { out, styles, prefix: None, open: Vec::new(), paragraph, outer: Vec::new(), fields: 0 };
    walk_part(part.name, part.text, |node, span| match node {
        Node::Start(tag) => body.start(tag, span),
        Node::End => body.end(span),
        Node::Text => body.text(part.text, span, Transcript::unescape),
        Node::Verbatim => body.text(part.text, span, Transcript::copy),
    })
}

/// Whether the body has an element whose marks go beside it in its run, outside any text element.
pub fn may_have_bare_marks(body: &str) -> bool {
    body.contains("rubyBase>") || body.contains("sym ")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Paragraph,
    ParagraphLook,
    /// The look of the paragraph's own mark.
    MarkLook,
    Run,
    RunLook,
    Text,
    /// A link, or a tracked insertion: marks at its edges go into the runs beside it.
    Wrapper,
    Cell,
    TextBox,
    Other,
}

struct Paragraph {
    start: Place,
    look: Look,
    /// Its mark is a tracked deletion, so it runs on into the next.
    is_joined: bool,
    run: Look,
    /// The note that small runs make up.
    note: Option<Element>,
    /// Where its last text ends, and whether marks should keep out of that.
    last: Option<(usize, bool)>,
}

impl Paragraph {
    fn new(start: Place) -> Self {
        Self { start, look: Look::default(), is_joined: false, run: Look::default(), note: None, last: None }
    }
}

struct Body<'a> {
    out: &'a mut Transcript,
    styles: &'a Styles,
    /// That of Word's own elements. Drawings and formulas have elements of the same names.
    prefix: Option<String>,
    open: Vec<(Kind, Element)>,
    paragraph: Paragraph,
    /// The paragraphs that the open text boxes stand in.
    outer: Vec<Paragraph>,
    /// How many fields are open. Word rewrites what they show.
    fields: usize,
}

impl Body<'_> {
    fn start(&mut self, tag: &BytesStart, span: Range<usize>) {
        let (name, prefix) = tag.name().decompose();
        let prefix = prefix.as_ref().map_or("", AsRef::as_ref);
        let name =
            if *self.prefix.get_or_insert_with(|| prefix.into()) == prefix { name.as_ref() } else { "" };
        let style = || self.styles.look(&attribute(tag, "val").unwrap_or_default());
        let (mut kind, mut role) = (Kind::Other, Role::Inline);
        match (self.open.last().map(|parent| parent.0), name) {
            (Some(Kind::Paragraph), "pPr") => kind = Kind::ParagraphLook,
            (Some(Kind::ParagraphLook), "pStyle") => self.paragraph.look = self.paragraph.look.over(style()),
            (Some(Kind::ParagraphLook), "rPr") => kind = Kind::MarkLook,
            (Some(Kind::ParagraphLook), _) => self.paragraph.look.add(name, tag),
            (Some(Kind::MarkLook), _) => self.paragraph.is_joined |= matches!(name, "del" | "moveFrom"),
            (Some(Kind::RunLook), "rStyle") => self.paragraph.run = self.paragraph.run.over(style()),
            (Some(Kind::RunLook), _) => self.paragraph.run.add(name, tag),
            (Some(Kind::Run), "rPr") => kind = Kind::RunLook,
            (Some(Kind::Run), "t") => kind = Kind::Text,
            (Some(Kind::Run), _) => role = self.run_content(name, tag, &span),
            (_, "p") => (kind, self.paragraph) = (Kind::Paragraph, Paragraph::new(self.out.place())),
            (_, "r") => (kind, self.paragraph.run) = (Kind::Run, Look::default()),
            (_, "hyperlink" | "fldSimple" | "ins" | "moveTo") => kind = Kind::Wrapper,
            (_, "del" | "moveFrom" | "rt") => role = Role::Hidden,
            (_, "tc") => {
                self.out.part();
                kind = Kind::Cell;
            }
            (_, "txbxContent") => {
                self.outer.push(std::mem::replace(&mut self.paragraph, Paragraph::new(self.out.place())));
                (kind, role) = (Kind::TextBox, Role::Note);
            }
            _ => {}
        }
        self.open.push((kind, self.out.enter(role, span)));
    }

    /// Reads what a run holds beside text.
    fn run_content(&mut self, name: &str, tag: &BytesStart, span: &Range<usize>) -> Role {
        match name {
            "tab" => self.out.put('\t', span.clone()),
            "br" | "cr" if attribute(tag, "type").is_none_or(|kind| kind == "textWrapping") => {
                self.end_note(span.start);
                self.out.break_line(span.start);
                self.paragraph.last = None;
            }
            "fldChar" => match attribute(tag, "fldCharType").as_deref() {
                Some("begin") => self.fields += 1,
                Some("end") => self.fields = self.fields.saturating_sub(1),
                _ => {}
            },
            "ruby" | "sym" => {
                self.end_note(span.start);
                self.paragraph.last = None;
                return if name == "ruby" { Role::Name } else { Role::Glyph };
            }
            _ => {}
        }
        Role::Inline
    }

    fn text(&mut self, source: &str, span: Range<usize>, write: fn(&mut Transcript, &str, Range<usize>)) {
        let look = self.paragraph.run;
        if self.open.last().is_none_or(|open| open.0 != Kind::Text)
            || look.is_hidden == Some(true)
            || self.out.is_hidden()
        {
            return;
        }
        let in_ruby = self.open.iter().any(|open| open.1.role == Role::Name);
        if look.is_small != Some(true) || in_ruby {
            self.end_note(span.start);
        } else if self.paragraph.note.is_none() {
            self.paragraph.note = Some(self.out.enter(Role::Note, span.start..span.start));
        }
        if self.paragraph.note.is_none() && !in_ruby {
            let is_wrapped = self.open.iter().any(|open| open.0 == Kind::Wrapper);
            let is_guarded = is_wrapped || self.fields > 0 || look.is_lined == Some(true);
            match self.paragraph.last.replace((span.end, is_guarded)) {
                Some((_, true)) if !is_guarded => self.out.close_at(span.start),
                Some((end, false)) if is_guarded => self.out.open_at(end),
                _ => {}
            }
        } else {
            self.paragraph.last = None;
        }
        write(self.out, source, span);
    }

    /// Ends the small type. If it has no words, it only numbers a footnote.
    fn end_note(&mut self, at: usize) {
        if let Some(note) = self.paragraph.note.take() {
            self.out.leave(note, at..at);
            if !self.out.since(note.place).contains(|c| is_han(c) && !is_numeral(c)) {
                self.out.rewind(note.place);
            }
        }
    }

    fn end(&mut self, span: Range<usize>) {
        let Some((kind, element)) = self.open.pop() else { return };
        self.out.leave(element, span.clone());
        match kind {
            Kind::Paragraph => {
                self.end_note(span.start);
                if self.paragraph.look.is_heading == Some(true) {
                    self.out.set_apart(self.paragraph.start, Treatment::Heading);
                } else if !self.paragraph.is_joined {
                    self.out.break_line(span.start);
                }
            }
            Kind::Cell => {
                let is_label = is_label(self.out.since(element.place));
                self.out.end(if is_label { Treatment::Heading } else { Treatment::Lines });
            }
            Kind::TextBox => {
                if let Some(outer) = self.outer.pop() {
                    self.paragraph = Paragraph { last: None, ..outer };
                }
            }
            _ => {}
        }
    }
}
