//! What kind of thing a code point is, and the things that take several.

use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{2e80}'..='\u{2fdf}' | '〇' | '々' | '〻')
}

/// A lacuna, or a sign that takes the place of a character with no code point.
pub fn is_stand_in(c: char) -> bool {
    matches!(c, '□' | '■' | '▢' | '〓' | '\u{fffd}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub fn is_numeral(c: char) -> bool {
    c.is_numeric() || "一二三四五六七八九十百千廿卅零○".contains(c)
}

/// Whether `c` joins the grapheme cluster before it, as accents and variation selectors do.
pub fn extends_cluster(c: char) -> bool {
    c >= '\u{300}' && String::from_iter(['a', c]).graphemes(true).count() == 1
}

/// Kana or hangul, which in any number show that a text is not Classical Chinese.
pub fn is_syllabic(c: char) -> bool {
    matches!(c.script(), Script::Hiragana | Script::Katakana | Script::Hangul)
}

pub fn is_latin_or_digit(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '０'..='９') || (c > '\u{7f}' && c.script() == Script::Latin)
}

/// The length of the Latin word, number or URL that `text` begins with.
pub fn word_length(text: &str) -> usize {
    if ["http://", "https://", "ftp://", "www."].iter().any(|scheme| text.starts_with(scheme)) {
        return url_length(text);
    }
    let (mut end, mut joiners) = (0, 0);
    for (at, c) in text.char_indices() {
        if is_latin_or_digit(c) {
            (end, joiners) = (at + c.len_utf8(), 0);
        } else if joiners == 0 && matches!(c, '%' | '％' | '°' | '+') {
            end = at + c.len_utf8();
        } else if joiners < 3 && ".,:'’-_/@=?#~．".contains(c) {
            joiners += 1;
        } else {
            break;
        }
    }
    end
}

/// A URL may hold Chinese words, but only short ones that follow a separator.
fn url_length(text: &str) -> usize {
    const LONGEST_WORD: usize = 16;
    let mut end = 0;
    loop {
        end += text[end..].bytes().take_while(|b| b.is_ascii_graphic() && !b"<>\"()[]".contains(b)).count();
        let word = || text[end..].chars().take_while(|&c| is_han(c)).take(LONGEST_WORD + 1);
        if !text[..end].ends_with(['/', '=', '#', '_', '-', ':', '+'])
            || !(1..=LONGEST_WORD).contains(&word().count())
        {
            return text[..end].trim_end_matches(['.', ',', ';', '!', '?']).len();
        }
        end += word().map(char::len_utf8).sum::<usize>();
    }
}

/// What stands between the first character of `text` and a `closer` at most `reach` characters on.
pub fn enclosed(text: &str, closer: char, reach: usize) -> Option<&str> {
    let mut rest = text.char_indices().skip(1).take(reach + 1).peekable();
    let start = rest.peek()?.0;
    rest.find(|&(_, c)| c == closer).map(|(end, _)| &text[start..end])
}

/// The length of an entity such as `&KR1877;` at the start of `text`.
pub fn entity_length(text: &str) -> Option<usize> {
    let name = enclosed(text.starts_with('&').then_some(text)?, ';', 24)?;
    let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"#-+_".contains(&b));
    is_name.then_some(name.len() + 2)
}

/// The length of a tag such as `<pb:KR1_001-1a>` or `<br>` at the start of `text`.
pub fn tag_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('<')?;
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!').then_some(())?;
    enclosed(text, '>', 200).map(|inside| inside.len() + 2)
}

/// The length of an ideographic description such as ⿰木⿱日月 at the start of `text`.
pub fn description_length(text: &str) -> usize {
    let mut owed = 1;
    let parts = text.chars().take(32).take_while(|&c| {
        let is_part = owed > 0 && (is_han(c) || is_stand_in(c) || matches!(c, '⿰'..='⿻' | '㇀'..='㇣'));
        owed += match c {
            '⿲' | '⿳' => 2,
            '⿰'..='⿻' => 1,
            _ => -1,
        };
        is_part
    });
    parts.map(char::len_utf8).sum()
}
