//! From a document's passages to candidates, less what editors put among the words.

use std::ops::Range;

use super::sample::Sample;
use super::summary::Reason;
use crate::document::{Document, Passage};
use crate::text::{Gap, Stop, Text, UNKNOWN};

/// The one-character names of roles in plays.
const ROLES: &str = "生旦净淨末丑外贴貼众眾合老杂雜唱白";
/// The most characters in a bracketed label.
const LONGEST_LABEL: usize = 24;
/// The bytes after a passage that are searched for a dash or an ellipsis.
const LONGEST_ENDING: usize = 32;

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
    pub fn new(document: &Document, passage: &Passage, file: usize, keep_glyphs: bool) -> Self {
        let (whole, is_record) = (&passage.text, document.form().has_records());
        let mut fault = (is_record && passage.unbalanced).then_some(Reason::HalfPunctuated);
        let (mut text, mut line_ends) = (Text::default(), Vec::new());
        let mut element_ends = passage.element_ends.iter().peekable();
        let mut label_end = 0;
        for at in whole.body() {
            let (span, mut marks) = (&passage.spans[at], whole.marks[at]);
            if span.len() > whole.chars[at].len_utf8()
                && text.marks.last().is_none_or(|last| last.stop.is_some())
            {
                label_end = label_end.max(at + label_length(document, &passage.spans[at..]));
            }
            if at < label_end || (whole.chars[at] == UNKNOWN && is_number(&document.spelling(span))) {
                if let Some(last) = text.marks.last_mut() {
                    marks.after().for_each(|mark| last.add(mark));
                }
            } else {
                if marks.stop.is_none() && whole.gaps[at] != Gap::Free {
                    let after = gap_after(document, &passage.spans[at..]);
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

/// What a reader sees between the first of `spans` and the next, or else up to the end of its line.
fn gap_after(document: &Document, spans: &[Range<usize>]) -> String {
    let start = spans[0].end;
    match spans.get(1) {
        Some(next) => document.shown(start..next.start.max(start)),
        None => {
            let rest = document.shown(start..document.source().ceil_char_boundary(start + LONGEST_ENDING));
            rest.lines().next().unwrap_or_default().into()
        }
    }
}

/// Classical text has no digits, so these number a paragraph or a footnote.
fn is_number(unit: &str) -> bool {
    unit.chars().any(|c| c.is_numeric()) && !unit.chars().any(|c| c.is_alphabetic())
}

/// How many of `spans`, from the first, are a stage direction or a tune's name, such as 〔旦笑介〕.
fn label_length(document: &Document, spans: &[Range<usize>]) -> usize {
    let first = document.shown(spans[0].clone());
    let Some(inside) = first.strip_prefix(['〔', '［']) else { return 0 };
    let closes = |at: &usize| {
        (document.shown(spans[*at].clone()) + &gap_after(document, &spans[*at..])).contains(['〕', '］'])
    };
    match (0..spans.len().min(LONGEST_LABEL)).find(closes) {
        // Any other single character is one that the editor supplied.
        Some(last) if last > 0 || inside.starts_with(|c| ROLES.contains(c)) => last + 1,
        _ => 0,
    }
}
