//! What the page is told of a file.

use serde_json::{Value, json};

use crate::open;

#[test]
fn a_refusal_has_a_code_and_what_its_words_need() {
    let refusal = |name, file: &[u8]| json!(open(name, file).unwrap_err());
    assert_eq!(refusal("a.txt", b"abc\n\xd7\xd3\xd4\xbb"), json!({"code": "encoding", "values": ["2"]}));
    assert_eq!(refusal("a.txt", b"Hello"), json!({"code": "empty", "values": []}));
    assert_eq!(refusal("a.json", b"{\n]"), json!({"code": "malformed", "values": ["JSON", "2"]}));
    assert_eq!(refusal("a", b"%PDF-1.7"), json!({"code": "notText", "values": ["pdf"]}));
    let table = "號,詩句\n1,學而時習之\n".as_bytes();
    assert_eq!(refusal("a.csv", table)["code"], "field");
}

#[test]
fn marks_are_shown_as_they_are_written() {
    let opened = open("", "讀〈學而〉篇,曰:‘善。’").unwrap();
    let marks = json!({"1": "〈", "3": "〉", "4": "，", "5": "：‘", "6": "。’"});
    assert_eq!(opened["passages"][0]["sections"][0]["marks"], marks);
}

#[test]
fn a_long_passage_is_one_paragraph() {
    let opened = open("", "學而時習之不亦說乎".repeat(1500)).unwrap();
    assert_eq!(opened["paragraphs"].as_array().unwrap().len(), 1);
    assert_eq!(opened["paragraphs"][0]["pieces"], json!([[0, 0, 13_500]]));
}

/// Each paragraph's kind, and then its signs as they are and each character of a passage as its number.
fn outline(name: &str, file: &str) -> Vec<String> {
    let piece = |piece: &Value| match piece.as_array() {
        Some(run) => {
            run[0].to_string().repeat((run[2].as_u64().unwrap() - run[1].as_u64().unwrap()) as usize)
        }
        None => piece["text"].as_str().unwrap().to_owned(),
    };
    let paragraph = |paragraph: &Value| {
        let pieces: String = paragraph["pieces"].as_array().unwrap().iter().map(piece).collect();
        format!("{} {pieces}", paragraph["kind"].as_str().unwrap())
    };
    open(name, file).unwrap()["paragraphs"].as_array().unwrap().iter().map(paragraph).collect()
}

#[test]
fn headings_notes_and_verse_lines_are_laid_out_in_reading_order() {
    let poem = "# 靜夜思\n\n床前明月光（一作看月）\n疑是地上霜\n舉頭望明月\n低頭思故鄉\n";
    assert_eq!(outline("a.md", poem), ["heading 靜夜思", "verse 11111（0000）\n11111\n11111\n11111"]);
    let record = r#"[{"title": "雨", "text": "天將雨，童子收書。"}]"#;
    assert_eq!(outline("a.json", record), ["heading 雨", "prose 0000000"]);
    let tei = "<p>天將雨<note>一作雪</note><choice><sic>重</sic><corr>童</corr></choice>子收書</p>";
    assert_eq!(outline("a.xml", tei), ["prose 111（000）1111"]);
}
