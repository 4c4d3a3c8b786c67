//! The markup of Kanripo's files, which is that of Emacs' Org mode with page and column marks.

use super::markup::{Block, Kind, Setting, Stretch};

#[derive(Default)]
pub struct Mandoku {
    in_verse: bool,
    /// Between `:zhu:`, or the name of another drawer, and `:END:`.
    in_drawer: bool,
    after_page_mark: bool,
    /// The file marks the ends of its columns with `¶`.
    marks_columns: bool,
    /// An empty line parts paragraphs wherever in a column they meet.
    after_empty_line: bool,
}

impl Mandoku {
    pub fn split(&mut self, line: &str) -> Vec<Stretch> {
        // A translation or a remark may follow a tab.
        let end = line.find('\t').unwrap_or(line.len());
        let rest = Stretch::other(Kind::Transparent, line.len());
        match self.kind(line[..end].trim_start_matches('\u{feff}'), end < line.len()) {
            Kind::Text => {
                self.marks_columns |= line[..end].contains('¶');
                let is_phrase = self.marks_columns && !line[..end].trim_end().ends_with('¶');
                let setting = match (self.in_verse, std::mem::take(&mut self.after_empty_line)) {
                    (true, _) => Setting::Marked(Block::Verse),
                    (_, true) => Setting::RestOfColumn,
                    _ if is_phrase => Setting::Phrase,
                    _ => Setting::Column,
                };
                [Stretch::text(0..end, setting)]
                    .into_iter()
                    .chain((end < line.len()).then_some(rest))
                    .collect()
            }
            kind => vec![Stretch { kind, ..rest }],
        }
    }

    fn kind(&mut self, line: &str, has_tab: bool) -> Kind {
        let body = line.trim();
        let keyword =
            |word: &str| body.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let is_page_mark = body.starts_with('<') && body.trim_end_matches(['¶', ' ']).ends_with('>');
        let after_page_mark = std::mem::replace(&mut self.after_page_mark, is_page_mark);
        if line.starts_with('*') {
            (self.in_verse, self.in_drawer) = (false, false);
            Kind::Parting
        } else if is_drawer_name(body) {
            self.in_drawer = !keyword(":END:");
            Kind::Transparent
        } else if self.in_drawer {
            Kind::Transparent
        } else if keyword("#+BEGIN_") || keyword("#+END_") {
            self.in_verse = keyword("#+BEGIN_VERSE");
            self.after_empty_line = true;
            Kind::Parting
        } else if body.starts_with('#') || body.starts_with("@fw") {
            self.after_page_mark = after_page_mark;
            Kind::Transparent
        } else if !body.chars().all(|c| c == '¶' || c.is_whitespace()) {
            Kind::Text
        } else if has_tab || (after_page_mark && body == "¶") {
            Kind::Transparent
        } else {
            self.after_empty_line = line.trim_ascii().is_empty();
            Kind::Parting
        }
    }
}

fn is_drawer_name(line: &str) -> bool {
    let name = line.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
    name.is_some_and(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_'))
}
