//! Where marks go in running text, whatever the form.

use judou::document::{Document, Form, ReadOptions};

use crate::files::check;
use crate::support::read;

#[test]
fn notes_are_texts_of_their_own() {
    assert_eq!(
        read("學而（學效也(一作教)）時習【習重習也】之"),
        ["注:一_作_教_", "注:學效也", "注:習重習也", "學而時習之"]
    );
    check(Form::Plain, "仁者人也⟦。⟧（人謂人身而言⟦。⟧）親親（音近）為大⟦。⟧");
    check(Form::Plain, "仁者人也（人謂人身也⟦。⟧），親親為大⟦。⟧");
}

#[test]
fn a_bracket_without_a_partner_is_read_across() {
    let document = Document::parse("學而（時習之".into(), Form::Plain, &ReadOptions::default()).unwrap();
    let [passage] = document.passages() else { panic!("{document:?}") };
    assert!(passage.unbalanced && passage.text.len() == 5);
}

#[test]
fn stand_ins_are_one_character_and_footnote_numbers_none() {
    assert_eq!(
        read("天[玄]地[一]黃〖1〗{果/虫虫}宇&KR1877;宙け洪\u{fffd}荒Ж日⿰木⿱日月月[口*爾]盈"),
        ["天玄地黃□宇□宙□洪□荒□日□月□盈"]
    );
    check(Form::Plain, "天地[玄也]⟦。⟧宇宙也⟦。⟧[一]洪荒⟦。⟧");
}

#[test]
fn nothing_goes_inside_a_word_a_number_a_url_or_a_cluster() {
    assert_eq!(read("客自New York來行3,000.5里而至"), ["客自□_□來行□里而至"]);
    check(Form::Plain, "其說見於https://example.org/也/乎?a=1,2而未詳也\u{fe00}\u{301}⟦。⟧👨‍👩‍👧闕之可⟦。⟧");
    check(Form::Plain, "吾輩は猫である名前はまだ無い\nHello 世界 and all 也 that\n2024");
}

#[test]
fn new_marks_take_their_places_among_old_ones() {
    check(Form::Plain, "子曰⟦：「⟧《詩》可以興乎⟦？」⟧");
    check(Form::Plain, "子曰⟦：「⟧汝讀《尚書》乎⟦？」⟧");
    check(Form::Plain, "子曰⟦：「⟧汝讀《歸乎》⟦？」⟧");
    check(Form::Plain, "子曰⟦：⟧汝讀《歸乎⟦？⟧集》⟦。⟧");
    check(Form::Plain, "子曰⟦：⟧汝讀尚書》乎⟦？⟧");
    check(Form::Plain, "子曰⟦：⟧「⟦《⟧論語⟦》⟧可讀乎⟦？⟧」");
    check(Form::Plain, "子曰⟦：⟧「吾讀⟦《⟧論語⟦》⟧。」");
    check(Form::Plain, "所謂「⟦《⟧論語⟦》⟧」者也⟦。⟧");
    check(Form::Plain, "子曰⟦：⟧「夫⟦《⟧論語⟦》⟧可讀乎⟦？⟧」");
    check(Form::Plain, "吾讀《尚書也》⟦。⟧其言曰⟦：⟧\"可以興乎⟦？⟧\"");
    check(Form::Plain, "仁者也,義者也……禮者也——");
}

#[test]
fn quotes_follow_the_text_and_else_its_script() {
    check(Form::Plain, "客問曰⟦：「⟧來乎⟦？」⟧");
    check(Form::Plain, "客问曰⟦：“⟧来乎⟦？”⟧");
    check(Form::Plain, "客問曰⟦：“⟧來乎⟦？”⟧\n對曰：“未也。”");
    check(Form::Plain, "对曰：「未也。」\n客问曰⟦：「⟧来乎⟦？」⟧");
}

#[test]
fn positions_count_lines_and_columns() {
    let source = format!("{}\r\n仁者，人也", "之".repeat(1000));
    let document = Document::parse(source, Form::Plain, &ReadOptions::default()).unwrap();
    let comma = document.position(document.passages()[1].placed[0].span.start);
    assert_eq!((comma.line, comma.column, comma.char), (2, 3, 1004));
    assert_eq!(document.position(2700).column, 901);
}
