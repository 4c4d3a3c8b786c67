//! Where marks go in each form, and what is refused.

use judou::document::{Document, Error, Form, ReadOptions};

use crate::support::{by_rules, in_form, read, rules};

/// Checks that `expected` is what the rules make of it once the marks in ⟦⟧ are taken out.
#[track_caller]
fn check(form: Form, expected: &str) {
    let source: String = expected.split(['⟦', '⟧']).step_by(2).collect();
    assert_eq!(by_rules(&source, form), expected.replace(['⟦', '⟧'], ""));
}

fn refusal(source: &str, options: &ReadOptions) -> Error {
    Document::read(source.as_bytes(), None, options).unwrap_err()
}

#[test]
fn notes_are_texts_of_their_own() {
    assert_eq!(
        read("學而（學效也(一作教)）時習【習重習】之"),
        ["注:一作教", "注:學效也", "注:習重習", "學而時習之"]
    );
    check(Form::Plain, "仁者人也⟦。⟧（人謂人身⟦。⟧）親親（音近⟦。⟧）為大⟦。⟧");
    check(Form::Plain, "仁者人也（人謂人身⟦。⟧），親親為大⟦。⟧");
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
fn markdown_keeps_its_markup() {
    check(
        Form::Markdown,
        "---\ntitle: 仁者人也\n---\n\n# 仁者人也親親為大\n\n義者宜也\n===\n\n> 仁者**人也**⟦。⟧[親親也](a/也.md)⟦。⟧`是也`為大⟦。⟧\n\n\
         - 義者宜也⟦。⟧尊賢為大⟦。⟧\n- 親親之殺尊賢之等⟦。⟧\n\n```\n仁者人也親親為大\n```\n\n| 人也 |\n|---|\n| 宜也 |\n\n\
         ![人也](a.png)子曰⟦：「⟧*可乎*⟦？」⟧<!-- 是也 -->\n",
    );
}

#[test]
fn tei_gains_marks_in_its_text_nodes_only() {
    check(
        Form::Xml,
        "\u{feff}<?xml version='1.0'?>\r\n<!DOCTYPE TEI [<!ENTITY rare 'x'>]>\
         <TEI><teiHeader><p>仁者人也親親</p></teiHeader><text><body><head>義者宜也</head><byline>某也撰</byline>\
         <p n='是也'  >仁者人<lb/>\r\n  也⟦。⟧<note>人謂人身⟦。⟧</note>親&#x4E5F;⟦。⟧&rare;<g ref='#a'>也</g>⟦。⟧為大⟦。⟧<!--是也--></p>\
         <p>子曰⟦：「⟧<persName>顏回</persName><app><lem>賢</lem><rdg>仁也</rdg></app><![CDATA[乎⟦？」⟧]]></p>\
         <lg><l>床前明月光⟦，⟧</l><l>疑是地上霜⟦。⟧</l></lg></body><back><p>是也非也</p></back></text></TEI>",
    );
    assert_eq!(
        read("<p>如是<note><p>一本</p><p>二本</p></note>我\n<pb/>聞</p>"),
        ["注:一本", "注:二本", "如是我聞"]
    );
}

#[test]
fn the_dump_is_read_by_shape() {
    check(
        Form::Json,
        r#"[{"title": "是也", "id": 1.50, "paragraphs": ["床前明月光⟦，⟧", "疑是地上霜⟦。⟧"], "notes": [{"content": "是也非也"}]},
            {"content": [{"chapter": "是也", "paragraphs": [{"subchapter": "是也", "paragraphs": ["仁者人也⟦。⟧"]}]}]},
            {"para": ["\u4ec1\u4e5f⟦。⟧\ud842\udfb7\"也⟦。⟧\""], "comment": ["是也非也"]}, {"content": "義者宜也⟦。⟧\n\n尊賢為大者也⟦。⟧"}]"#,
    );
}

