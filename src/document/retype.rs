//! Changing the characters and paragraphs of a source, so that its markup stays sound.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Block, Document, Edit, Form};

/// The elements that may be ended, and begun again, to part a paragraph.
const PARAGRAPHS: [&str; 3] = ["p", "ab", "w:p"];
/// Word keeps the look of a paragraph or a run in a child, which the new one needs too.
const LOOKS: [&str; 2] = ["w:pPr", "w:rPr"];
/// HTML elements that have no end tag.
const VOID: [&str; 4] = ["br", "img", "wbr", "hr"];

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let tag = r#"(?s)<!--.*?-->|<(/?)([\w:.-]+)(?:"[^"]*"|'[^']*'|[^>"'])*>"#;
    let identity = r#"\s(?:n|name|[\w:]*[iI]d)\s*=\s*(?:"[^"]*"|'[^']*')"#;
    let parting = r"(?s)</(?:p|ab|w:p)>\s*<(?:p|ab|w:p)(?:\s[^>]*[^/>])?>(?:\s*<w:pPr>.*</w:pPr>)?";
    [tag, identity, parting].map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

impl Document {
    /// Puts `text` in the place of the character at `span`, and keeps the markup and notes that the span holds.
    pub(crate) fn retype(&self, span: Range<usize>, text: &str) -> Vec<Edit> {
        let runs = self.blocks()[self.block_at(span.start + 1)..]
            .iter()
            .flat_map(|block| &block.runs[block.runs.partition_point(|run| run.span.end <= span.start)..]);
        let is_own = |run: &&super::Run| run.span.start <= span.start || run.text != "（";
        let own = runs.take_while(|run| run.span.start < span.end).take_while(is_own);
        let mut edits: Vec<_> = own
            .map(|run| Edit::removal(run.span.start.max(span.start)..run.span.end.min(span.end)))
            .collect();
        edits.iter_mut().take(1).for_each(|first| first.text = text.into());
        edits
    }

    /// What ends a paragraph at `byte` and begins the next, if the form has a way.
    pub(crate) fn split_paragraph(&self, byte: usize) -> Option<Edit> {
        let (source, block) = (self.source(), self.block_at(byte));
        let text = match self.form().paragraph_break() {
            Some(usual) => {
                let own = (self.form() == Form::Plain).then(|| self.parting_near(block)).flatten();
                let has_returns = source.find('\n').is_some_and(|at| source[..at].ends_with('\r'));
                own.map_or_else(
                    || usual.replace('\n', if has_returns { "\r\n" } else { "\n" }),
                    str::to_owned,
                )
            }
            None if self.form().has_records() => return None,
            None => {
                let start = block.checked_sub(1).map_or(0, |before| extent(&self.blocks()[before]).end);
                reopen_paragraph(source.get(start..byte)?)?
            }
        };
        Some(Edit::insertion(byte, text))
    }

    /// What makes one paragraph of the two that `between` parts, if the form has a way.
    pub(crate) fn join_paragraphs(&self, between: Range<usize>) -> Option<Edit> {
        let parting = self.source().get(between.clone())?;
        if self.form().paragraph_break().is_some() {
            return parting.chars().all(|c| c.is_whitespace() || c == '¶').then(|| Edit::removal(between));
        }
        let tags = PATTERNS[2].find(parting).filter(|_| !self.form().has_records())?;
        let is_alone = PATTERNS[2].find(&parting[tags.start() + 1..]).is_none();
        is_alone.then(|| Edit::removal(between.start + tags.start()..between.start + tags.end()))
    }

    /// The number of the first block that reaches `byte`.
    fn block_at(&self, byte: usize) -> usize {
        self.blocks().partition_point(|block| extent(block).end < byte)
    }

    /// The blank lines that part a block from a neighbour.
    fn parting_near(&self, block: usize) -> Option<&str> {
        let pairs = self.blocks().get(block.saturating_sub(1)..)?.windows(2).take(2);
        let partings =
            pairs.filter_map(|pair| self.source().get(extent(&pair[0]).end..extent(&pair[1]).start));
        partings.filter(|parting| parting.contains(['\n', '\r']) && parting.trim().is_empty()).last()
    }
}

fn extent(block: &Block) -> Range<usize> {
    block.runs.first().zip(block.runs.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}

/// The tags that end the paragraph which is open after `markup`, and then begin its like.
fn reopen_paragraph(markup: &str) -> Option<String> {
    // Each open element's name, where it begins, and what begins another.
    let mut open: Vec<(&str, usize, String)> = Vec::new();
    for tag in PATTERNS[0].captures_iter(markup) {
        let (whole, Some(name)) = (tag.get(0)?, tag.get(2).map(|name| name.as_str())) else { continue };
        if &tag[1] == "/" {
            let Some(depth) = open.iter().rposition(|element| element.0 == name) else { continue };
            let element = &markup[open[depth].1..whole.end()];
            open.truncate(depth);
            // A section must not end twice.
            if let Some(parent) =
                open.last_mut().filter(|_| LOOKS.contains(&name) && !element.contains("<w:sectPr"))
            {
                parent.2.push_str(element);
            }
        } else if !whole.as_str().ends_with("/>") && !VOID.contains(&name) {
            open.push((name, whole.start(), PATTERNS[1].replace_all(whole.as_str(), "").into()));
        }
    }
    let open = &open[open.iter().rposition(|element| PARAGRAPHS.contains(&element.0))?..];
    let ends = open.iter().rev().map(|element| format!("</{}>", element.0));
    (!markup.contains("<![CDATA["))
        .then(|| ends.chain(open.iter().map(|element| element.2.clone())).collect())
}
