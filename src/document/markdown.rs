//! Markdown, read as plain text once its markup is masked.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::scan::{MASK, MASK_CLOSE, MASK_ITEM, MASK_OPEN};

/// A copy of `source` of the same length in which only the running text and the spaces are left.
pub fn mask(source: &str) -> String {
    let blank = |byte: u8| if byte.is_ascii_whitespace() { byte } else { MASK as u8 };
    let mut masked: Vec<u8> = source.bytes().map(blank).collect();
    let body = source.trim_start_matches('\u{feff}');
    let start = source.len() - body.len();
    let bytes = &mut masked[start..];
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH;
    // The parser knows no lone CR, which takes as many bytes as an LF.
    let with_lf = (body.contains('\r') && !body.contains('\n')).then(|| body.replace('\r', "\n"));
    let (mut skipped_to, mut text_end) = (0, 0);
    let mut opened: Option<usize> = None;
    for (event, range) in Parser::new_ext(with_lf.as_deref().unwrap_or(body), options).into_offset_iter() {
        match event {
            _ if range.end <= skipped_to => {}
            Event::Start(
                Tag::Heading { .. }
                | Tag::CodeBlock(_)
                | Tag::MetadataBlock(_)
                | Tag::Table(_)
                | Tag::Image { .. },
            ) => skipped_to = range.end,
            Event::Start(Tag::Item | Tag::FootnoteDefinition(_)) => {
                let marker = bytes[range].iter_mut().find(|byte| **byte == MASK as u8);
                marker.into_iter().for_each(|byte| *byte = MASK_ITEM as u8);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) => {
                opened = opened.or(Some(range.start));
            }
            Event::End(_) if is_inline_end(&event) => {
                let closer = text_end.max(range.start)..range.end;
                paint(&mut bytes[closer], MASK_CLOSE);
                (text_end, opened) = (range.end, None);
            }
            Event::Text(_) => {
                // A backslash belongs to the character that it escapes.
                let escape =
                    body[..range.start].ends_with('\\').then(|| range.start - 1).filter(|&at| at >= text_end);
                if let Some(from) = opened.take().or(escape) {
                    paint(&mut bytes[from..range.start], MASK_OPEN);
                }
                bytes[range.clone()].copy_from_slice(&body.as_bytes()[range.clone()]);
                text_end = range.end;
            }
            _ => {}
        }
    }
    String::from_utf8(masked).expect("whole characters are copied over ASCII")
}

fn is_inline_end(event: &Event) -> bool {
    use pulldown_cmark::TagEnd::{Emphasis, Link, Strikethrough, Strong};
    matches!(event, Event::End(Emphasis | Strong | Strikethrough | Link))
}

fn paint(bytes: &mut [u8], with: char) {
    bytes.iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = with as u8);
}
