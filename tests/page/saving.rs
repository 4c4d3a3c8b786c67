//! A saved file is the opened one, with just what the page shows differently.

use std::io::{Cursor, Write, read_to_string};

use judou::document::{Document, ReadOptions};
use judou::text::Text;
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::models::seeded;
use crate::support::change;
use crate::with_page;

/// `source` with changes to the characters of its last passage, by their numbers.
fn saved(name: &str, source: &str, changes: impl IntoIterator<Item = (usize, Value)>) -> String {
    with_page(name, source, |page| {
        let opened = page.open().unwrap();
        let offsets = &opened["passages"].as_array().unwrap().last().unwrap()["offsets"];
        let changes: Map<_, _> =
            changes.into_iter().map(|(at, change)| (offsets[at].to_string(), change)).collect();
        String::from_utf8(page.save(json!({ "changes": changes })).unwrap()).unwrap()
    })
}

#[test]
fn only_the_edited_marks_of_a_file_change() {
    for (name, source, expected) in [
        ("a.txt", "\u{feff}床前,明月光，，疑是地上霜.\r\n", "\u{feff}床前明月光；疑是地上霜.\r\n"),
        ("a.md", "**床前，**明月光，疑是地上霜。", "**床前**明月光；疑是地上霜。"),
        (
            "a.xml",
            "<p><hi>床前，</hi>明<lb n=\"，\"/>月光<note>一作輝。</note>&#xFF0C;疑是地上霜。</p>",
            "<p><hi>床前</hi>明<lb n=\"，\"/>月光<note>一作輝。</note>；疑是地上霜。</p>",
        ),
        (
            "a.json",
            r#"{"text": "床前\uff0c明月光\uff0c疑是地上霜。"}"#,
            r#"{"text": "床前明月光；疑是地上霜。"}"#,
        ),
        (
            "a.csv",
            "id,text\n1,\"床前\"\"明月\"\"光,疑是地上霜。\"\n",
            "id,text\n1,\"床前\"\"明月\"\"光；疑是地上霜。\"\n",
        ),
    ] {
        let changes = [(1, change("", "")), (4, change("", "；")), (9, change("", "。"))];
        assert_eq!(saved(name, source, changes), expected);
    }
}

const GAPS: [&str; 13] =
    ["", "", "", "，", "。", "：「", "。」", "」，", "」。", "》。」「《", "》", "《", "？』」"];

fn marked(gaps: &[&str]) -> String {
    "床前明月光疑是地上霜".chars().zip(gaps).map(|(c, gap)| format!("{c}{gap}")).collect()
}

fn any_gaps() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(&GAPS[..]), 9).prop_map(|gaps| [gaps, vec!["。"]].concat())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_marks_saved_are_the_marks_read_back(before in any_gaps(), after in any_gaps()) {
        let before = marked(&before);
        for (name, source) in [
            ("a.xml", format!("<p>{}</p>", before.replace('疑', "<lb/>\n疑").replace('明', "<hi>明</hi>"))),
            ("a.json", format!("{{\"text\": \"{}\"}}", before.replace('。', "\\u3002"))),
            ("a.txt", before),
        ] {
            let changes = (0..10).map(|at| (at, change(if at == 0 { "" } else { after[at - 1] }, after[at])));
            let saved = saved(name, &source, changes);
            let document = Document::read(saved.as_bytes(), Some(name.as_ref()), &ReadOptions::default()).unwrap();
            let (read, wanted) = (&document.passages()[0].text, Text::parse(&marked(&after)));
            prop_assert_eq!(&read.marks, &wanted.marks, "{} became {}", source, saved);
        }
    }
}

#[test]
fn characters_are_replaced_deleted_and_added_around_their_marks() {
    let changes = [
        (0, json!({"lead": ["詩云："], "opening": "「"})),
        (2, json!({"text": "看"})),
        (4, json!({"closing": "，", "tail": ["我"]})),
        (8, json!({"text": ""})),
    ];
    assert_eq!(saved("a.txt", "床前明月光，疑是地上霜。\n", changes), "詩云：「床前看月光，我疑是地霜。\n");
}

