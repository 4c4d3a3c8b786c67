//! CSV and TSV: one column is text, and the rest is left alone.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord};

use super::builder::Builder;
use super::json::TEXT_FIELDS;
use super::layout::LineReader;
use super::reader::Progress;
use super::scan::Located;
use super::{Error, Form, ReadOptions};

const CHINESE_FIELDS: [&str; 6] = ["正文", "原文", "內容", "内容", "文本", "本文"];
/// The header may stand below a title or a `sep=` line, but within this many rows.
const HEADER_ROWS: usize = 10;

struct Header {
    delimiter: u8,
    row: usize,
    column: usize,
    width: usize,
}

pub fn read(
    builder: &mut Builder,
    text: &str,
    form: Form,
    options: &ReadOptions,
    progress: Progress,
) -> Result<(), Error> {
    let body = text.trim_start_matches('\u{feff}');
    if body.trim().is_empty() {
        return Ok(());
    }
    let header = find_header(body, form, options)?;
    // Every row is checked before any is handed on.
    let mut cells = Vec::new();
    for row in rows(body, header.delimiter).skip(header.row + 1) {
        let row = row.map_err(|error| Error::malformed(form, body, 0, error))?;
        let after_last = row.position().map_or(0, |position| position.byte() as usize);
        let start = body.len() - body[after_last..].trim_start_matches(['\r', '\n']).len();
        let fault = |reason| Error::malformed(form, body, start, reason);
        if row.iter().skip(header.width).any(|extra| !extra.trim().is_empty()) {
            return Err(fault("the row has more fields than the header"));
        }
        let spans = field_spans(body, start, &row)
            .ok_or_else(|| fault("a quoted field is not closed where it ends"))?;
        cells.extend(spans.get(header.column).cloned());
    }
    for cell in cells {
        let (raw, origin) = (&body[cell.clone()], text.len() - body.len() + cell.start);
        let is_quoted = body[..cell.start].ends_with('"');
        let doubled = raw.match_indices("\"\"").filter(|_| is_quoted);
        let shifts: Vec<_> = doubled.enumerate().map(|(n, (at, _))| (at + 1 - n, n + 1)).collect();
        let unquoted = (!shifts.is_empty()).then(|| raw.replace("\"\"", "\""));
        builder.style.used = None;
        let source = Located { text: unquoted.as_deref().unwrap_or(raw), origin, shifts: &shifts };
        LineReader::read_field(builder, source, options.lines);
        if !progress(builder, origin + raw.len()) {
            break;
        }
    }
    Ok(())
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
}

/// The first row, under any of the usual delimiters, that names the text's column.
fn find_header(text: &str, form: Form, options: &ReadOptions) -> Result<Header, Error> {
    let delimiters = if form == Form::Tsv { *b"\t,;|" } else { *b",;\t|" };
    let usual = [&TEXT_FIELDS[..], &CHINESE_FIELDS].concat();
    let wanted = options.field.as_deref().map_or(usual, |field| vec![field]);
    let headers = delimiters.into_iter().filter_map(|delimiter| {
        rows(text, delimiter).take(HEADER_ROWS).map_while(Result::ok).enumerate().find_map(|(row, names)| {
            let column_of =
                |field: &&str| names.iter().position(|name| name.trim().eq_ignore_ascii_case(field));
            Some(Header { delimiter, row, column: wanted.iter().find_map(column_of)?, width: names.len() })
        })
    });
    headers.min_by_key(|header| header.row).ok_or_else(|| {
        let first_rows =
            delimiters.into_iter().rev().filter_map(|delimiter| rows(text, delimiter).next()?.ok());
        let names = first_rows.max_by_key(StringRecord::len).unwrap_or_default();
        let wanted = options.field.clone().unwrap_or_else(|| "text".to_owned());
        Error::NoField { wanted, found: names.iter().map(str::to_owned).collect() }
    })
}

/// Where each field's contents lie, which the csv crate does not tell. None if the quoting is off.
fn field_spans(text: &str, mut at: usize, row: &StringRecord) -> Option<Vec<Range<usize>>> {
    let spans = row.iter().map(|field| {
        let quote = usize::from(text.get(at..)?.starts_with('"'));
        let span = at + quote..at + quote + field.len() + quote * field.matches('"').count();
        at = span.end + quote + 1;
        (quote == 0 || text.get(span.end..)?.starts_with('"')).then_some(span)
    });
    spans.collect()
}
