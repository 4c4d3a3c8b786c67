//! Training reads a file as every other command does.

use std::io::{Cursor, Write};

use super::*;

fn docx(paragraph: &str) -> Vec<u8> {
    let runs: String =
        paragraph.split_inclusive('，').map(|run| format!("<w:r><w:t>{run}</w:t></w:r>")).collect();
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(zip, r#"<w:document xmlns:w="{namespace}"><w:body><w:p>{runs}</w:p></w:body></w:document>"#)
        .unwrap();
    zip.finish().unwrap().into_inner()
}

fn wrapped(text: &str, width: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    chars.chunks(width).map(|line| String::from_iter(line) + "\n").collect()
}

#[test]
fn every_form_gives_the_text_that_a_reader_sees() {
    let marked_up = |open: &str, close: &str| FABLE.replace("田中", &format!("{open}田中{close}"));
    let files: [(&str, Vec<u8>); 7] = [
        ("a.docx", docx(FABLE)),
        ("a.html", format!("<title>寓言。</title><p>{}</p>", marked_up("<a href='x——y'>", "</a>")).into()),
        (
            "a.xml",
            format!("<TEI><text><p>{}</p></text></TEI>", marked_up("<placeName>", "</placeName>")).into(),
        ),
        ("a.wiki", marked_up("[[w:田|", "]]").into()),
        ("a.md", marked_up("[", "](x——y)").into()),
        ("a.csv", format!("id,text\n1,{FABLE}\n").into()),
        ("a.jsonl", json!({"text": FABLE}).to_string().replace('田', "\\u7530").into()),
    ];
    for (name, content) in files {
        assert_eq!(Tree::new().with(name, content).load().texts(), [FABLE], "{name}");
    }
}

#[test]
fn lines_form_field_and_encoding_can_be_given() {
    let gb = encoding_rs::GB18030.encode(FABLE).0.into_owned();
    let files: [(Vec<u8>, &[&str]); 3] = [
        (wrapped(FABLE, 17).into(), &["--lines", "wrapped"]),
        (format!("id,正文\n1,{FABLE}\n").into(), &["--form", "csv", "--field", "正文"]),
        (gb, &["--encoding", "gb18030"]),
    ];
    for (content, options) in files {
        assert_eq!(
            Tree::new().with("a.txt", &content).load_with("", options).texts(),
            [FABLE],
            "{options:?}"
        );
    }
}

#[test]
fn excluded_text_is_found_in_the_encoding_of_the_corpus_and_in_utf_8() {
    let gb = |text: &str| encoding_rs::GB18030.encode(text).0.into_owned();
    let kept = prose(1, 1);
    let tree = Tree::new().with("a.txt", gb(&format!("{FABLE}\n\n{kept}")));
    for test in [gb(FABLE), FABLE.into(), gb(&wrapped(FABLE, 17))] {
        let gold = Tree::new().with("test.txt", test);
        let loaded = tree.load_with("", &["--encoding", "gb18030", "--exclude", &gold.path("test.txt")]);
        assert_eq!(loaded.texts(), [kept.trim()]);
    }
}
