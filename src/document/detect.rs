//! Telling the form of a text from its name and its start.

use std::path::Path;

use serde::de::IgnoredAny;

use super::form::Form;
use super::forms;
use super::options::{Lines, ReadOptions};

impl Form {
    /// The form of a text that begins with `start`, by the options, its name, or its first line.
    ///
    /// Text that begins with a tag and does not say what it is, is HTML if the tag is one that only HTML
    /// has, and XML if `start` is a well-formed whole. Otherwise it is plain text, not a broken file.
    pub fn detect(start: &str, name: Option<&Path>, options: &ReadOptions) -> Self {
        of_start(start, name, options).unwrap_or_else(|| match forms::is_well_formed(start) {
            _ if forms::is_html_fragment(start) => Self::Html,
            true => Self::Xml,
            false => Self::Plain,
        })
    }
}

/// The form, unless it takes the whole input to tell markup from a stray tag.
pub fn of_start(start: &str, name: Option<&Path>, options: &ReadOptions) -> Option<Form> {
    let start = start.trim_start_matches('\u{feff}').trim_ascii_start();
    let first = start.split(['\n', '\r']).next().unwrap_or_default().trim_end();
    let is_kanripo = first.starts_with("#+")
        || (first.starts_with('#') && first.contains("mandoku"))
        || first.starts_with("<pb:")
        || first.ends_with('¶');
    let by_name = name.and_then(Form::of_path);
    match by_name {
        _ if options.form.is_some() => options.form,
        None | Some(Form::Plain | Form::Xml) if forms::is_html_page(start) => Some(Form::Html),
        Some(form) if form != Form::Plain => Some(form),
        _ if is_kanripo => Some(Form::Kanripo),
        Some(_) if !first.starts_with("<?xml") => Some(Form::Plain),
        _ => of_first_line(first, options),
    }
}

fn of_first_line(first: &str, options: &ReadOptions) -> Option<Form> {
    let mut signs = first.chars().filter(|c| !c.is_ascii_whitespace());
    Some(match (signs.next(), signs.next()) {
        _ if first.starts_with("<?xml") || first.starts_with("<TEI") => Form::Xml,
        _ if forms::begins_with_wiki_tag(first) => Form::Wiki,
        (Some('<'), Some(c)) if c.is_ascii_alphabetic() || matches!(c, '?' | '!') => return None,
        (Some('{'), Some('"')) if serde_json::from_str::<IgnoredAny>(first).is_ok() => Form::Jsonl,
        (Some('{'), None | Some('"')) | (Some('['), None | Some('{' | '"')) => Form::Json,
        _ if options.field.is_some() => Form::Csv,
        // Markdown is read whole, which would hold back the answers that `paragraph` promises.
        _ if options.lines != Lines::Paragraph && (first == "---" || first.starts_with("# ")) => {
            Form::Markdown
        }
        _ => Form::Plain,
    })
}
