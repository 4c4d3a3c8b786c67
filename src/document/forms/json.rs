//! JSON and JSON Lines. The text is found by the shape of a record, or by the name of its field.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::syntax::Syntax;
use crate::document::error::{Error, MAX_DEPTH, OFFERED_FIELDS};
use crate::document::form::Form;
use crate::document::glyphs::is_han;
use crate::document::layout::break_ends;
use crate::document::passage::Record;
use crate::document::transcript::{Transcript, Treatment};

/// The fields that hold text when none is named.
pub const TEXT_FIELDS: [&str; 4] = ["text", "content", "paragraphs", "para"];
/// Fields whose contents are about the text, whatever shape they have.
const COMMENTARY: [&str; 9] =
    ["notes", "comment", "prologue", "abstract", "desc", "description", "biography", "origin", "preface"];
/// The fields that tell the chinese-poetry dump's lists of tones, ranks and authors, which have no text.
const LISTS: [&[&str]; 4] = [&["strains"], &["baidu"], &["name", "desc"], &["name", "description"]];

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

pub struct Json<'a> {
    form: Form,
    field: Option<&'a str>,
    /// How far the line in hand is known to go on.
    searched: usize,
    lines_read: usize,
    /// The wanted field has held a string, and one with Chinese in it.
    has_string: bool,
    has_chinese: bool,
    is_list: bool,
    /// To offer if no text is found: the fields that hold Chinese, and those of the first record.
    chinese_fields: Vec<String>,
    first_fields: Vec<String>,
}

impl Syntax for Json<'_> {
    fn transcribe(&mut self, source: &str, ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        let (searched, mut read) = (self.searched.saturating_sub(1), 0);
        if self.form == Form::Jsonl {
            // A CR at the very end may yet be followed by an LF.
            let ends = break_ends(&source.as_bytes()[searched..]).map(|end| searched + end);
            for end in ends.filter(|&end| end < source.len() || source.ends_with('\n')) {
                self.read_values(source, read..end, out)?;
                (read, self.lines_read) = (end, self.lines_read + 1);
            }
        }
        self.searched = source.len() - read;
        if !ended {
            return Ok(read);
        }
        self.read_values(source, read..source.len(), out)?;
        self.expect_text().map(|()| source.len())
    }
}

impl<'a> Json<'a> {
    pub fn new(form: Form, field: Option<&'a str>) -> Self {
        let (has_string, has_chinese, is_list, chinese_fields, first_fields) = Default::default();
        Self {
            form,
            field,
            searched: 0,
            lines_read: 0,
            has_string,
            has_chinese,
            is_list,
            chinese_fields,
            first_fields,
        }
    }

    fn read_values(&mut self, source: &str, range: Range<usize>, out: &mut Transcript) -> Result<(), Error> {
        let (form, lines_read, text) = (self.form, self.lines_read, &source[range]);
        if nests_too_deep(text) {
            return Err(Error::TooDeep { form });
        }
        let malformed = |error: serde_json::Error| {
            let message = error.to_string();
            let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason).to_owned();
            Error::Malformed {
                form,
                line: lines_read + if form == Form::Json { error.line() } else { 1 },
                reason,
            }
        };
        // Strings that are in no object can only be the text.
        let is_text = self.field.is_none();
        let mut walk = Walk { json: self, source, out, record: None };
        let mut values = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
        values.try_for_each(|value| walk.value(value?, None, is_text)).map_err(malformed)
    }

    fn expect_text(&self) -> Result<(), Error> {
        let found = match &self.chinese_fields {
            _ if self.has_chinese || (self.is_list && self.field.is_none()) => return Ok(()),
            fields if !fields.is_empty() => fields,
            _ if self.has_string || self.first_fields.is_empty() => return Ok(()),
            _ => &self.first_fields,
        };
        let wanted = self.field.map_or(TEXT_FIELDS.join(" or "), str::to_owned);
        Err(Error::NoField { wanted, found: found.clone() })
    }
}

