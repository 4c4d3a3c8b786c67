//! Telling titles, bylines and headings from short texts.

use super::line::{Line, run};
use crate::document::glyphs::is_numeral;
use crate::document::lists;

const DYNASTIES: &str = "周秦漢汉魏晉晋梁陳陈隋唐宋遼辽金元明清";
const SURNAMES: &str = "李王張张劉刘陳陈楊杨黃黄趙赵吳吴周徐孫孙馬马朱胡郭何高林羅罗鄭郑梁謝谢宋唐許许韓韩馮冯鄧邓曹彭曾蕭萧\
    田董袁潘蔣蒋蔡杜葉叶程蘇苏魏呂吕丁沈姚盧卢姜崔陸陆范汪賈贾韋韦孟白秦柳溫温晏辛岑賀贺陶屈歐欧司元駱骆納纳龔龚文岳關关阮嵇鮑鲍庾佚";
const GENRES: &str = "記记傳传序論论說说賦赋詩诗歌行銘铭篇章表首引吟曲詞词跋疏碑誌志紀纪錄录録卷巻集令經经品";

/// The commonest tunes of ci, whose names look like a first line.
const TUNES: &str = "浣溪沙 水調歌頭 水调歌头 鷓鴣天 鹧鸪天 菩薩蠻 菩萨蛮 滿江紅 满江红 念奴嬌 念奴娇 西江月 臨江仙 临江仙 沁園春 沁园春 \
    蝶戀花 蝶恋花 點絳唇 点绛唇 賀新郎 贺新郎 清平樂 清平乐 滿庭芳 满庭芳 虞美人 水龍吟 水龙吟 漁家傲 渔家傲 卜算子 南鄉子 南乡子 \
    踏莎行 浪淘沙 如夢令 如梦令 江城子 鵲橋仙 鹊桥仙 生查子 採桑子 采桑子 青玉案 憶江南 忆江南 相見歡 相见欢 聲聲慢 声声慢 \
    雨霖鈴 雨霖铃 定風波 定风波 一剪梅 破陣子 破阵子 永遇樂 永遇乐 憶秦娥 忆秦娥 醉花陰 醉花阴 蘇幕遮 苏幕遮 天淨沙 天净沙";

/// Whether the words alone show a heading: 卷一, 學而第一, 宋　錢易　撰.
pub fn is_evident(line: &Line) -> bool {
    if line.has_stop || has_sentence_words(&line.words) {
        return false;
    } else if line.length > 24 {
        return is_commissioned(line);
    }
    let words = line.words.as_str();
    let unit = words.trim_end_matches(['終', '终']).trim_end_matches(['上', '中', '下']);
    let stem = unit.trim_end_matches(is_numeral);
    let ends_in_number = (stem.len() < words.len() && stem.ends_with(['卷', '巻']))
        || (stem.len() < unit.len()
            && (stem.ends_with(['第', '其']) || stem.ends_with("卷之") || stem.ends_with("巻之")));
    let after_ordinal =
        words.strip_prefix(['第', '卷', '巻']).map(|rest| (rest, rest.trim_start_matches(is_numeral)));
    let is_numbered = after_ordinal.is_some_and(|(rest, title)| {
        title.len() < rest.len()
            && (!words.starts_with('第')
                || title.starts_with(['回', '章', '卷', '巻', '篇', '節', '节', '折', '齣']))
    });
    let is_label =
        ["目錄", "目録", "目录", "提要", "四庫全書", "四库全书"].iter().any(|label| words.ends_with(label));
    is_numbered
        || line.is_titled
        || is_byline(line)
        || is_commissioned(line)
        || ((ends_in_number || is_label)
            && line.length <= if words.contains(['卷', '巻']) { 16 } else { 12 })
}

/// Whether the line names an author or a translator: 宋　錢易　撰, 姚秦三藏鳩摩羅什譯.
fn is_byline(line: &Line) -> bool {
    let words = line.words.as_str();
    let is_dated = words
        .trim_start_matches(['大', '皇', '南', '北', '東', '东', '西', '後', '后'])
        .starts_with(|c| DYNASTIES.contains(c));
    let is_monk = || ["三藏", "沙門", "沙门", "比丘"].iter().any(|title| words.contains(title));
    match words.chars().next_back() {
        Some('撰' | '著' | '編' | '编' | '輯' | '辑' | '註' | '注' | '譯' | '译') => {
            line.widest_space > 0 || (line.length <= 8 && is_dated) || is_monk()
        }
        Some('述' | '集' | '校' | '纂') => line.widest_space > 1 || is_monk(),
        _ => false,
    }
}

