//! The calls behind the page: open a file, pin gaps, save it.

use judou::document::{Document, ReadOptions};
use judou::text::Text;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Client, POEM, PROSE, bare};

fn open(client: &Client, name: &str, source: &str) -> Value {
    let (status, book) = client.send(&format!("/page/open?name={name}"), &[], source);
    assert_eq!(status, 200, "{book}");
    book
}

/// The file that comes of pinning gaps in its last section.
fn edit(name: &str, source: &str, pins: &[(usize, &str)]) -> String {
    let client = Client::plain();
    let mut book = open(&client, name, source);
    let sections = book["sections"].as_array_mut().unwrap();
    let last = sections.last_mut().unwrap();
    last["marks"] =
        client.ask("/page/revise", json!([{"text": last["text"], "pins": pins}]))[0]["marks"].take();
    let save = json!({"reading": {"name": name}, "source": source, "sections": sections});
    client.ask("/page/save", save)["text"].as_str().unwrap().into()
}

#[test]
fn pins_set_change_and_remove_marks() {
    assert_eq!(edit("", &bare(PROSE), &[]), PROSE);
    for source in [POEM, &bare(POEM)] {
        let pins = [(2, "、"), (5, ""), (10, "！"), (20, "")];
        assert_eq!(edit("", source, &pins), "床前、明月光疑是地上霜！舉頭望明月，低頭思故鄉");
    }
}

#[test]
fn a_pinned_quotation_mark_keeps_or_finds_its_partner() {
    for source in [PROSE, &bare(PROSE)] {
        assert_eq!(edit("", source, &[(3, "，「")]), PROSE.replace('：', "，"));
        assert_eq!(edit("", source, &[(7, "」，")]), PROSE.replace("？」", "」，"));
        assert_eq!(edit("", source, &[(11, "》。「")]), PROSE.replace("童", "「童") + "」");
    }
    assert_eq!(edit("", &bare(PROSE), &[(3, "："), (9, "")]), PROSE.replace(['「', '」', '《', '》'], ""));
}

#[test]
fn only_the_edited_marks_of_a_file_change() {
    let pins = [(2, ""), (5, "；")];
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
            r#"{"text": "床前\uff0c明月光\uff0c疑是地上霜"}"#,
            r#"{"text": "床前明月光；疑是地上霜。"}"#,
        ),
        (
            "a.csv",
            "id,text\n1,\"床前\"\"明月\"\"光,疑是地上霜\"\n",
            "id,text\n1,\"床前明月\"\"光；疑是地上霜。\"\n",
        ),
    ] {
        assert_eq!(edit(name, source, &pins), expected);
    }
}

#[test]
fn any_marks_saved_are_the_marks_read_back() {
    const GAPS: [&str; 12] =
        ["", "", "", "，", "。", "：「", "。」", "」，", "》。」「《", "》", "《", "？』」"];
    let (client, mut random) = (Client::plain(), rand_pcg::Pcg32::seed_from_u64(1));
    let mut draw = || {
        let mut gaps: Vec<&str> = (0..=10).map(|_| *GAPS.choose(&mut random).unwrap()).collect();
        (gaps[0], gaps[10]) = (if random.random() { "「" } else { "" }, "。");
        gaps
    };
    let marked = |gaps: &[&str]| {
        let chars = "床前明月光疑是地上霜".chars().zip(&gaps[1..]).map(|(c, gap)| format!("{c}{gap}"));
        gaps[0].to_owned() + &chars.collect::<String>()
    };
    for _ in 0..100 {
        let (before, after) = (marked(&draw()), draw());
        for source in [
            format!("<p>{}</p>", before.replace('疑', "<lb/>\n疑").replace('明', "<hi>明</hi>")),
            format!("{{\"text\": \"{}\"}}", before.replace('。', "\\u3002")),
            before,
        ] {
            let offsets = open(&client, "", &source)["sections"][0]["offsets"].take();
            let save =
                json!({"reading": {}, "source": source, "sections": [{"offsets": offsets, "marks": after}]});
            let saved = client.ask("/page/save", save)["text"].as_str().unwrap().to_owned();
            let document = Document::read(saved.as_bytes(), None, &ReadOptions::default()).unwrap();
            assert_eq!(document.passages()[0].text, Text::parse(&marked(&after)), "{source} became {saved}");
        }
    }
}

#[test]
fn a_misplaced_mark_of_the_users_is_doubted() {
    let book = open(&Client::plain(), "", &POEM.replace("床前", "床前、"));
    let [doubt] = &book["sections"][0]["doubts"].as_array().unwrap()[..] else { panic!("{book}") };
    assert_eq!((&doubt["gap"], &doubt["suggestion"]), (&json!(2), &json!("")));
}

#[test]
fn headings_notes_and_verse_lines_are_laid_out_in_reading_order() {
    let book = open(
        &Client::plain(),
        "a.md",
        "# 靜夜思\n\n床前明月光（一作看月）\n疑是地上霜\n舉頭望明月\n低頭思故鄉\n",
    );
    let verse = json!([[1, 0, 5], "（", [0, 0, 4], "）\n", [1, 5, 10], "\n", [1, 10, 15], "\n", [1, 15, 20]]);
    assert_eq!(
        book["blocks"],
        json!([{"kind": "heading", "pieces": ["靜夜思"]}, {"kind": "verse", "pieces": verse}])
    );
}

#[test]
fn a_long_passage_is_cut_between_sentences_and_never_in_a_quotation() {
    let book = open(&Client::plain(), "", &bare(PROSE).repeat(1000));
    let sections = book["sections"].as_array().unwrap();
    assert!(sections.len() > 20);
    let mut characters = 0;
    for section in sections {
        let marks: String = section["marks"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert!(marks.ends_with(['。', '」']) && marks.matches('「').count() == marks.matches('」').count());
        characters += section["offsets"].as_array().unwrap().len();
    }
    assert_eq!(characters, 1000 * bare(PROSE).chars().count());
}

#[test]
fn a_section_whose_parts_do_not_fit_is_refused() {
    let client = Client::plain();
    let text = open(&client, "", POEM)["sections"][0]["text"].take();
    let revise = |text: &Value, gap: usize| {
        client.send("/page/revise", &[], json!([{"text": text, "pins": [[gap, "。"]]}]).to_string()).0
    };
    assert_eq!((revise(&text, 20), revise(&text, 21)), (200, 400));
    for (part, value) in [("chars", json!("床")), ("pauses", json!([20])), ("context", json!([10, 10]))] {
        let mut text = text.clone();
        text[part] = value;
        assert_eq!(revise(&text, 0), 400, "{part}");
    }
}
