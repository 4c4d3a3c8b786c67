//! What holds for every input.

use std::io::{self, Read};

use judou::document::{Form, Lines, ReadOptions};
use judou::punctuator::{Format, Punctuated};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use unicode_segmentation::UnicodeSegmentation;

use crate::support::{apply, in_form, rules, without_marks};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "仁", "也", "兮", "乎", "子曰", "論語", "床前明月光", "山中有老人不知其姓", "卷一", "李白", "𠮷", "\u{e0100}", "\u{301}", "□", "け",
    "，", "。", "「", "」", "《", "》", "〈", "〉", "“", ",", ".", "\"", "…", "○", "（", "）", "(", ")", "【", "】", "[", "]", "{", "}", "⿰",
    "\n", "\n", "\n", "\r\n", "\r", "¶\n", " ", "　", "\t", "/", "#", "*", "**", "`", "- ", "> ", "\\", "|", "<", ">", "&", "&KR1;",
    "<pb:1a>", "abc", "3.14", "http://a.b/", "👩‍👧", "\u{feff}",
];

fn running_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..80).prop_map(|pieces| pieces.concat())
}

/// Gives a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..self.1])
    }
}

/// Punctuates `source`, checking that the output is the source and the listed marks, no more.
fn marks_only_added(source: &str, options: ReadOptions) -> String {
    let Punctuated { text, marks } = rules().with_options(options).annotate(source).unwrap();
    assert_eq!(apply(source, &marks), text);
    assert_eq!(without_marks(&text), without_marks(source));
    text
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn line_forms_only_gain_marks(
        source in running_text(),
        form in select(&[Form::Plain, Form::Markdown, Form::Kanripo][..]),
        lines in select(&[Lines::Auto, Lines::Paragraph, Lines::Wrapped, Lines::Verse][..]),
    ) {
        marks_only_added(&source, ReadOptions { lines, ..in_form(form) });
    }

    #[test]
    fn no_mark_splits_a_grapheme_cluster(source in running_text()) {
        let edges: Vec<_> = source.grapheme_indices(true).map(|(at, _)| at).chain([source.len()]).collect();
        for mark in rules().with_options(in_form(Form::Plain)).annotate(&source).unwrap().marks {
            prop_assert!(edges.contains(&mark.byte), "{mark:?}");
        }
    }

    #[test]
    fn the_output_does_not_depend_on_how_the_input_arrives(
        source in running_text(),
        form in select(&[Form::Plain, Form::Kanripo][..]),
        step in 1..9usize,
    ) {
        let punctuator = rules().with_options(in_form(form));
        let mut output = Vec::new();
        punctuator.punctuate_stream(Trickle(source.as_bytes(), step), &mut output, Format::Jsonl).unwrap();
        let records = serde_json::Deserializer::from_slice(&output).into_iter::<Punctuated>().map(Result::unwrap);
        let (texts, marks): (String, Vec<_>) = records.map(|record| (record.text, record.marks)).unzip();
        prop_assert_eq!(Punctuated { text: texts, marks: marks.concat() }, punctuator.annotate(&source).unwrap());
    }

    #[test]
    fn a_field_comes_out_as_it_would_in_a_file_of_its_own(a in running_text(), b in running_text()) {
        // The line break makes a field a text with a layout, as a file is.
        let (a, b) = (a.replace('\t', " ") + "\n", b);
        let alone = marks_only_added(&a, in_form(Form::Plain));
        let json = |text: &str| serde_json::json!({"id": b, "text": text}).to_string();
        let ascii = |json: String| -> String {
            json.encode_utf16().map(|unit| if unit < 128 { (unit as u8 as char).to_string() } else { format!("\\u{unit:04x}") }).collect()
        };
        prop_assert_eq!(marks_only_added(&json(&a), in_form(Form::Jsonl)), json(&alone));
        let escaped: serde_json::Value = serde_json::from_str(&marks_only_added(&ascii(json(&a)), in_form(Form::Json))).unwrap();
        prop_assert_eq!(escaped.to_string(), json(&alone));
        let csv = |text: &str| format!("id,text\n\"{}\",\"{}\"\n", b.replace('"', "\"\""), text.replace('"', "\"\""));
        prop_assert_eq!(marks_only_added(&csv(&a), in_form(Form::Csv)), csv(&alone));
    }

    #[test]
    fn xml_keeps_its_tags(texts in prop::array::uniform4(running_text())) {
        let [a, b, c, d] = texts.map(|text| quick_xml::escape::escape(text).into_owned());
        let source = format!("<div><p n=\"{a}\">{a}<lb/>{b}<note>{c}</note><hi>{d}</hi></p>{a}</div>");
        let tags = |xml: &str| xml.split(['<', '>']).skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>();
        let output = marks_only_added(&source, in_form(Form::Xml));
        prop_assert_eq!(tags(&output), tags(&source));
        prop_assert!(quick_xml::escape::unescape(&output).is_ok());
    }

    #[test]
    fn no_input_panics(source in running_text(), form in select(&[Form::Xml, Form::Json, Form::Jsonl, Form::Csv, Form::Tsv][..])) {
        let source = if matches!(form, Form::Csv | Form::Tsv) { format!("text,a,b,c\n{source}") } else { source };
        if let Ok(record) = rules().with_options(in_form(form)).annotate(&source) {
            prop_assert_eq!(apply(&source, &record.marks), record.text);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn huge_lines_only_gain_marks(a in running_text(), b in running_text(), form in select(&[Form::Plain, Form::Kanripo][..])) {
        let [a, b] = [a, b].map(|text| text.replace(['\n', '\r'], ""));
        marks_only_added(&format!("{}{}\n{a}", a.repeat(400), b.repeat(400)), in_form(form));
    }
}