/// Whether the line is the ranks and the name of one who wrote by decree: …臣司馬光奉敕編集.
fn is_commissioned(line: &Line) -> bool {
    let decree = line.words.trim_end_matches(|c| "撰編编集修脩譯译注註輯辑纂校定".contains(c));
    let name = decree.strip_suffix(['敕', '勅', '勑', '詔', '诏', '旨', '㫖', '制']);
    decree.len() < line.words.len()
        && line.length <= 64
        && name.is_some_and(|name| {
            name.ends_with('奉') && name.contains(['臣', '藏']) && (line.widest_space > 0 || line.indent > 0)
        })
}

/// Whether a line with no marks could be a title of up to `longest` characters.
pub fn could_be_title(line: &Line, longest: usize) -> bool {
    !line.has_stop && line.length <= longest && !has_sentence_words(&line.words)
}

/// Whether the line ends as titles do: 岳陽樓記, 秋興八首.
pub fn names_a_genre(line: &Line) -> bool {
    line.words.ends_with(|c| GENRES.contains(c))
}

/// Whether the line begins as the titles of poems do: 送元二使安西, 題西林壁.
pub fn names_an_occasion(line: &Line) -> bool {
    line.words.starts_with(|c| "送贈赠題题登寄和次奉酬答過过宿詠咏別别".contains(c))
        || line.words.contains(['送', '贈', '赠'])
}

pub fn names_a_tune(line: &Line) -> bool {
    line.length <= 4 && TUNES.split(' ').any(|tune| tune == line.words)
}

pub fn is_name(words: &str) -> bool {
    (2..=3).contains(&words.chars().count()) && words.starts_with(|c| SURNAMES.contains(c))
}

/// Whether the line could be a poet's name: 李白, 唐·李白, 作者：李白.
pub fn is_author(line: &Line) -> bool {
    let words = line.words.trim_start_matches(['南', '北', '東', '东', '西']);
    let after_dynasty =
        words.strip_prefix(|c| DYNASTIES.contains(c)).map(|rest| rest.trim_start_matches(['代', '朝']));
    // Without a separator, five characters are more likely a line of verse.
    let is_set_apart = line.printed > line.length || line.length < 5;
    line.length <= 8
        && (line.words.starts_with("作者")
            || (!line.has_stop && is_name(&line.words))
            || (is_set_apart && after_dynasty.is_some_and(is_name)))
}

/// Whether the first line is a short heading over a longer text.
pub fn is_short_heading(window: &[Line]) -> bool {
    let line = &window[0];
    could_be_title(line, if names_a_genre(line) { 14 } else { 7 })
        && window[1..].iter().take(4).any(|next| next.length > (2 * line.length).clamp(7, 16))
}

/// Whether the first line is one of a table of contents, most of whose lines end as titles do.
pub fn is_in_contents(window: &[Line], after_heading: bool) -> bool {
    // A long line at the margin is more often a sentence that ends in a book's name.
    let is_entry = |line: &&Line| could_be_title(line, if line.indent > 0 { 24 } else { 16 });
    let entries = || run(window, 0).iter().take(8).take_while(is_entry);
    let named = entries()
        .filter(|line| {
            names_a_genre(line) || is_evident(line) || (line.indent > 0 && names_an_occasion(line))
        })
        .count();
    named + usize::from(after_heading && window[0].indent > 0) >= 2 && named * 3 > entries().count() * 2
}

/// Whether the line is set so far in that it signs what stands before it.
pub fn is_signature(line: &Line) -> bool {
    line.indent >= 8 && could_be_title(line, 32)
}

/// Whether the line lists names, as a prescription does. A list may go on `after_heading` with a name or two.
pub fn is_list(line: &Line, after_heading: bool) -> bool {
    let is_set_off = line.indent > 0 || line.has_note;
    let least = if after_heading && line.indent > 0 {
        2
    } else if is_set_off {
        3
    } else {
        4
    };
    let is_parted = line.widest_space > 0 || (after_heading && line.indent > 0 && line.has_small_type);
    !line.has_stop
        && is_parted
        && line.runs.len() >= least
        && lists::is_list(&Vec::from_iter(line.words.chars()), &line.runs)
}

/// Whether the line is lines of verse with spaces between them.
pub fn is_spaced_verse(line: &Line) -> bool {
    matches!(line.runs[..], [first @ 4..=7, _, ..] if line.runs.iter().all(|&run| run == first))
        && !names_a_genre(line)
}

pub fn has_sentence_words(words: &str) -> bool {
    words.contains('曰') || words.ends_with(['也', '矣', '乎', '哉', '焉', '耳', '耶', '之'])
}
