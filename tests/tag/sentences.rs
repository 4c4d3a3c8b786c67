//! `--format sentences`, and the other listings of what a reader sees.

use judou::document::Form;
use judou::punctuator::{Existing, Format};
use proptest::prelude::*;

use crate::support::{in_form, rules, seeded, tag};

fn listed(source: &str, form: Form, format: Format) -> String {
    let mut output = Vec::new();
    rules().with_options(in_form(form)).punctuate_stream(source.as_bytes(), &mut output, format).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn a_sentence_keeps_its_closing_marks_and_its_notes() {
    let sentences = rules().sentences("子曰可讀乎仁者人也（親也愛也）論語是也").unwrap();
    assert_eq!(sentences, ["子曰：「可讀乎？」", "仁者人也。（親也。愛也。）", "《論語》是也。"]);
    let marked = "客曰：「善哉！」「何也？」\n";
    assert_eq!(rules().sentences(marked).unwrap(), ["客曰：「善哉！」", "「何也？」"]);
}

#[test]
fn the_lines_of_a_poem_are_joined_and_a_heading_stands_alone() {
    let poem = "\u{feff}靜夜思\r\n李白\r\n\u{3000}床前明月光\r\n\u{3000}疑是地上霜\r\n\u{3000}舉頭望明月\r\n\u{3000}低頭思故鄉\r\n";
    let expected = "靜夜思\n李白\n床前明月光，疑是地上霜。\n舉頭望明月，低頭思故鄉。\n";
    assert_eq!(tag(&["--format", "sentences"], poem), expected);
}

#[test]
fn sentences_have_no_markup() {
    let xml = r#"<p>仁者<hi>人也</hi>魂<lb n="2"/>兮&#x6B78;來也</p><p>可讀乎</p>"#;
    assert_eq!(listed(xml, Form::Xml, Format::Sentences), "仁者人也。\n魂兮，歸來也。\n可讀乎？\n");
    let page = listed(xml, Form::Xml, Format::Html);
    assert!(page.contains("仁者人也<ins") && !page.contains("&lt;"), "{page}");
}

#[test]
fn sentences_follow_the_new_marks_and_not_those_that_went() {
    let afresh = rules().with_existing(Existing::Pauses);
    assert_eq!(afresh.sentences("魂兮。歸來也。可讀乎。").unwrap(), ["魂兮，歸來也。", "可讀乎？"]);
}

#[test]
fn a_huge_line_loses_no_sentence_at_its_seams() {
    let lines = listed(&"是也子曰可讀乎".repeat(10_000), Form::Plain, Format::Sentences);
    assert!(lines == "是也。\n子曰：「可讀乎？」\n".repeat(10_000));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_sentences_add_up_to_the_punctuated_text(text in "[魂兮也曰乎論語a1，。？「」《》（） \n]{0,60}") {
        let printed = |text: &str| text.replace(char::is_whitespace, "");
        let sentences = rules().sentences(&text).unwrap();
        prop_assert_eq!(printed(&sentences.concat()), printed(&rules().punctuate(&text).unwrap()));
        prop_assert_eq!(listed(&text, Form::Plain, Format::Sentences).lines().map(String::from).collect::<Vec<_>>(), sentences);
    }
}
