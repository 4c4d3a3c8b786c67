//! From a document's passages to candidates, less what editors put among the words.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::sample::Sample;
use super::summary::Reason;
use crate::document::{Document, Form, Passage};
use crate::text::{Gap, Stop, Text, UNKNOWN};

/// The one-character names of roles in plays.
const ROLES: &str = "生旦净淨末丑外贴貼众眾合老杂雜唱白";
/// The most characters in a bracketed label.
const LONGEST_LABEL: usize = 24;

/// A passage whose genre and worth are not yet known.
pub struct Candidate {
    pub sample: Sample,
    /// Where the elements of a JSON array end.
    pub line_ends: Vec<usize>,
    pub is_note: bool,
    pub has_tune: bool,
    /// A fault that only the source shows.
    pub fault: Option<Reason>,
}

impl Candidate {
    /// A candidate for each passage, and an empty one for each record that has no Chinese text.
    pub fn all(document: &Document, file: usize, keep_glyphs: bool) -> Vec<Self> {
        static TEXT_FIELD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""(?:paragraphs|para|content)"\s*:\s*\[\s*["\]]"#).expect("the pattern is valid")
        });
        let records =
            if document.form() == Form::Json { TEXT_FIELD.find_iter(document.source()).count() } else { 0 };
        let with_text = document.passages().iter().filter(|passage| !passage.is_note).count();
        let blank = Passage::default();
        let passages = document.passages().iter().chain(repeat_n(&blank, records.saturating_sub(with_text)));
        passages.map(|passage| Self::new(document, passage, file, keep_glyphs)).collect()
    }

    fn new(document: &Document, passage: &Passage, file: usize, keep_glyphs: bool) -> Self {
        let (source, whole) = (document.source(), &passage.text);
        let is_record = matches!(document.form(), Form::Json | Form::Jsonl | Form::Csv | Form::Tsv);
        let mut fault = (is_record && passage.unbalanced).then_some(Reason::HalfPunctuated);
        let (mut text, mut line_ends) = (Text::default(), Vec::new());
        let mut element_ends = passage.element_ends.iter().peekable();
        let mut label_end = 0;
        for at in whole.body() {
            let (span, mut marks) = (&passage.spans[at], whole.marks[at]);
            if span.len() > whole.chars[at].len_utf8()
                && text.marks.last().is_none_or(|last| last.stop.is_some())
            {
                label_end = label_end.max(span.start + label_length(&source[span.start..]));
            }
            if span.start < label_end || (whole.chars[at] == UNKNOWN && is_number(&source[span.clone()])) {
                if let Some(last) = text.marks.last_mut() {
                    marks.after().for_each(|mark| last.add(mark));
                }
            } else {
                if marks.stop.is_none() && whole.gaps[at] != Gap::Free {
                    let after = gap_after(source, span, passage.spans.get(at + 1));
                    if after.contains(['…', '—', '─', '―']) {
                        marks.stop = Some(if at + 1 == whole.len() { Stop::Period } else { Stop::Comma });
                    } else if whole.gaps[at] == Gap::Pause && !after.trim_matches(' ').is_empty() {
                        // A plain space is where a quotation mark was stripped; any other pause is owed a stop.
                        fault = Some(Reason::HalfPunctuated);
                    }
                }
                text.push(whole.chars[at], marks);
            }
            while element_ends.next_if(|&&end| end <= at + 1).is_some() {
                line_ends.push(text.len());
            }
        }
        let record = passage.record.as_deref();
        // The 元曲 part of the dump has titles such as 小令・江风吹客衣，月照.
        let is_song = |title: &str| {
            title.contains('・') || record.is_some_and(|r| r.dynasty.as_deref() == Some("yuan"))
        };
        let title = record.and_then(|record| record.title.as_deref());
        if title.is_some_and(|title| is_song(title) && title.contains(['，', '。', '？', '！'])) {
            fault = Some(Reason::SpiltTitle);
        }
        Self {
            sample: Sample { is_record, ..Sample::new(&text, file, keep_glyphs) },
            line_ends,
            is_note: passage.is_note,
            has_tune: record.is_some_and(|record| record.tune.is_some()),
            fault,
        }
    }

    /// A sample for each element of its array.
    pub fn lines(&self) -> impl Iterator<Item = Sample> {
        let ends = self.line_ends.iter().copied().chain([self.sample.len()]);
        let ranges = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
        ranges.filter(|range| !range.is_empty()).map(|range| self.sample.part(range))
    }
}

/// The source between a character and the next, or the end of its line.
fn gap_after<'a>(source: &'a str, span: &Range<usize>, next: Option<&Range<usize>>) -> &'a str {
    let rest = &source[span.end..next.map_or(source.len(), |next| next.start.max(span.end))];
    if next.is_some() { rest } else { rest.lines().next().unwrap_or_default() }
}

/// Classical text has no digits, so these number a paragraph or a footnote.
fn is_number(unit: &str) -> bool {
    unit.chars().any(|c| c.is_numeric()) && !unit.chars().any(|c| c.is_alphabetic())
}

/// The bytes of a stage direction or tune name, such as 〔旦笑介〕, at the start of `rest`.
fn label_length(rest: &str) -> usize {
    let Some(inside) = rest.strip_prefix(['〔', '［']) else { return 0 };
    let closer =
        inside.char_indices().take(LONGEST_LABEL).enumerate().find(|(_, (_, c))| matches!(c, '〕' | '］'));
    match closer {
        // Any other single character is one that the editor supplied.
        Some((count, (end, _))) if count > 1 || inside.starts_with(|c| ROLES.contains(c)) => {
            '〔'.len_utf8() + end
        }
        _ => 0,
    }
}