#[test]
fn a_poem_of_the_dump_is_one_passage_with_its_record() {
    let source = r#"{"paragraphs": ["山月照空庭。（見《某集》卷二。", "）。", "風來竹有聲。"], "title": "山中", "dynasty": "tang"}"#;
    let document = Document::parse(source.into(), Form::Json, &ReadOptions::default()).unwrap();
    let [note, poem] = document.passages() else { panic!("{document:?}") };
    assert!(note.is_note && !poem.is_note && !poem.unbalanced);
    assert_eq!((poem.text.len(), &poem.element_ends[..]), (10, &[5, 5, 10][..]));
    let record = poem.record.as_ref().unwrap();
    assert_eq!((record.title.as_deref(), record.dynasty.as_deref()), (Some("山中"), Some("tang")));
}

#[test]
fn json_lines_change_in_the_named_field_only() {
    let source = "{\"text\":\"是也非\",\"body\":\"是也非\"}\r\n\r\n{\"body\":null}";
    let named = ReadOptions { field: Some("body".into()), ..ReadOptions::default() };
    assert_eq!(rules().with_options(named).punctuate(source).unwrap(), source.replace("非\"}", "。非。\"}"));
    assert_eq!(rules().punctuate(source).unwrap(), source.replace("是也非\",", "是也。非。\","));
}

#[test]
fn tables_change_in_one_column_only() {
    check(
        Form::Csv,
        "\u{feff}id,Text,title\r\n=1+1,仁者人也⟦。⟧親親⟦。⟧,是也\r\n\r\n2,\"子曰⟦：⟧\"\"可乎⟦？⟧\"\"\",\"a,\"\"也\"\r\n3\r\n",
    );
    check(Form::Csv, "sep=;\n詩選也\nid;正文\n1;\"床前明月光⟦，⟧\n疑是地上霜⟦。⟧\"");
    check(Form::Tsv, "text\tid\n仁者人也⟦。⟧親親⟦。⟧\t1\n");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let message = |source: &str, form| refusal(source, &in_form(form)).to_string();
    assert!(message("<p>\n仁者</q>", Form::Xml).starts_with("malformed XML at line 2"));
    assert!(message("<p>仁者", Form::Xml).contains("ends inside an element"));
    assert!(message("[\n{\"text\": 仁}]", Form::Json).starts_with("malformed JSON at line 2"));
    assert!(
        message("{\"text\":\"仁\"}\n{\"text\":\n", Form::Jsonl).starts_with("malformed JSON Lines at line 2")
    );
    assert!(message("{\"body\":\"仁\"}\n", Form::Jsonl).ends_with("--field (found \"body\")"));
    assert!(message("id,body\n1,仁\n", Form::Csv).ends_with("--field (found \"id\", \"body\")"));
    assert!(message("id,text\n1,\"仁\n2,義\n", Form::Csv).starts_with("malformed CSV at line 2"));
    assert!(message("a\n仁\0", Form::Plain).starts_with("line 2 holds a NUL byte"));
    assert!(message("id,text\n1,仁,義\n", Form::Csv).contains("more fields"));
    assert!(matches!(refusal(&"[".repeat(100_000), &in_form(Form::Json)), Error::TooDeep { .. }));
    assert!(matches!(refusal(&"<a>".repeat(100_000), &in_form(Form::Xml)), Error::TooDeep { .. }));
}

#[test]
fn an_endless_json_file_is_refused() {
    let endless = std::io::repeat(b' ');
    assert!(matches!(Document::read(endless, None, &in_form(Form::Json)), Err(Error::TooLarge { .. })));
}

#[test]
fn positions_count_lines_and_columns() {
    let source = format!("{}\r\n仁者，人也", "之".repeat(1000));
    let document = Document::parse(source, Form::Plain, &ReadOptions::default()).unwrap();
    let comma = document.position(document.passages()[1].placed[0].span.start);
    assert_eq!((comma.line, comma.column, comma.char), (2, 3, 1004));
    assert_eq!(document.position(2700).column, 901);
}
