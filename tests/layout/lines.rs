//! What the lines of plain text and Kanripo are taken to mean.

use judou::document::{Form, Lines, ReadOptions};

use crate::support::{PROSE, by_rules, outline, read};

const QUATRAINS: [&str; 4] = [
    "床前明月光疑是地上霜舉頭望明月低頭思故鄉",
    "春眠不覺曉處處聞啼鳥夜來風雨聲花落知多少",
    "白日依山盡黃河入海流欲窮千里目更上一層樓",
    "千山鳥飛絕萬徑人蹤滅孤舟蓑笠翁獨釣寒江雪",
];
const POEM: &str = "床前明月光/疑是地上霜/舉頭望明月/低頭思故鄉";

fn wrap(text: &str, width: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    chars.chunks(width).map(|line| String::from_iter(line) + "\n").collect()
}

/// The paragraphs, were every suggested end taken.
fn paragraphs(source: &str) -> Vec<String> {
    read(source).iter().flat_map(|passage| passage.split('¦')).map(String::from).collect()
}

#[test]
fn a_paragraph_or_a_poem_a_line() {
    assert_eq!(read(&PROSE.join("\n")), PROSE);
    assert_eq!(read(&QUATRAINS.join("\n")), QUATRAINS);
    assert_eq!(read(&QUATRAINS.repeat(20).join("\n")), QUATRAINS.repeat(20));
    let sentences =
        ["雨止風來客乃登舟", "日暮客散主人獨坐", "汝何往乎吾將入山採藥", "子曰君子不器", PROSE[0]];
    assert_eq!(read(&sentences.join("\n")), sentences);
}

#[test]
fn titles_between_quatrains_do_not_make_a_wrap() {
    let page = format!("靜夜思\n{}\n春曉\n孟浩然\n{}\n{}\n", QUATRAINS[0], QUATRAINS[1], QUATRAINS[2]);
    assert_eq!(read(&page), QUATRAINS[..3]);
}

#[test]
fn wrapped_prose_is_read_across_the_wrap_at_any_width() {
    for width in [10, 14, 17, 20, 21, 28, 33, 40] {
        let indented: String =
            PROSE.iter().map(|paragraph| wrap(&format!("　　{paragraph}"), width)).collect();
        assert_eq!(paragraphs(&indented), PROSE, "indented, {width}");
        let indented_after: String =
            PROSE.iter().map(|paragraph| format!("　　{}", wrap(paragraph, width))).collect();
        assert_eq!(paragraphs(&indented_after), PROSE, "indented after wrapping, {width}");
        let spaced = PROSE.map(|paragraph| wrap(paragraph, width)).join("\n");
        assert_eq!(
            paragraphs(&format!("桃花源記\n\n{spaced}").replace('\n', "\r\n")),
            PROSE,
            "spaced, {width}"
        );
    }
}

#[test]
fn ocr_columns_may_be_uneven_and_have_headings_among_them() {
    let mut text = PROSE.concat().chars().collect::<Vec<_>>().into_iter();
    let columns =
        [20, 19, 20, 21, 20, 19, 21, 20, 20].map(|width| text.by_ref().take(width).collect::<String>());
    let page = format!("陶淵明集卷之五\n{}\n卷六\n", columns.join("\n"));
    assert_eq!(read(&page), [PROSE.concat()]);
}

#[test]
fn a_poem_is_one_text_however_it_is_laid_out() {
    for heading in
        ["", "靜夜思\n李白\n", "靜夜思\n\n唐·李白\n\n", "《靜夜思》\n", "靜夜思　李白\n", "月夜思故里\n"]
    {
        assert_eq!(read(&format!("{heading}{}\n", POEM.replace('/', "\n"))), [POEM], "{heading}");
    }
    assert_eq!(read(&POEM.replace('/', " ")), [POEM]);
    assert_eq!(read(&format!("靜夜思\n\n{}\n\n{}", POEM.replace('/', "\n\n"), PROSE[0])), [POEM, PROSE[0]]);
    assert_eq!(read("靜夜思\n床前明月光　疑是地上霜\n舉頭望明月　低頭思故鄉"), [POEM]);
    assert_eq!(
        read("床前明月光疑是地上霜\n舉頭望明月低頭思故鄉"),
        ["床前明月光疑是地上霜/舉頭望明月低頭思故鄉"]
    );
    let two = format!("靜夜思\n李白\n{0}\n登鸛雀樓詩\n王之渙\n{0}\n", POEM.replace('/', "\n"));
    assert_eq!(read(&two), [POEM, POEM]);
}

#[test]
fn a_ci_has_uneven_lines() {
    for (heading, ci) in [
        ("憶江南\n白居易\n", "江南好/風景舊曾諳/日出江花紅勝火/春來江水綠如藍/能不憶江南"),
        ("", "昨夜雨疏風驟/濃睡不消殘酒/試問捲簾人/卻道海棠依舊/知否/知否/應是綠肥紅瘦"),
        (
            "將進酒\n李白\n",
            "君不見黃河之水天上來/奔流到海不復回/君不見高堂明鏡悲白髮/朝如青絲暮成雪/人生得意須盡歡",
        ),
        ("相見歡\n", "無言獨上西樓/月如鉤/寂寞梧桐深院鎖清秋/剪不斷/理還亂/是離愁/別是一般滋味在心頭"),
        ("", "林花謝了春紅/太匆匆/無奈朝來寒雨晚來風/胭脂淚/相留醉/幾時重/自是人生長恨水長東"),
        ("", "簾外雨潺潺/春意闌珊/羅衾不耐五更寒/夢裏不知身是客/一晌貪歡"),
    ] {
        assert_eq!(read(&format!("{heading}{}", ci.replace('/', "\n"))), [ci]);
    }
}

