//! What holds for every input.

use std::io::{self, Read};

use judou::document::{Document, Form, Lines, ReadOptions};
use judou::punctuator::{Existing, Format, Punctuated};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use crate::files::{docx, epub, tagged, unzip};
use crate::support::{PROSE, apply, by_rules, in_form, rules, seeded, without_marks};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "仁", "也", "兮", "乎", "子曰", "論語", "床前明月光", "山中有老人不知其姓", "卷一", "李白", "𠮷", "\u{e0100}", "\u{301}", "□", "け",
    "，", "。", "「", "」", "《", "》", "〈", "〉", "“", ",", ".", "\"", "…", "○", "（", "）", "(", ")", "【", "】", "[", "]", "{", "}", "⿰",
    "\n", "\n", "\n", "\r\n", "\r", "¶\n", " ", "　", "\t", "/", "#", "*", "**", "`", "- ", "> ", "\\", "|", "<", ">", "&", "&KR1;",
    "<pb:1a>", "abc", "3.14", "http://a.b/", "👩‍👧", "\u{feff}",
];

#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "[[", "]]", "{{", "}}", "{{*|", "{{專|", "{{?|", "-{", "}-", "\n{|\n|", "\n|}", "||", "=", "\n==", "==\n", "''", "\n:", "\n*", "<ref>",
    "</ref>", "<poem>", "</poem>", "<nowiki>", "</nowiki>", "<!--", "-->", "[http://a ", "<p>", "</p>", "<b>", "</b>", "<h1>", "</h1>",
    "<a href=a>", "</a>", "<ruby>", "<rt>", "</ruby>", "<sup>", "</sup>", "<td>", "<br>", "<pre>", "<script>", "</script>", "&#x4E5F;", "](a)",
];

/// Broken markup of every kind, among text.
fn soup() -> impl Strategy<Value = String> {
    let piece = prop_oneof![select(PIECES), select(&PIECES[..8]), select(MARKUP)];
    prop::collection::vec(piece, 0..80).prop_map(|pieces| pieces.concat())
}

/// Elements nested at random, of those that `tags` open and close.
fn tree(
    tags: &'static [(&str, &str)],
    leaf: impl Strategy<Value = String> + 'static,
) -> impl Strategy<Value = String> {
    leaf.prop_recursive(6, 60, 5, move |inner| {
        (select(tags), prop::collection::vec(inner, 0..5))
            .prop_map(|((open, close), inner)| [open, &inner.concat(), close].concat())
    })
}

fn words() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&PIECES[..21]), 0..5).prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
const TEI: &[(&str, &str)] = &[
    ("<p>", "</p>"), ("<l>", "</l>"), ("<note>", "</note>"), ("<head>", "</head>"), ("<hi>", "</hi>"), ("<name>", "</name>"), ("<g>", "</g>"),
    ("<app><rdg>乎</rdg><lem>", "</lem></app>"), ("<choice><sic>", "</sic><corr>也</corr></choice>"), ("<unclear>", "</unclear>"),
    ("<item>", "</item>"), ("<rt>", "</rt>"), ("\n<lb/>", "&#x4E5F;"),
];
#[rustfmt::skip]
const WORD: &[(&str, &str)] = &[
    ("<w:p>", "</w:p>"), ("<w:p><w:pPr><w:pStyle w:val='1'/></w:pPr>", "</w:p>"), ("<w:tc><w:p>", "</w:p></w:tc>"), ("<w:ins>", "</w:ins>"),
    ("<w:del>", "</w:del>"), ("<w:r><w:txbxContent><w:p>", "</w:p></w:txbxContent></w:r>"), ("<w:r><w:br/></w:r>", ""),
    ("<w:r><w:rPr><w:vertAlign w:val='subscript'/></w:rPr><w:t>仁也</w:t></w:r>", ""),
];

/// What a reader sees of a file, a paragraph a line.
fn shown(file: &[u8], form: Form) -> String {
    let document = Document::read(file, None, &in_form(form)).unwrap();
    document.shown(0..document.source().len())
}

