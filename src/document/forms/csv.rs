//! CSV and TSV: one column is text, and the rest is left alone.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::json::TEXT_FIELDS;
use super::syntax::Syntax;
use crate::document::error::{Error, OFFERED_FIELDS};
use crate::document::form::Form;
use crate::document::transcript::{Transcript, Treatment};

const CHINESE_FIELDS: [&str; 6] = ["正文", "原文", "內容", "内容", "文本", "本文"];
/// The header may stand below a title or a `sep=` line, but within this many rows.
const HEADER_ROWS: usize = 10;

pub struct Table<'a> {
    pub form: Form,
    pub field: Option<&'a str>,
}

struct Cell {
    row: usize,
    column: usize,
    /// With its quotes.
    span: Range<usize>,
}

impl Cell {
    fn name<'a>(&self, source: &'a str) -> &'a str {
        source[self.span.clone()].trim_matches(|c: char| c == '"' || c.is_whitespace())
    }
}

impl Syntax for Table<'_> {
    fn transcribe(&mut self, source: &str, _ended: bool, out: &mut Transcript) -> Result<usize, Error> {
        if source.trim_start_matches('\u{feff}').trim().is_empty() {
            return Ok(source.len());
        }
        let (delimiter, header) = self.find_header(source)?;
        let mut width = 0;
        for cell in cells(source, delimiter).skip_while(|cell| cell.row < header.row) {
            let fault = |reason| Err(Error::malformed(self.form, source, cell.span.start, reason));
            let raw = &source[cell.span.clone()];
            let inside = raw.strip_prefix('"').map(|rest| rest.strip_suffix('"'));
            match inside {
                _ if cell.row == header.row => width += 1,
                _ if cell.column >= width && !cell.name(source).is_empty() => {
                    return fault("the row has more fields than the header");
                }
                Some(inside)
                    if inside.is_none_or(|inside| inside.split("\"\"").any(|part| part.contains('"'))) =>
                {
                    return fault("a quoted field is not closed where it ends");
                }
                _ if cell.column == header.column && !raw.is_empty() => write(source, cell.span, out),
                _ => {}
            }
        }
        Ok(source.len())
    }
}

impl Table<'_> {
    /// The first cell, under any of the usual delimiters, that names the text's column.
    fn find_header(&self, source: &str) -> Result<(u8, Cell), Error> {
        let delimiters = if self.form == Form::Tsv { *b"\t,;|" } else { *b",;\t|" };
        let wanted = self.field.map_or([&TEXT_FIELDS[..], &CHINESE_FIELDS].concat(), |field| vec![field]);
        let head = |delimiter| cells(source, delimiter).take_while(|cell| cell.row < HEADER_ROWS);
        let headers =
            delimiters.into_iter().flat_map(|delimiter| head(delimiter).map(move |cell| (delimiter, cell)));
        let headers = headers.filter_map(|(delimiter, cell)| {
            let rank = wanted.iter().position(|field| cell.name(source).eq_ignore_ascii_case(field))?;
            Some(((cell.row, rank), (delimiter, cell)))
        });
        headers.min_by_key(|header| header.0).map(|header| header.1).ok_or_else(|| {
            let names = |delimiter| -> Vec<String> {
                let names = head(delimiter).take_while(|cell| cell.row == 0).map(|cell| cell.name(source));
                names.filter(|name| !name.is_empty()).take(OFFERED_FIELDS).map(str::to_owned).collect()
            };
            let found = delimiters.into_iter().rev().map(names).max_by_key(Vec::len).unwrap_or_default();
            Error::NoField { wanted: self.field.unwrap_or("text").into(), found }
        })
    }
}

/// The cells one at a time, so that a huge row takes no memory.
fn cells(source: &str, delimiter: u8) -> impl Iterator<Item = Cell> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let (mut at, mut row, mut column) = (source.len() - source.trim_start_matches('\u{feff}').len(), 0, 0);
    let mut unquoted = [0; 512];
    std::iter::from_fn(move || {
        let mut start = at;
        loop {
            let (result, read, _) = reader.read_field(&source.as_bytes()[at..], &mut unquoted);
            at += read;
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    // What was read ends with the delimiter or line break, unless the source has ended.
                    let end = at - read.min(1);
                    if column == 0 {
                        start = end - source[start..end].trim_start_matches(['\r', '\n']).len();
                    }
                    let cell = Cell { row, column, span: start..end };
                    (row, column) = if record_end { (row + 1, 0) } else { (row, column + 1) };
                    return Some(cell);
                }
            }
        }
    })
}

fn write(source: &str, cell: Range<usize>, out: &mut Transcript) {
    out.end(Treatment::Record(None));
    let quote = usize::from(source[cell.start..].starts_with('"'));
    let (inside, mut copied) = (cell.start + quote..cell.end - quote, cell.start + quote);
    for (at, doubled) in source[inside.clone()].match_indices("\"\"").filter(|_| quote > 0) {
        out.copy(source, copied..inside.start + at);
        copied = inside.start + at + doubled.len();
        out.put('"', inside.start + at..copied);
    }
    out.copy(source, copied..inside.end);
    out.end(Treatment::Field);
}