#[test]
fn a_new_character_keeps_the_markup_of_the_old() {
    for (name, source, expected) in [
        ("a.md", "童子**收**書入室。", "童子**取**書入室。"),
        ("a.xml", "<p>童子<hi>&#x6536;</hi>書入室。</p>", "<p>童子<hi>取</hi>書入室。</p>"),
        (
            "a.html",
            "<p>童子<ruby>收<rt>shōu</rt></ruby>書入室。</p>",
            "<p>童子<ruby>取<rt>shōu</rt></ruby>書入室。</p>",
        ),
        ("a.wiki", "童子[[收書|收]]書入室。", "童子[[收書|取]]書入室。"),
        ("a.json", r#"{"text": "童子\u6536書入室。"}"#, r#"{"text": "童子取書入室。"}"#),
    ] {
        assert_eq!(saved(name, source, [(2, json!({"text": "取"}))]), expected);
    }
}

#[test]
fn a_paragraph_is_split_as_its_form_has_it_and_joined_again() {
    for (name, source, parting) in [
        ("a.txt", "童子收書入室，閉戶而坐。", "\n"),
        ("a.txt", "天將雨，客乃去。\r\n\r\n童子收書入室，閉戶而坐。\r\n", "\r\n\r\n"),
        ("a.md", "# 題\n童子收書入室，閉戶而坐。\n", "\n\n"),
        ("a.xml", "<div><p xml:id='a' rend='b'>童子<lb/>收書入室，閉戶而坐。</p></div>", "</p><p rend='b'>"),
        ("a.html", "<p class=a><img src=b>童子收書入室，閉戶而坐。</p>", "</p><p class=a>"),
    ] {
        let split = saved(name, source, [(5, json!({"closing": "。", "tail": ["", ""]}))]);
        assert_eq!(split, source.replace("室，", &format!("室。{parting}")));
        let joined = with_page(name, &split, |page| {
            let opened = page.open().unwrap();
            let parting = &opened["paragraphs"].as_array().unwrap().last().unwrap()["parting"];
            page.save(json!({ "joins": [parting] })).unwrap()
        });
        assert_eq!(String::from_utf8(joined).unwrap(), source.replace("室，", "室。"));
    }
}

/// A Word document with this body.
fn docx(body: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(zip, "<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>").unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_word_document_comes_back_as_one_and_a_new_paragraph_keeps_its_look() {
    let start = "<w:p><w:pPr><w:jc w:val='both'/></w:pPr><w:r><w:rPr><w:b/></w:rPr><w:t>";
    let file = docx(&format!("{start}童子收書入室閉戶而坐</w:t></w:r></w:p>"));
    let saved = with_page("a.docx", file, |page| {
        let offset = page.open().unwrap()["passages"][0]["offsets"][5].to_string();
        page.save(json!({"changes": {offset: {"text": "堂", "closing": "。", "tail": ["", ""]}}})).unwrap()
    });
    let mut zip = zip::ZipArchive::new(Cursor::new(saved)).unwrap();
    let body = read_to_string(zip.by_name("word/document.xml").unwrap()).unwrap();
    assert!(
        body.contains(&format!("{start}童子收書入堂。</w:t></w:r></w:p>{start}閉戶而坐</w:t>")),
        "{body}"
    );
}

#[test]
fn a_change_that_does_not_fit_the_file_is_refused() {
    for request in [
        json!({"changes": {"1": {"text": "字"}}}),
        json!({"changes": {"0": {"text": "*"}}}),
        json!({"joins": [{"start": 3, "end": 99}]}),
    ] {
        assert_eq!(with_page("a.md", "學而時習之也", |page| page.save(request)).unwrap_err().code, "request");
    }
}