fn running_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..80).prop_map(|pieces| pieces.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        running_text().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        Just(Value::Null)
    ];
    leaf.prop_recursive(4, 20, 4, |inner| {
        let field = (select(&["text", "paragraphs", "title", "notes", "id"][..]), inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
            prop::collection::vec(field, 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn tags(xml: &str) -> Vec<&str> {
    xml.split(['<', '>']).skip(1).step_by(2).collect()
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
    let Punctuated { text, marks, .. } = rules().with_options(options).annotate(source).unwrap();
    assert_eq!(apply(source, &marks), text);
    assert_eq!(without_marks(&text), without_marks(source));
    text
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn line_forms_only_gain_marks(
        source in running_text(),
        form in select(&[Form::Plain, Form::Markdown, Form::Kanripo][..]),
        lines in select(&[Lines::Auto, Lines::Paragraph, Lines::Wrapped, Lines::Verse][..]),
    ) {
        marks_only_added(&source, ReadOptions { lines, ..in_form(form) });
    }

    #[test]
    fn broken_markup_only_gains_or_loses_marks(
        source in soup(),
        form in select(&[Form::Plain, Form::Wiki, Form::Html, Form::Markdown][..]),
    ) {
        marks_only_added(&source, in_form(form));
        let dropped = rules().with_existing(Existing::Drop).with_options(in_form(form)).punctuate(&source).unwrap();
        let letters = |text: &str| without_marks(text).replace([',', '.', ':', ';', '!', '?', '"', '〈', '〉'], "");
        prop_assert_eq!(letters(&dropped), letters(&source));
    }

    #[test]
    fn tei_keeps_its_tags_however_they_nest(body in tree(TEI, words())) {
        let source = format!("<p>{body}</p>");
        let output = marks_only_added(&source, in_form(Form::Xml));
        prop_assert_eq!(tags(&output), tags(&source));
        prop_assert!(output.starts_with("<p>") && output.ends_with("</p>"));
    }

    #[test]
    fn word_gains_marks_in_its_text_elements_only(
        body in tree(WORD, words().prop_map(|words| format!("<w:r><w:t>{words}</w:t></w:r>"))),
    ) {
        let file = docx(&format!("<w:p>{body}</w:p>"));
        let [before, after] = [unzip(&file), unzip(&tagged(&file))].map(|mut parts| (parts.pop().unwrap().1, parts));
        let markup = |xml: &str| xml.split("<w:t>").map(|part| part.split("</w:t>").last()).map(|part| part.unwrap().to_owned()).collect::<Vec<_>>();
        prop_assert_eq!((markup(&after.0), without_marks(&after.0), after.1), (markup(&before.0), without_marks(&before.0), before.1));
    }

    #[test]
    fn prose_gets_the_same_marks_however_it_is_saved(
        phrases in prop::collection::vec((select(&["仁者人也", "子曰", "可乎", "讀論語", "𠮷兮"][..]), 0..3usize, any::<bool>()), 1..30),
    ) {
        // Each phrase is cut somewhere, and its end may be set in other type.
        let saved = |cut: &str, open: &str, close: &str| {
            let phrases = phrases.iter().map(|&(phrase, at, is_bold)| {
                let (front, back) = phrase.split_at(phrase.floor_char_boundary(3 * at));
                if is_bold && !front.is_empty() { [front, open, back, close, "之"].concat() } else { [front, cut, back, "之"].concat() }
            });
            format!("{}{}", PROSE[0], phrases.collect::<String>())
        };
        let expected = by_rules(&saved("", "", ""), Form::Plain);
        let page = format!("<p>{}</p>", saved("\n<span></span>", "<b>", "</b>"));
        let runs = saved("</w:t></w:r><w:proofErr/><w:r><w:t>", "</w:t></w:r><w:hyperlink><w:r><w:t>", "</w:t></w:r></w:hyperlink><w:r><w:t>");
        for (form, file) in [
            (Form::Html, page.clone().into_bytes()),
            (Form::Epub, epub(&page)),
            (Form::Docx, docx(&format!("<w:p><w:r><w:t>{runs}</w:t></w:r></w:p>"))),
            (Form::Xml, format!("<p>{}</p>", saved("\r\n<lb/>", "<app><lem>", "</lem><rdg>也</rdg></app>")).into_bytes()),
            (Form::Wiki, saved("<!-- 也 -->", "{{另|", "|也}}").into_bytes()),
            (Form::Markdown, saved("", "**", "**").replace("****", "").into_bytes()),
        ] {
            let mut output = Vec::new();
            rules().with_options(in_form(form)).punctuate_stream(&file[..], &mut output, Format::Text).unwrap();
            prop_assert_eq!(shown(&output, form), expected.clone(), "{}", form);
        }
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
        source in prop_oneof![running_text(), soup()],
        form in select(&[Form::Plain, Form::Kanripo, Form::Wiki][..]),
        step in 1..9usize,
    ) {
        let punctuator = rules().with_options(in_form(form));
        let mut output = Vec::new();
        punctuator.punctuate_stream(Trickle(source.as_bytes(), step), &mut output, Format::Jsonl).unwrap();
        let records = serde_json::Deserializer::from_slice(&output).into_iter::<Punctuated>().map(Result::unwrap);
        let (texts, marks): (String, Vec<_>) = records.map(|record| (record.text, record.marks)).unzip();
        prop_assert_eq!(Punctuated { text: texts, marks: marks.concat(), removed: Vec::new() }, punctuator.annotate(&source).unwrap());
    }

    #[test]
    fn a_field_comes_out_as_it_would_in_a_file_of_its_own(a in running_text(), b in running_text()) {
        // The line break makes a field a text with a layout, as a file is.
        let a = a + "仁\n";
        prop_assume!(!["[[", "-{", "{{", "{|"].iter().any(|wiki| a.contains(wiki)));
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
    fn json_of_any_shape_stays_valid_and_keeps_its_shape(value in json(), is_pretty in any::<bool>()) {
        let value = serde_json::json!([value, {"text": "仁者人也親親"}]);
        let source = if is_pretty { format!("{value:#}") } else { value.to_string() };
        let output: Value = serde_json::from_str(&marks_only_added(&source, in_form(Form::Json))).unwrap();
        prop_assert_eq!(&output[1]["text"], "仁者人也。親親。");
        prop_assert_eq!(without_marks(&output.to_string()), without_marks(&value.to_string()));
    }

    #[test]
    fn xml_keeps_its_tags(texts in prop::array::uniform4(running_text())) {
        let [a, b, c, d] = texts.map(|text| quick_xml::escape::escape(text).into_owned());
        let source = format!("<div><p n=\"{a}\">{a}<lb/>{b}<note>{c}</note><hi>{d}</hi></p>{a}</div>");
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
    #![proptest_config(seeded(60))]

    #[test]
    fn huge_lines_only_gain_marks(a in running_text(), b in running_text(), form in select(&[Form::Plain, Form::Kanripo][..])) {
        let [a, b] = [a, b].map(|text| text.replace(['\n', '\r'], ""));
        marks_only_added(&format!("{}{}\n{a}", a.repeat(400), b.repeat(400)), in_form(form));
    }
}
