//! The library's calls, its batching and its streaming.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use judou::decode::MarkSet;
use judou::document;
use judou::punctuator::{Error, Format, Punctuator};
use judou::text::Text;

use crate::support::{PROSE, Rules, by_rules, rules, tag};

#[test]
fn one_text_a_batch_and_a_stream_agree() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let punctuator = shared(Punctuator::builtin().unwrap());
    let alone = PROSE.map(|text| punctuator.punctuate(text).unwrap());
    assert!(alone.iter().all(|text| text.contains('，')));
    assert_eq!(punctuator.punctuate_batch(&PROSE.repeat(20)).unwrap(), vec![alone.clone(); 20].concat());
    let mut output = Vec::new();
    punctuator.punctuate_stream(PROSE.join("\n").as_bytes(), &mut output, Format::Text).unwrap();
    assert_eq!(String::from_utf8(output).unwrap(), alone.join("\n"));
}

#[test]
fn the_set_of_marks_can_be_narrowed() {
    let with = |set| rules().with_marks(set).punctuate("子曰論語可讀乎").unwrap();
    assert_eq!(with(MarkSet::Full), "子曰：「《論語》可讀乎？」");
    assert_eq!(with(MarkSet::Stops), "子曰：論語可讀乎？");
    assert_eq!(with(MarkSet::Breaks), "子曰。論語可讀乎。");
}

#[test]
fn a_mark_comes_with_its_confidence_and_runner_up() {
    let marks = rules().annotate("\n𠮷兮來").unwrap().marks;
    let expected = r#"{"mark":"，","byte":8,"char":3,"line":2,"confidence":0.76,"runner_up":null,"runner_up_confidence":0.2}"#;
    assert_eq!(serde_json::to_string(&marks[0]).unwrap(), expected);
}

#[test]
fn a_parsed_text_can_be_read_again() {
    let text = Text::parse("魂兮歸來、反故居");
    let reading = rules().read(&[&text]).unwrap().remove(0);
    assert_eq!(text.render(&reading.marks, judou::text::QuoteStyle::Corner), "魂兮，歸來、反故居。");
}

/// The number of calls of the model, and the most characters in one, for `input`.
fn calls(input: &str, expected: &str) -> (usize, usize) {
    let (model, mut output) = (Arc::new(Rules::default()), Vec::new());
    Punctuator::new(model.clone()).punctuate_stream(input.as_bytes(), &mut output, Format::Text).unwrap();
    assert!(output == expected.as_bytes());
    (model.calls.load(Ordering::Relaxed), model.largest_call.load(Ordering::Relaxed))
}

#[test]
fn short_lines_are_batched() {
    let (calls, _) =
        calls(&"子曰仁者人也親親為大\n\n".repeat(20_000), &"子曰：仁者人也。親親為大。\n\n".repeat(20_000));
    assert!(calls < 250, "{calls}");
}

#[test]
fn a_huge_line_is_cut_into_pieces_without_seams() {
    let (input, expected) =
        ("是也（音近也）子曰可讀乎".repeat(30_000), "是也。（音近也。）子曰：「可讀乎？」".repeat(30_000));
    let (calls, largest) = calls(&input, &expected);
    assert!(calls > 10 && largest < 24_000, "{calls} calls, the largest of {largest}");
}

#[test]
fn a_string_is_plain_text_unless_a_form_is_named() {
    assert_eq!(rules().punctuate(r#"["學而"]仁者人也親親為大"#).unwrap(), r#"["學而"]仁者人也。親親為大。"#);
    let record = r#"{"text":"仁者人也親親為大"}"#;
    assert_eq!(by_rules(record, document::Form::Json), r#"{"text":"仁者人也。親親為大。"}"#);
    assert!(tag(&["--text", r#"["學而"]子曰學而時習之"#], "").contains("子曰："));
}

#[test]
fn errors_are_typed() {
    let error = rules().punctuate_stream(&[0xff, 0x00, 0x41][..], io::sink(), Format::Text).unwrap_err();
    assert!(matches!(error, Error::Read(document::Error::Encoding { line: 1, .. })));
    assert!(!error.to_string().contains("--"), "the library knows no flags: {error}");
}

#[test]
fn a_failed_writer_stops_an_endless_input() {
    let endless = "仁者人也\n".as_bytes().chain(io::repeat(b'\n'));
    let error = rules().punctuate_stream(endless, &mut [0; 100][..], Format::Text).unwrap_err();
    assert!(matches!(error, Error::Write(_)));
}

#[test]
fn a_finished_text_gains_no_doubtful_stop_but_its_patches_do() {
    let finished = format!("魂兮歸來，{}", "去君之恆幹，何為四方些？舍君之樂處，而離彼不祥些。".repeat(4));
    assert_eq!(rules().punctuate(&finished).unwrap(), finished);
    let patch = "魂兮歸來東方不可以託些長人千仞惟魂是索些十日代出流金鑠石些。";
    assert_eq!(
        rules().punctuate(&format!("{finished}{patch}")).unwrap(),
        format!("{finished}{}", patch.replace('兮', "兮，"))
    );
}

#[test]
fn a_huge_field_or_text_node_is_shared_out_too() {
    let (input, expected) = ("是也子曰可讀乎".repeat(30_000), "是也。子曰：「可讀乎？」".repeat(30_000));
    for frame in ["<p>…</p>", r#"{"text":"…"}"#, r#"[{"paragraphs":["…"]}]"#] {
        let (_, largest) = calls(&frame.replace('…', &input), &frame.replace('…', &expected));
        assert!(largest < 24_000, "{frame}: {largest}");
    }
}

#[test]
fn a_lone_line_is_no_heading() {
    for line in ["积石如玉列松如翠郎艳独绝世无其二", "郎艳独绝世无其二", "世无其二", "手不釋卷", "天下第一"]
    {
        for end in ["", "\n", "\r\n\r\n"] {
            assert_eq!(rules().punctuate(&format!("{line}{end}")).unwrap(), format!("{line}。{end}"));
        }
    }
    assert_eq!(rules().punctuate("卷一").unwrap(), "卷一");
    assert_eq!(rules().punctuate("學而第一\n學而時習之也").unwrap(), "學而第一\n學而時習之也。");
}

#[test]
fn text_that_starts_with_a_stray_tag_is_plain() {
    let form = |text: &str| {
        // The first read ends after the tag's line, as it may on a pipe.
        let (first, rest) = text.as_bytes().split_at(text.find('\n').map_or(0, |at| at + 1));
        document::Document::read(first.chain(rest), None, &Default::default()).map(|read| read.form())
    };
    for text in ["<p>仁者人也", "<br>\n仁者人也", "<br/>仁者人也", "<b>仁者</b>人也", "<p>仁者人也</q>"]
    {
        assert_eq!(form(text).unwrap(), document::Form::Plain, "{text}");
        assert!(rules().punctuate(text).unwrap().contains("人也。"), "{text}");
    }
    assert_eq!(form("<div>\n<p>仁者人也</p>\n</div>\n").unwrap(), document::Form::Xml);
    for declared in ["<?xml version=\"1.0\"?>\n<p>仁者", "<TEI>\n<p>仁者"] {
        assert!(matches!(form(declared), Err(document::Error::Malformed { .. })));
    }
}