/// One walk through a value that lies in `source`.
struct Walk<'w, 'a> {
    json: &'w mut Json<'a>,
    source: &'w str,
    out: &'w mut Transcript,
    record: Option<Arc<Record>>,
}

impl Walk<'_, '_> {
    fn value(&mut self, value: &RawValue, name: Option<&str>, is_text: bool) -> serde_json::Result<()> {
        let raw = value.get();
        match raw.as_bytes()[0] {
            b'{' => self.object(&serde_json::from_str(raw)?)?,
            b'[' => {
                let mut in_poem = false;
                for element in serde_json::from_str::<Vec<&RawValue>>(raw)? {
                    let is_line = is_text && name.is_some() && element.get().starts_with('"');
                    if std::mem::replace(&mut in_poem, is_line) && !is_line {
                        self.out.end(Treatment::Prose);
                    }
                    if is_line {
                        self.string(element.get(), Treatment::Element);
                    } else {
                        self.value(element, name, is_text)?;
                    }
                }
                if in_poem {
                    self.out.end(Treatment::Prose);
                }
            }
            b'"' if is_text => self.string(raw, Treatment::Field),
            b'"' => name.into_iter().for_each(|name| self.pass_over(name, raw)),
            _ => {}
        }
        Ok(())
    }

    fn object(&mut self, fields: &Fields) -> serde_json::Result<()> {
        let names = || fields.0.iter().map(|field| &field.0);
        if self.json.first_fields.is_empty() {
            self.json.first_fields = names().take(OFFERED_FIELDS).cloned().collect();
            self.json.is_list =
                LISTS.iter().any(|list| list.iter().all(|field| names().any(|name| name == field)));
        }
        let record = fields.record().or_else(|| self.record.clone());
        let outer = std::mem::replace(&mut self.record, record);
        for (name, value) in &fields.0 {
            let named = self.json.field;
            let is_text = named.map_or(TEXT_FIELDS.contains(&name.as_str()), |field| field == name);
            if is_text {
                self.out.end(Treatment::Record(self.record.clone()));
            }
            if is_text || named.is_some() || !COMMENTARY.contains(&name.as_str()) {
                self.value(value, Some(name), is_text)?;
            } else {
                self.pass_over(name, value.get());
            }
        }
        self.record = outer;
        Ok(())
    }

    /// Notes a field that is not read, in case no other has text.
    fn pass_over(&mut self, name: &str, raw: &str) {
        let fields = &mut self.json.chinese_fields;
        let is_new =
            !self.json.has_chinese && fields.len() < OFFERED_FIELDS && !fields.iter().any(|f| f == name);
        if is_new && serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned()).contains(is_han) {
            fields.push(name.into());
        }
    }

    /// Writes a valid string, whose escapes serde_json could read but not place.
    fn string(&mut self, quoted: &str, treatment: Treatment) {
        let start = quoted.as_ptr().addr() - self.source.as_ptr().addr();
        let (mut at, end) = (start + 1, start + quoted.len() - 1);
        while let Some(plain) = self.source[at..end].find('\\') {
            self.out.copy(self.source, at..at + plain);
            let (c, length) = escape(&self.source[at + plain..end]);
            at += plain + length;
            self.out.put(c, at - length..at);
        }
        self.out.copy(self.source, at..end);
        self.json.has_string = true;
        self.json.has_chinese = self.json.has_chinese || self.out.unended().contains(is_han);
        self.out.end(treatment);
    }
}

/// The character that the escape at the start of `text` stands for, and its length.
fn escape(text: &str) -> (char, usize) {
    let code_unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    match text.as_bytes()[1] {
        b'u' => {
            let units = [text, &text[6..]].into_iter().map_while(code_unit);
            let c = char::decode_utf16(units).next().and_then(Result::ok).unwrap_or('\u{fffd}');
            (c, 6 * c.len_utf16())
        }
        b'n' => ('\n', 2),
        b'r' => ('\r', 2),
        b't' => ('\t', 2),
        b'f' | b'b' => (' ', 2),
        other => (other.into(), 2),
    }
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
