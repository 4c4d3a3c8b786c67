//! JSON and JSON Lines. The text is found by the shape of a record, or by the name of its field.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::builder::Builder;
use super::layout::{LineReader, break_ends};
use super::reader::Progress;
use super::scan::{Located, mark_of, scan};
use super::{Error, Form, MAX_DEPTH, ReadOptions, Record};

/// The fields that hold text when none is named.
pub const TEXT_FIELDS: [&str; 4] = ["text", "content", "paragraphs", "para"];
/// Fields whose contents are about the text, whatever shape they have.
const COMMENTARY: [&str; 9] =
    ["notes", "comment", "prologue", "abstract", "desc", "description", "biography", "origin", "preface"];
/// An element of an array that is this long with no mark is a paragraph, not a line of verse.
const PARAGRAPH: usize = 32;

/// An object's fields in their order, unparsed.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

impl Fields<'_> {
    fn string(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.0.iter().find(|field| field.0 == name)?.1.get()).ok()
    }

    fn record(&self) -> Option<Arc<Record>> {
        let tune = self.string("rhythmic");
        let title = self.string("title").or_else(|| tune.clone()).or_else(|| self.string("chapter"));
        let record = Record { title, dynasty: self.string("dynasty"), tune };
        (record != Record::default()).then(|| Arc::new(record))
    }
}

pub struct JsonReader<'a> {
    options: &'a ReadOptions,
    /// The offset of the first line not yet read, and how far that line is known to go on.
    read: usize,
    searched: usize,
    lines_read: usize,
    found_text: bool,
    /// The fields of the first record, to offer if no record has text.
    first_fields: Vec<String>,
}

/// One walk through a value that lies in `source`.
struct Walk<'w, 'a> {
    reader: &'w mut JsonReader<'a>,
    builder: &'w mut Builder,
    source: Located<'w>,
    progress: Progress<'w>,
    is_wanted: bool,
}

impl<'a> JsonReader<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self { options, read: 0, searched: 0, lines_read: 0, found_text: false, first_fields: Vec::new() }
    }

    pub fn read_file(&mut self, builder: &mut Builder, text: &str, progress: Progress) -> Result<(), Error> {
        self.read_values(builder, Located::new(text, 0), Form::Json, progress)?;
        // The dump has files of authors and of tones, so having no text is no fault in itself.
        if self.options.field.is_some() { self.expect_text() } else { Ok(()) }
    }

    /// Reads the whole lines that have arrived, and returns the offset after them.
    pub fn read_lines(
        &mut self,
        builder: &mut Builder,
        source: Located,
        ended: bool,
        progress: Progress,
    ) -> Result<usize, Error> {
        let (text, base) = (source.text, source.origin);
        while self.searched < base + text.len() {
            let rest = &text.as_bytes()[self.searched - base..];
            let line_end = break_ends(rest).next().filter(|&end| end < rest.len() || rest[end - 1] == b'\n');
            let Some(end) = line_end.or(ended.then_some(rest.len())) else {
                self.searched += rest.len() - 1;
                break;
            };
            self.searched += end;
            let line = Located::new(&text[self.read - base..self.searched - base], self.read);
            self.read_values(builder, line, Form::Jsonl, progress)?;
            (self.read, self.lines_read) = (self.searched, self.lines_read + 1);
            if !progress(builder, self.read) {
                return Ok(self.read);
            }
        }
        if ended {
            self.expect_text()?;
        }
        Ok(self.read)
    }

    fn read_values(
        &mut self,
        builder: &mut Builder,
        source: Located,
        form: Form,
        progress: Progress,
    ) -> Result<(), Error> {
        if nests_too_deep(source.text) {
            return Err(Error::TooDeep { form });
        }
        let lines_read = self.lines_read;
        let malformed = |error: serde_json::Error| {
            let message = error.to_string();
            let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason).to_owned();
            Error::Malformed {
                form,
                line: lines_read + if form == Form::Json { error.line() } else { 1 },
                reason,
            }
        };
        let values =
            serde_json::Deserializer::from_str(source.text.trim_start_matches('\u{feff}')).into_iter();
        let values: Vec<&RawValue> = values.collect::<Result<_, _>>().map_err(malformed)?;
        let mut walk = Walk { reader: self, builder, source, progress, is_wanted: true };
        values.into_iter().try_for_each(|value| walk.value(value, false)).map_err(malformed)
    }

    fn expect_text(&self) -> Result<(), Error> {
        if self.found_text || self.first_fields.is_empty() {
            return Ok(());
        }
        let wanted = self.options.field.clone().unwrap_or_else(|| TEXT_FIELDS.join(" or "));
        Err(Error::NoField { wanted, found: self.first_fields.clone() })
    }
}

