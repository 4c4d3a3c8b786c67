//! The habits of real editions, through the program and its default model.

use crate::support::{PROSE, tag, without_marks};

/// The output for `source`, in which each of `whole` must still stand unbroken.
#[track_caller]
fn keeps(source: &str, whole: &[&str]) -> String {
    let output = tag(&[], source);
    assert_eq!(without_marks(&output), without_marks(source));
    assert!(whole.iter().all(|words| output.contains(words)), "{output}");
    output
}

#[test]
fn respect_for_the_emperor_is_no_pause() {
    keeps("臣等伏蒙　聖恩賜以金帛謹奉　詔還鄉", &["蒙　聖", "奉　詔", "帛，"]);
    keeps(
        "　　臣等伏讀\n御製詩集仰見我\n皇上稽古右文之至意謹奉\n敕校定繕寫進呈",
        &["讀\n御", "我\n皇", "奉\n敕", "集，"],
    );
}

#[test]
fn a_space_typed_for_a_pause_gets_a_stop() {
    let output = keeps("山不在高　有仙則名　水不在深　有龍則靈　斯是陋室　惟吾德馨", &[]);
    assert_eq!(
        output.split('　').filter(|clause| clause.ends_with(['，', '。', '；'])).count(),
        6,
        "{output}"
    );
}

#[test]
fn ocr_is_read_across_blank_lines_and_lost_characters() {
    let page = "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽\n\n逢桃花林夾岸數百步中無雜樹芳草鮮\n\n\
                美落英繽紛漁人甚異之復前行欲窮其林林盡水\n\n源便得一山山有小口彷彿若有光便捨船從口入\n\n初極狹纔通人\n";
    keeps(page, &["忽\n\n逢", "鮮\n\n美", "水\n\n源"]);
    assert!(tag(&["--lines", "wrapped"], page).contains("鮮\n\n美"));
}

#[test]
fn what_is_no_sentence_gains_nothing() {
    for source in [
        "　　　澗底寒松賦(并序)\n　　　慈竹賦(并序)",
        "　　小畜集巻三十　　　　　宋　王禹偁　撰",
        "　　川升麻　桔梗　薏苡仁　地榆　子芩　牡丹\n　　皮　芍藥(各半/兩)",
    ] {
        assert_eq!(tag(&[], source), source);
    }
    let poem = "竄身楚南極山水窮險艱步登最高寺蕭散任疏頑\n西垂下斗絕欲似窺人寰反如在幽谷榛翳不可攀\n";
    keeps(&format!("　　構法華寺西亭(集有法華寺/西亭夜飲詩)\n{poem}"), &["　　構法華寺西亭(", "極，"]);
    keeps("憂心悄悄(七小反)慍于群小參差(初宜反)荇菜", &["(七小反)", "(初宜反)"]);
    keeps("2.1子曰：為政以德", &["2.1子曰："]);
}

#[test]
fn punctuated_text_stays_as_it_is() {
    for source in [
        "嘉祐二年（一〇五七），樞密使田公（田況）罷。",
        "客至. 主人曰, 坐! 遂飲至暮.",
        "#+TITLE: 金剛經\n\n時，長老須菩提在大眾中即¶\n從座起，偏袒右肩，右膝著地，合掌恭敬而¶\n白佛言：「希有！世尊！」¶\n",
    ] {
        assert_eq!(tag(&[], source), source);
    }
}

#[test]
fn radicals_get_the_marks_of_the_ordinary_characters() {
    let as_radicals =
        |text: &str| text.replace('人', "⼈").replace('山', "⼭").replace('一', "⼀").replace('口', "⼝");
    assert_eq!(tag(&[], as_radicals(PROSE[1])), as_radicals(&tag(&[], PROSE[1])));
}

#[test]
fn kaeriten_stay_with_the_character_before() {
    let output = keeps("有一老人不㆑知㆓其姓名㆒常負㆑薪入㆑市", &["不㆑", "知㆓", "名㆒，", "負㆑", "入㆑"]);
    assert_eq!(output.replace(['㆑', '㆒', '㆓'], ""), tag(&[], "有一老人不知其姓名常負薪入市"));
}

#[test]
fn line_heads_corrections_and_descriptions_stay_whole() {
    let lines = "X99n9999_p0001a02_##師問曰汝從何來曰江西來作禮而[去>退]老人\nX99n9999_p0001a03_##笑曰善哉\n";
    keeps(lines, &["X99n9999_p0001a02_##師", "[去>退]", "老人\nX99n9999_p0001a03_##笑", "來？"]);
    keeps("山中有※［＃「木＋無」、第3水準1-86-12］樹其高百尺", &["※［＃「木＋無」、第3水準1-86-12］樹，"]);
}

#[test]
fn no_mark_joins_two_cells() {
    keeps("1\t山寺問答記\t有僧過山寺見老人讀周易問曰先生何所得\n", &["1\t山寺問答記\t有僧過山寺，"]);
}
