//! The page's paragraphs: the sections in reading order, with the headings and signs between them.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::section::Section;
use crate::document::{Document, Form};
use crate::text::{Gap, UNKNOWN};

#[derive(Serialize)]
pub struct Block {
    kind: Kind,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Prose,
    Verse,
    Heading,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    /// A section, and a range of its characters.
    Run(usize, usize, usize),
    /// Words that the page shows and does not punctuate.
    Fixed(String),
}

/// Also fills in the spellings of the sections.
pub fn lay_out(document: &Document, sections: &mut [Section]) -> Vec<Block> {
    let (passages, form, source) = (document.passages(), document.form(), without_marks(document));
    let mut characters: Vec<(usize, usize)> = Vec::new();
    for (number, section) in sections.iter().enumerate() {
        characters.extend(section.origin.body.clone().map(|index| (number, index)));
    }
    characters.sort_by_key(|&(number, index)| passages[sections[number].origin.passage].spans[index].start);

    let mut page = Page { blocks: Vec::new(), form };
    let (mut shown, mut in_paragraph, mut title) = (0, false, None);
    for (number, index) in characters {
        let Section { origin, spellings, .. } = &mut sections[number];
        let passage = &passages[origin.passage];
        let (span, c) = (passage.spans[index].clone(), passage.text.chars[index]);
        let between = &source[shown.min(span.start)..span.start];
        let is_first = index == origin.body.start;
        if page.blocks.is_empty()
            || (is_first && (!passage.is_note || (!in_paragraph && between.contains('\n'))))
        {
            let own_title = passage.record.as_ref().and_then(|record| record.title.as_deref());
            page.begin(between, own_title.filter(|_| own_title != title));
            title = own_title;
        } else {
            let is_pause = index > 0 && passage.text.gaps[index - 1] == Gap::Pause;
            page.go_on(between, is_pause && !passage.is_note);
        }
        page.add_character(number, index - origin.start);

        let written = &source[span.clone()];
        if written.len() != c.len_utf8() || c == UNKNOWN {
            let spelling =
                if c == UNKNOWN && is_tabular(form) { written.into() } else { visible(written, form) };
            spellings.extend((!spelling.is_empty()).then(|| (index - origin.start, spelling)));
        }
        shown = span.end.max(shown);
        in_paragraph = if passage.is_note { in_paragraph } else { index + 1 < passage.text.len() };
    }
    page.begin(&format!("{}\n", &source[shown..]), None);
    page.blocks.pop();
    page.blocks
}

struct Page {
    blocks: Vec<Block>,
    form: Form,
}

impl Page {
    /// Starts a paragraph. Of the lines of `between`, the first ends the last paragraph, the last
    /// begins this one, and the others are headings.
    fn begin(&mut self, between: &str, title: Option<&str>) {
        let mut between = visible(between, self.form);
        if self.form == Form::Xml {
            between = format!("\n{between}\n");
        }
        let mut lines = between.split(['\n', '\r']).map(str::trim);
        if !self.blocks.is_empty() {
            self.add_fixed(lines.next().unwrap_or_default());
        }
        let lead = lines.next_back().unwrap_or_default();
        for heading in lines.chain(title).filter(|line| !line.is_empty()) {
            self.blocks.push(Block { kind: Kind::Heading, pieces: vec![Piece::Fixed(heading.into())] });
        }
        self.blocks.push(Block { kind: Kind::Prose, pieces: Vec::new() });
        self.add_fixed(lead);
    }

    /// Adds what stands between two characters of a paragraph. Only verse keeps its line breaks.
    fn go_on(&mut self, between: &str, is_pause: bool) {
        if between.is_empty() {
            return;
        }
        let mut words = visible(between, self.form);
        let has_break = between.contains(['\n', '\r']) || is_tabular(self.form) || between.contains("</l>");
        if has_break {
            words = words.split(['\n', '\r']).map(str::trim).collect();
        }
        // A ○ makes a pause wherever it falls, so one at the end of a line shows no verse.
        if has_break && is_pause && !words.contains('○') {
            words.push('\n');
            self.last().kind = Kind::Verse;
        }
        self.add_fixed(&words);
    }

    fn add_fixed(&mut self, words: &str) {
        self.last().pieces.extend((!words.is_empty()).then(|| Piece::Fixed(words.into())));
    }

    fn add_character(&mut self, section: usize, index: usize) {
        let pieces = &mut self.last().pieces;
        match pieces.last_mut() {
            Some(Piece::Run(last, _, end)) if *last == section => *end += 1,
            _ => pieces.push(Piece::Run(section, index, index + 1)),
        }
    }

    fn last(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a paragraph has begun")
    }
}

/// The source with NULs in place of its marks, which the page draws itself.
fn without_marks(document: &Document) -> String {
    let mut source = document.source().as_bytes().to_vec();
    for placed in document.passages().iter().flat_map(|passage| &passage.placed) {
        source[placed.glyph.clone()].fill(0);
    }
    String::from_utf8_lossy(&source).into_owned()
}

fn is_tabular(form: Form) -> bool {
    matches!(form, Form::Json | Form::Jsonl | Form::Csv | Form::Tsv)
}

/// What a reader would see of a stretch of the source. This is for show only, so it can be rough.
fn visible(source: &str, form: Form) -> String {
    static MARKUP: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let markdown = r"(?s)\A\u{feff}?---\r?\n.*?\n---|(?m)^\u{feff}?#+ |[*`]";
        let kanripo = r"(?m)^\u{feff}?#.*|<[^>\n]*>|[¶/*]";
        let xml = r"(?s)<teiHeader.*?</teiHeader>|<rdg.*?</rdg>|<[^>]*>";
        [markdown, kanripo, xml].map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
    });
    let without = |markup: usize| MARKUP[markup].replace_all(source, "");
    let words: Cow<str> = match form {
        Form::Plain => source.into(),
        Form::Markdown => without(0),
        Form::Kanripo => without(1),
        Form::Xml => html_escape::decode_html_entities(&without(2)).into_owned().into(),
        Form::Json | Form::Jsonl | Form::Csv | Form::Tsv => "".into(),
    };
    words.replace(['\0', '\u{feff}'], "")
}