#[test]
fn spaces_between_all_characters_are_not_pauses() {
    assert_eq!(read("床 前 明 月 光 疑 是 地 上 霜"), ["床前明月光疑是地上霜"]);
}

#[test]
fn headings_and_bylines_are_left_alone() {
    let page = format!(
        "　　陶淵明集卷第五\n　　晉　陶潛　撰\n　　桃花源記\n　　{}\n第二回　漁人入洞\n　　{}\n",
        PROSE[0], PROSE[1]
    );
    assert_eq!(read(&page), PROSE[..2]);
}

#[test]
fn the_option_overrides_the_guess() {
    let with = |lines, source: &str| outline(source, &ReadOptions { lines, ..ReadOptions::default() });
    assert_eq!(
        with(Lines::Paragraph, "卷一\n山中有老人不知其姓\n名常負薪"),
        ["卷一", "山中有老人不知其姓", "名常負薪"]
    );
    assert_eq!(
        with(Lines::Verse, "噫吁嚱\n危乎高哉\n\n蜀道之難難於上青天"),
        ["噫吁嚱/危乎高哉", "蜀道之難難於上青天"]
    );
    assert_eq!(with(Lines::Wrapped, &QUATRAINS.join("\n")), [QUATRAINS.concat()]);
    assert_eq!(with(Lines::Wrapped, "山中有老人不知其姓\n名常負薪入市"), ["山中有老人不知其姓名常負薪入市"]);
    assert_eq!(with(Lines::Wrapped, "山中有\n老人不\n知其姓\n名"), ["山中有老人不知其姓名"]);
}

const KANRIPO: &str = "\
# -*- mode: mandoku-view; -*-
#+TITLE: 論語
<pb:KR0_WYG_001-1a>¶
欽定四庫全書¶
　論語卷一　　　　宋　朱子　撰¶
* 學而
有子言其為人也孝弟而好犯上者鮮¶
　矣不好犯上而好作亂者未之有也¶
君子務本本立而道生孝弟也者其為¶
<pb:KR0_WYG_001-1b>¶
¶
　&KR1877;之本與(與平聲務專力也本/猶根也仁者愛之理)¶
　(心之/德也)巧言令色鮮矣仁○吾日三省¶
　吾身¶
¶
　論語卷一¶
";

#[test]
fn kanripo_is_read_across_pages_indents_and_notes() {
    let expected = [
        "注:與平聲務專力也本猶根也仁者愛之理心之德也",
        "有子言其為人也孝弟而好犯上者鮮矣不好犯上而好作亂者未之有也君子務本本立而道生孝弟也者其為□之本與巧言令色鮮矣仁吾日三省吾身",
    ];
    let passages = read(KANRIPO);
    assert_eq!(passages.iter().map(|passage| passage.replace('¦', "")).collect::<Vec<_>>(), expected);
    assert!(passages[1].contains("仁¦吾"), "a circle suggests a paragraph");
    let marked = KANRIPO.replace('也', "也。").replace("吾身", "吾身。");
    assert_eq!(by_rules(KANRIPO, Form::Kanripo), marked);
    assert_eq!(by_rules(&marked, Form::Kanripo), marked);
}

#[test]
fn a_kanripo_note_may_run_over_lines() {
    let page = "　　學而第一(此為書之首篇故所記多務本之¶\n意也)¶\n¶\n　　學而時習之(說悦同○學之為言¶\n<pb:KR0_1b>¶\n效也)有朋自遠方來¶\n";
    assert_eq!(
        paragraphs(page),
        ["注:此為書之首篇故所記多務本之意也", "注:說悦同", "學之為言效也", "學而時習之有朋自遠方來"]
    );
}

#[test]
fn long_paragraphs_of_nearly_one_length_are_not_a_wrap() {
    let paragraphs =
        [105, 160, 131, 107, 129, 128].map(|length| String::from_iter(PROSE.concat().chars().take(length)));
    assert_eq!(read(&paragraphs.join("\n")), paragraphs);
}

#[test]
fn a_wrap_is_still_found_once_the_text_has_marks() {
    let page: String =
        PROSE.map(|paragraph| wrap(&format!("　　{}", paragraph.replace("其林", "「其林」")), 21)).concat();
    let marked = page.replace('人', "人，").replace("　　", "。\n　　").replace("\n。", "。");
    assert_eq!(
        paragraphs(&marked).iter().map(|text| crate::support::without_marks(text)).collect::<Vec<_>>(),
        PROSE
    );
}

#[test]
fn short_paragraphs_as_long_as_couplets_are_not_verse() {
    let lines = [
        PROSE[0],
        "子曰溫故而知新可為師",
        "孟懿子問孝子對曰無違",
        PROSE[1],
        "以字不成八字不是如是我聞早落第二",
    ];
    assert_eq!(read(&lines.join("\n")), lines);
}

#[test]
fn sentences_that_end_as_titles_do_are_no_contents() {
    let lines = [
        PROSE[0],
        "司馬遷繼父業為太史令發憤著書遂成史記",
        "班固續其父書潛精積思二十餘年凡百二十卷",
        PROSE[1],
    ];
    assert_eq!(read(&lines.join("\n")), lines);
}
