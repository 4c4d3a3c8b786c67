//! What kind of thing a code point is, and the things that take several.

use std::ops::Range;

use unicode_normalization::char::decompose_compatible;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

/// The CJK Radicals Supplement has no decompositions. These of it are also characters, and PDFs give them.
const RADICALS: [&str; 2] = [
    "⺁⺎⺒⺓⺛⺞⺠⺢⺩⺪⺫⺶⺻⺽⻁⻄⻅⻆⻇⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "厂兀巳幺旡歹民水王疋目羊聿臼虎西见角角贝车長長长门青韦页风飞食首马骨鬼鱼鸟卤麦黄黾齊齐齒齿龍龙龜龜",
];
const PARTICLES: [char; 18] = [
    '之', '曰', '也', '者', '其', '而', '以', '於', '于', '乎', '矣', '則', '则', '乃', '焉', '所', '皆',
    '遂',
];
/// How many bytes from a kaeriten kana are taken for okurigana.
const KAERITEN_REACH: usize = 300;

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{2e80}'..='\u{2fdf}' | '〇' | '々' | '〻')
}

/// The character that a radical or a compatibility ideograph stands for.
pub fn ordinary_form(c: char) -> char {
    let mut ordinary = c;
    if matches!(c, '\u{2e80}'..='\u{2fdf}' | '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}') {
        decompose_compatible(c, |c| ordinary = c);
        let mut radicals = RADICALS[0].chars().zip(RADICALS[1].chars());
        ordinary = radicals.find(|pair| pair.0 == c).map_or(ordinary, |pair| pair.1);
    }
    ordinary
}

/// Whether a word that begins with `c` is often set apart out of respect, by a space or on a new line.
pub fn is_respected(c: char) -> bool {
    is_imperial(c) || "上天帝恩㤙命朝國国廟庙陵祖太世列闕阙神仁高髙先本京宮宫殿實实寶宝賜赐允特俞制批訓训昭盛至君主王佛駕驾乙慈寵宠綸纶鑾銮宗".contains(c)
}

/// Whether a word that begins with `c` is seldom anyone's but the emperor's.
pub fn is_imperial(c: char) -> bool {
    "皇御敕勅勑詔诏旨㫖諭谕聖圣欽钦宸睿陛".contains(c)
}

/// Whether `c` often leads up to such a word: 謹奉, 伏蒙, 仰惟, 我.
pub fn asks_respect(c: char) -> bool {
    "奉我蒙荷讀读惟維维賴赖頼承欽钦仰遵恭伏請请乞祈望逢遇邀沐膺稟禀校呈瞻副叩被頒颁沾戴瀆渎".contains(c)
}

/// A lacuna, or a sign that takes the place of a character with no code point.
pub fn is_stand_in(c: char) -> bool {
    matches!(c, '□' | '■' | '▢' | '〓' | '▆' | '\u{fffd}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// A word that prose is full of, and that verse and lists avoid.
pub fn is_particle(c: char) -> bool {
    PARTICLES.contains(&c)
}

pub fn is_numeral(c: char) -> bool {
    c.is_numeric() || "一二三四五六七八九十百千廿卅零○".contains(c)
}

/// Whether `c` joins the grapheme cluster before it, as accents and variation selectors do.
fn extends_cluster(c: char) -> bool {
    c >= '\u{300}' && String::from_iter(['a', c]).graphemes(true).count() == 1
}

fn is_kaeriten(c: char) -> bool {
    matches!(c, '\u{3190}'..='\u{319f}')
}

/// The length of an accent, or of an aid to Japanese readers, at byte `at` of `text`.
pub fn gloss_length(text: &str, at: usize) -> Option<usize> {
    let is_kana = |c: char| matches!(c, 'ぁ'..='ヿ');
    let rest = &text[at..];
    let c = rest.chars().next()?;
    let near = || {
        &text[text.floor_char_boundary(at.saturating_sub(KAERITEN_REACH))
            ..text.floor_char_boundary(at + KAERITEN_REACH)]
    };
    let bracketed = |inside: &str| inside.len() + 2 * c.len_utf8();
    match c {
        '［' => aozora_length(rest),
        // Kaeriten are also typed in brackets, where only a レ among them tells them from footnotes.
        '[' => enclosed(rest, ']', 2)
            .filter(|inside| {
                inside.chars().all(|c| "レ一二三四上中下甲乙丙".contains(c)) && near().contains("レ]")
            })
            .map(bracketed),
        '《' => enclosed(rest, '》', 16)
            .filter(|ruby| !ruby.is_empty() && ruby.chars().all(is_kana))
            .map(bracketed),
        // Half-width kana among Chinese characters are okurigana.
        'ｦ'..='ﾟ' => Some(c.len_utf8()),
        _ if is_kana(c) => (near().contains(is_kaeriten) || near().contains("レ]")).then_some(c.len_utf8()),
        _ => (is_kaeriten(c) || extends_cluster(c)).then_some(c.len_utf8()),
    }
}

/// The length of an annotation of Aozora Bunko's, such as ［＃レ］, at the start of `text`.
fn aozora_length(text: &str) -> Option<usize> {
    enclosed(text.starts_with("［＃").then_some(text)?, '］', 100)
        .map(|inside| inside.len() + 2 * '］'.len_utf8())
}

/// The length of the description of a rare character that follows a ※ at the start of `text`.
pub fn gaiji_note_length(text: &str) -> Option<usize> {
    let mut signs = text.chars();
    let closer = match (signs.next()?, signs.next()?) {
        ('［', '＃' | '「') => '］',
        ('[', '#' | '＃' | '「') => ']',
        ('（', '「') => '）',
        ('(', '「') => ')',
        _ => return None,
    };
    enclosed(text, closer, 100).map(|inside| inside.len() + 2 * closer.len_utf8())
}

/// The length of a rare character as CBETA composes it, such as `[口*爾]`, at the start of `text`.
pub fn composition_length(text: &str) -> Option<usize> {
    let parts = enclosed(text.starts_with('[').then_some(text)?, ']', 40)?;
    let is_composed =
        parts.contains(['*', '/', '+', '@', '-']) && parts.contains(|c| is_han(c) && !is_numeral(c));
    (is_composed && !parts.contains(['[', '>'])).then_some(parts.len() + 2)
}

/// The reading that a correction at the start of `text` gives, as 退 in `[去>退]`, and the length of the whole.
pub fn correction(text: &str) -> Option<(Range<usize>, usize)> {
    let (mut depth, mut reading) = (0, None);
    for (at, c) in text.starts_with('[').then_some(text)?.char_indices().take(100) {
        match c {
            '[' => depth += 1,
            '>' | '=' if depth == 1 => reading = Some(at + 1),
            ']' if depth == 1 => return reading.map(|start| (start..at, at + 1)),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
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
