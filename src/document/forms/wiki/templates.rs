//! What the templates and links of Chinese Wikisource show.

use crate::document::glyphs::is_han;
use crate::document::transcript::Role;

/// The lone parameter of an unknown template is a name up to the first length, and text from the second.
const LONGEST_NAME: usize = 12;
const SHORTEST_TEXT: usize = 30;

/// The role of a template, and which of its unnamed parameters it shows.
/// `is_alone` says that nothing else stands in its line.
pub fn shown(name: &str, parameters: &[&str], is_alone: bool) -> (Role, std::ops::Range<usize>) {
    let role = match name.trim().to_lowercase().replace('_', " ").as_str() {
        "dl" | "雙行註文" | "双行注文" | "多行合一" => return (Role::Note, 0..parameters.len()),
        "color" | "colour" | "lang" | "font color" => return (Role::Phrase, 1..2),
        "*" | "-" | "--" | "注" | "註" | "批" | "annotate" | "small" | "smaller" | "sk notes" => {
            Role::Note
        }
        "專" | "专" | "propernoun" | "書" | "书" | "booktitle" | "ul" | "u" | "wavy" | "yl" | "w"
        | "ruby" => Role::Name,
        "另" | "另2" | "參" | "参" | "校" | "別" | "别" | "異體字" | "异体字" | "音" | "補" | "补"
        | "quote" | "ppoem" | "+" | "++" | "~" | "~~" | "larger" | "big" | "red" | "blue" | "green" => {
            Role::Phrase
        }
        "?" | "？" | "!" | "！" | "pua" | "skchar" | "skchar2" | "缺字" | "僻字" | "uno" => Role::Glyph,
        "center" | "right" | "sk anchor" if is_alone => Role::Heading,
        _ => match parameters {
            [only] if only.contains(is_han) => match only.chars().count() {
                SHORTEST_TEXT.. => Role::Phrase,
                ..=LONGEST_NAME if !is_alone => Role::Name,
                _ => Role::Hidden,
            },
            _ => Role::Hidden,
        },
    };
    (role, 0..1)
}

/// Whether a link to `target` shows no text: a category, a picture, or the page in another language.
pub fn is_silent(target: &str, has_label: bool) -> bool {
    const NAMESPACES: [&str; 12] =
        ["category", "cat", "分類", "分类", "file", "image", "文件", "檔案", "档案", "圖像", "图像", "media"];
    target.split_once(':').is_some_and(|(prefix, _)| {
        let prefix = prefix.trim().to_lowercase();
        let language = prefix.split('-').next().unwrap_or_default();
        let is_language = (2..=3).contains(&language.len()) && language.is_ascii();
        NAMESPACES.contains(&prefix.as_str()) || (is_language && !has_label)
    })
}
