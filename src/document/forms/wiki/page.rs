//! Transcribing a stretch of wikitext whose brackets have been matched.

use std::collections::HashMap;
use std::ops::Range;

use super::pairs::tag_length;
use super::templates;
use crate::document::forms::hypertext::{Hypertext, Meaning};
use crate::document::transcript::{Role, Transcript};

/// The name of an element that wiki markup makes, which no tag in the text can close.
const OWN: &str = "*";

pub fn transcribe(text: &str, closers: &HashMap<usize, usize>, in_line: bool, out: &mut Transcript) {
    let mut page = Page { text, closers, html: Hypertext::new(out) };
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    if in_line {
        page.inline(start..text.len())
    } else {
        page.lines(start..text.len(), false)
    }
    page.html.finish(text.len());
}

struct Page<'a> {
    text: &'a str,
    closers: &'a HashMap<usize, usize>,
    html: Hypertext<'a>,
}

impl Page<'_> {
    /// The parts of `range` between those `separators` that are inside no brackets.
    fn split(&self, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut at) = (Vec::new(), range.start, range.start);
        while at < range.end {
            let rest = &self.text.as_bytes()[at..range.end];
            if !rest[0].is_ascii() {
                at += 1;
            } else if let Some(separator) =
                separators.iter().find(|separator| rest.starts_with(separator.as_bytes()))
            {
                parts.push(start..at);
                at += separator.len();
                start = at;
            } else {
                at = self.closer(at, range.end).unwrap_or(at + 1);
            }
        }
        parts.push(start..range.end);
        parts
    }

    fn closer(&self, opener: usize, end: usize) -> Option<usize> {
        self.closers.get(&opener).copied().filter(|&closer| closer <= end)
    }

    fn lines(&mut self, range: Range<usize>, in_table: bool) {
        for line in self.split(range.clone(), &["\n", "\r"]) {
            self.line(line.clone(), in_table);
            if line.end < range.end {
                self.html.copy_line_break(self.text, line.end);
            }
        }
    }

    fn line(&mut self, range: Range<usize>, in_table: bool) {
        let line = self.text[range.clone()].trim_ascii_end();
        let within = |part: &str| {
            let start = part.as_ptr().addr() - self.text.as_ptr().addr();
            start..start + part.len()
        };
        let item = within(line.trim_start_matches(['*', '#', ':', ';']).trim_ascii_start());
        match line.trim_ascii_start().as_bytes() {
            [b'|', b'-', ..] if in_table => {}
            [kind @ (b'|' | b'!'), rest @ ..] if in_table => {
                let is_heading = *kind == b'!' || rest.starts_with(b"+");
                let start = range.start + line.len() - rest.len() + usize::from(rest.starts_with(b"+"));
                for cell in self.split(start..range.end, &["||", "!!"]) {
                    // Attributes stand before a single bar.
                    let content = self.split(cell, &["|"]).pop().unwrap_or_default();
                    self.block(
                        if is_heading { Meaning::Span(Role::Heading) } else { Meaning::Cell },
                        content,
                    );
                }
            }
            [b'=', .., b'='] => {
                self.block(Meaning::Span(Role::Heading), within(line.trim_matches(['=', ' '])))
            }
            [b'-', b'-', b'-', b'-', ..] if line.bytes().all(|byte| byte == b'-') => self.html.out.part(),
            _ if line.starts_with(';') => self.block(Meaning::Span(Role::Heading), item),
            _ if line.starts_with(['*', '#']) => self.block(Meaning::Cell, item),
            _ if line.starts_with(':') => self.inline(item),
            _ => self.inline(range),
        }
    }

    fn block(&mut self, meaning: Meaning, range: Range<usize>) {
        self.element(meaning, range.clone(), &[range]);
    }

    /// Reads `shown` as the contents of an element that the markup in the rest of `whole` makes.
    fn element(&mut self, meaning: Meaning, whole: Range<usize>, shown: &[Range<usize>]) {
        let (start, end) =
            shown.first().zip(shown.last()).map_or((whole.end, whole.end), |(a, b)| (a.start, b.end));
        self.html.start(OWN, meaning, whole.start..start);
        shown.iter().for_each(|part| self.inline(part.clone()));
        self.html.end(OWN, end..whole.end);
    }

    fn inline(&mut self, range: Range<usize>) {
        let (mut copied, mut at) = (range.start, range.start);
        while at < range.end {
            if !b"<{[-'_\n\r".contains(&self.text.as_bytes()[at]) {
                at += 1;
                continue;
            }
            self.html.out.unescape(self.text, copied..at);
            copied = at;
            match self.markup(at..range.end) {
                Some(end) => (copied, at) = (end, end),
                None => at += 1,
            }
        }
        self.html.out.unescape(self.text, copied..range.end);
    }

    /// Reads the markup that `range` begins with, if it does, and says where that ends.
    fn markup(&mut self, range: Range<usize>) -> Option<usize> {
        let (rest, at) = (&self.text[range.clone()], range.start);
        if let Some(end) = self.closer(at, range.end) {
            self.pair(at..end);
            return Some(end);
        }
        let run = rest.bytes().take_while(|&byte| byte == rest.as_bytes()[0]).take(5).count();
        let length = match rest.as_bytes()[0] {
            b'\n' | b'\r' => {
                self.html.copy_line_break(self.text, at);
                1
            }
            b'<' => tag_length(rest).inspect(|length| self.html.tag(self.text, at..at + length))?,
            b'\'' if run > 1 => {
                self.html.toggle(&rest[..run], Meaning::Span(Role::Phrase), at..at + run);
                run
            }
            b'_' if run == 2 => {
                let word = rest[2..].bytes().take_while(u8::is_ascii_uppercase).count();
                (word > 0 && rest[2 + word..].starts_with("__")).then_some(word + 4)?
            }
            b'[' if ["[http://", "[https://", "[//"].iter().any(|start| rest.starts_with(start)) => {
                let end =
                    1 + rest[1..].find([']', '[', '\n']).filter(|&end| rest[1 + end..].starts_with(']'))?;
                let label = rest[..end].find(' ').map_or(end, |space| space + 1);
                let label = at + label..at + end;
                self.element(Meaning::Link, at..at + end + 1, &[label]);
                end + 1
            }
            _ => return None,
        };
        Some(at + length)
    }

    /// Reads markup from its opener to its closer.
    fn pair(&mut self, whole: Range<usize>) {
        let (text, inside) = (&self.text[whole.clone()], whole.start + 2..whole.end - 2);
        match &text[..2] {
            "{{" => self.template(whole, inside),
            "[[" => self.link(whole, inside),
            "-{" => self.variants(whole, inside),
            // The first line holds the table's attributes.
            "{|" => self.lines(inside.start + text[2..].find('\n').unwrap_or(inside.len())..inside.end, true),
            _ => {
                let (Some(start), Some(end)) = (tag_length(text), text.rfind('<')) else { return };
                let (inside, end_tag) =
                    (whole.start + start..whole.start + end, whole.start + end..whole.end);
                if text.starts_with("<nowiki") {
                    let element = self.html.out.enter(Role::Phrase, whole.start..inside.start);
                    self.html.out.unescape(self.text, inside);
                    self.html.out.leave(element, end_tag);
                } else if text.starts_with("<ref") || text.starts_with("<poem") {
                    self.html.tag(self.text, whole.start..inside.start);
                    self.lines(inside, false);
                    self.html.tag(self.text, end_tag);
                }
            }
        }
    }

    fn template(&mut self, whole: Range<usize>, inside: Range<usize>) {
        let parts = self.split(inside, &["|"]);
        let value = |part: &Range<usize>| match &self.split(part.clone(), &["="])[..] {
            [_] => Some(part.clone()),
            [key, ..] => self.text[key.clone()].trim().parse::<u8>().ok().map(|_| key.end + 1..part.end),
            [] => None,
        };
        let parameters: Vec<_> = parts[1..].iter().filter_map(value).collect();
        let texts: Vec<_> = parameters.iter().map(|parameter| &self.text[parameter.clone()]).collect();
        let is_edge = |c: Option<char>| c.is_none_or(|c| c == '\n' || c == '\r');
        let is_alone = is_edge(self.text[..whole.start].chars().next_back())
            && is_edge(self.text[whole.end..].chars().next());
        let (role, shown) = templates::shown(&self.text[parts[0].clone()], &texts, is_alone);
        self.element(Meaning::Span(role), whole, parameters.get(shown).unwrap_or_default());
    }

    fn link(&mut self, whole: Range<usize>, inside: Range<usize>) {
        let parts = self.split(inside.clone(), &["|"]);
        let (target, has_label) = (&self.text[parts[0].clone()], parts.len() > 1);
        if templates::is_silent(target, has_label) {
            return;
        }
        // With no label, the text is the target less its prefix.
        let shown = match parts.get(1).filter(|label| !label.is_empty()) {
            Some(label) => label.start..inside.end,
            None => {
                inside.start
                    + target.rfind([':', '/']).filter(|&at| at + 1 < target.len()).map_or(0, |at| at + 1)
                    ..parts[0].end
            }
        };
        let place = self.html.out.place();
        self.element(Meaning::Span(if has_label { Role::Name } else { Role::Target }), whole, &[shown]);
        self.html.count_link(place);
    }

    /// `-{乾}-` keeps a character from being converted, and `-{zh-hans:干;zh-hant:乾}-` gives each script its own.
    fn variants(&mut self, whole: Range<usize>, inside: Range<usize>) {
        let parts = self.split(inside, &["|"]);
        let is_rule = parts.len() > 1 && self.text[parts[0].clone()].contains(['H', 'T', '-']);
        let mut shown = parts[parts.len() - 1].clone();
        let mut role = Role::Phrase;
        if self.text[shown.clone()].trim_start().starts_with("zh") {
            let first = self.split(shown, &[";"]).swap_remove(0);
            (shown, role) = (self.split(first, &[":"]).pop().unwrap_or_default(), Role::Name);
        }
        self.element(Meaning::Span(if is_rule { Role::Hidden } else { role }), whole, &[shown]);
    }
}
