//! XML as a series of events, for TEI and for the parts of zips.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::document::error::{Error, MAX_DEPTH};
use crate::document::form::Form;

pub enum Node<'a> {
    Start(&'a BytesStart<'a>),
    /// An empty element has an end too, of no bytes.
    End,
    /// Text, or a character reference.
    Text,
    /// The inside of a CDATA section.
    Verbatim,
}

/// Visits each node of `text` with its bytes.
pub fn walk(text: &str, mut visit: impl FnMut(Node, Range<usize>)) -> Result<(), Error> {
    let body = text.trim_start_matches('\u{feff}');
    let offset = |position: u64| text.len() - body.len() + position as usize;
    let mut reader = Reader::from_str(body);
    let mut depth = 0;
    loop {
        let start = offset(reader.buffer_position());
        let event = reader.read_event();
        let event = event
            .map_err(|error| Error::malformed(Form::Xml, text, offset(reader.error_position()), error))?;
        let end = offset(reader.buffer_position());
        match event {
            Event::Start(_) if depth == MAX_DEPTH => return Err(Error::TooDeep { form: Form::Xml }),
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Start(&tag), start..end);
            }
            Event::End(_) => {
                depth -= 1;
                visit(Node::End, start..end);
            }
            Event::Empty(tag) => {
                visit(Node::Start(&tag), start..end);
                visit(Node::End, end..end);
            }
            Event::Text(_) | Event::GeneralRef(_) => visit(Node::Text, start..end),
            Event::CData(_) => visit(Node::Verbatim, start + "<![CDATA[".len()..end - "]]>".len()),
            Event::Eof if depth > 0 => {
                return Err(Error::malformed(Form::Xml, text, start, "the file ends inside an element"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The same for the part of a zip that is called `name`.
pub fn walk_part(name: &str, text: &str, visit: impl FnMut(Node, Range<usize>)) -> Result<(), Error> {
    walk(text, visit).map_err(|error| Error::damaged(format!("{name}: {error}")))
}

/// The value of an attribute, whatever its namespace.
pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.local_name().as_ref() == name);
    found.map(|found| html_escape::decode_html_entities(&found.value).into_owned())
}

/// Whether the tags of `text` balance, with no text outside them.
pub fn is_well_formed(text: &str) -> bool {
    let (mut depth, mut is_enclosed) = (0, true);
    let balanced = walk(text, |node, span| match node {
        Node::Start(_) => depth += 1,
        Node::End => depth -= 1,
        Node::Text | Node::Verbatim => is_enclosed &= depth > 0 || text[span].trim().is_empty(),
    });
    balanced.is_ok() && is_enclosed
}