impl Walk<'_, '_> {
    fn value(&mut self, value: &RawValue, is_text: bool) -> serde_json::Result<()> {
        let raw = value.get();
        match raw.as_bytes()[0] {
            _ if !self.is_wanted => {}
            b'{' => self.object(&serde_json::from_str(raw)?)?,
            b'[' => {
                for element in serde_json::from_str::<Vec<&RawValue>>(raw)? {
                    if is_text && element.get().starts_with('"') {
                        self.string(element.get(), true);
                    } else {
                        self.builder.end();
                        self.value(element, is_text)?;
                    }
                }
                self.builder.end();
            }
            b'"' if is_text => self.string(raw, false),
            _ => {}
        }
        Ok(())
    }

    fn object(&mut self, fields: &Fields) -> serde_json::Result<()> {
        if self.reader.first_fields.is_empty() {
            self.reader.first_fields = fields.0.iter().map(|field| field.0.clone()).collect();
        }
        let record = fields.record().or_else(|| self.builder.record.clone());
        let outer = std::mem::replace(&mut self.builder.record, record);
        self.builder.style.used = None;
        for (name, value) in &fields.0 {
            let named = self.reader.options.field.as_ref();
            let is_text = named.map_or(TEXT_FIELDS.contains(&name.as_str()), |field| field == name);
            self.reader.found_text |= is_text;
            if is_text || named.is_some() || !COMMENTARY.contains(&name.as_str()) {
                self.value(value, is_text)?;
            }
        }
        self.builder.record = outer;
        Ok(())
    }

    fn string(&mut self, quoted: &str, is_element: bool) {
        let raw = &quoted[1..quoted.len() - 1];
        let origin = self.source.origin + (raw.as_ptr().addr() - self.source.text.as_ptr().addr());
        let (text, shifts) = unescape(raw);
        let source = Located { text: &text, origin, shifts: &shifts };
        if is_element {
            scan(self.builder, source, 0..text.len());
            self.builder.end_element();
            let is_paragraph =
                text.chars().nth(PARAGRAPH).is_some() && text.chars().all(|c| mark_of(c).is_none());
            if is_paragraph && !self.builder.in_note() {
                self.builder.end();
            }
        } else {
            LineReader::read_field(self.builder, source, self.reader.options.lines);
        }
        self.is_wanted &= (self.progress)(self.builder, origin + raw.len());
    }
}

/// The text of a valid JSON string, with the [`Located::shifts`] that serde_json cannot give.
fn unescape(raw: &str) -> (Cow<'_, str>, Vec<(usize, usize)>) {
    if !raw.contains('\\') {
        return (raw.into(), Vec::new());
    }
    let (mut text, mut shifts, mut rest) = (String::new(), Vec::new(), raw);
    let code_unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let (c, length) = match rest.as_bytes()[1] {
            b'u' => {
                let units = [rest, &rest[6..]].into_iter().map_while(code_unit);
                let c = char::decode_utf16(units).next().and_then(Result::ok).unwrap_or('\u{fffd}');
                (c, 6 * c.len_utf16())
            }
            b'n' => ('\n', 2),
            b'r' => ('\r', 2),
            b't' | b'f' | b'b' => (' ', 2),
            other => (other.into(), 2),
        };
        text.push(c);
        rest = &rest[length..];
        shifts.push((text.len(), raw.len() - rest.len() - text.len()));
    }
    text.push_str(rest);
    (text.into(), shifts)
}

/// Checked before the walk, which passes over a value once for each level above it.
fn nests_too_deep(text: &str) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    text.bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_DEPTH
    })
}
