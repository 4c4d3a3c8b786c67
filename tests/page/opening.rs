//! What the page is told of a file.

use serde_json::json;

use crate::open;

#[test]
fn a_refusal_has_a_code_and_what_its_words_need() {
    let refusal = |name, file: &[u8]| json!(open(name, file).unwrap_err());
    assert_eq!(refusal("a.txt", b"abc\n\xd7\xd3\xd4\xbb"), json!({"code": "encoding", "values": ["2"]}));
    assert_eq!(refusal("a.txt", b"Hello"), json!({"code": "empty", "values": []}));
    assert_eq!(refusal("a.json", b"{\n]"), json!({"code": "malformed", "values": ["JSON", "2"]}));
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
