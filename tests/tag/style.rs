//! Marks that a text has already, and house style.

use judou::document::Form;
use judou::punctuator::{Error, Existing, Punctuated, Quotes};
use proptest::prelude::*;

use crate::support::{PROSE, complaint, in_form, judou, rules, seeded, tag, without_marks};

const CIRCLED: &str = "有僧過山寺。見老人讀周易。問曰。先生何所得。老人笑曰。得睡耳。僧大笑而去。\n";

/// The text with a `/` for each pause, and no other mark.
fn pauses(text: &str) -> String {
    without_marks(&text.replace(['，', '。', '、', '；', '：', '？', '！'], "/"))
}

#[test]
fn circles_are_left_alone_with_one_line_of_advice() {
    for text in [CIRCLED.to_owned(), CIRCLED.replace('。', "、")] {
        let run = judou().write_stdin(&*text).assert().success().stdout(text);
        let advice = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(advice.lines().count() == 1 && advice.contains("--existing pauses"), "{advice}");
    }
}

#[test]
fn circles_become_modern_marks_at_the_same_pauses() {
    let modern = tag(&["--existing", "pauses"], CIRCLED);
    assert_eq!(pauses(&modern), pauses(CIRCLED));
    assert!(modern.contains("《周易》，問曰：「先生何所得？」"), "{modern}");
    // Even a wrong pause is the editor's, and so is a missing one.
    let odd = "有僧。過山寺見老人。讀周易。\n";
    assert_eq!(pauses(&tag(&["--existing", "pauses"], odd)), pauses(odd));
}

#[test]
fn dropping_the_marks_gives_what_the_bare_text_gets() {
    let marked = "有僧過，山寺見「老人」讀《周易問》曰。先生何所得!\n";
    let bare = without_marks(marked).replace('!', "");
    assert_eq!(tag(&["--existing", "drop"], marked), tag(&[], bare));
}

#[test]
fn the_marks_that_went_are_listed() {
    let listing = tag(&["--existing", "pauses", "--format", "jsonl"], "白日依山盡。黃河入海流。");
    let record: Punctuated = serde_json::from_str(&listing).unwrap();
    assert_eq!(record.text, "白日依山盡，黃河入海流。");
    assert_eq!((&*record.removed[0].mark, record.removed[0].char, record.marks[0].mark), ("。", 5, '，'));
}

#[test]
fn markup_survives_new_marks_for_old() {
    let afresh = |source: &str, form| {
        rules().with_existing(Existing::Pauses).with_options(in_form(form)).punctuate(source).unwrap()
    };
    assert_eq!(afresh("<p>魂兮&#x3002;<lb/>歸來也。</p>", Form::Xml), "<p>魂兮，<lb/>歸來也。</p>");
    assert_eq!(afresh(r#"{"text":"魂兮\u3002歸來也。"}"#, Form::Json), r#"{"text":"魂兮，歸來也。"}"#);
}

#[test]
fn quotation_marks_take_the_style_that_is_asked_for() {
    let quoted = |quotes| rules().with_quotes(quotes).punctuate("客問曰可讀乎").unwrap();
    assert_eq!(quoted(Quotes::Auto), "客問曰：「可讀乎？」");
    assert_eq!(quoted(Quotes::Curly), "客問曰：“可讀乎？”");
    assert!(tag(&["--quotes", "corner"], "客问曰山中何有").contains("「山中"));
}

#[test]
fn a_forbidden_mark_gives_way_and_its_pause_stays() {
    let text = PROSE.join("\n");
    let (free, bound) = (tag(&[], &*text), tag(&["--never", "，；!"], &*text));
    assert!(free.contains('，') && !bound.contains(['，', '；', '！']), "{bound}");
    assert_eq!(pauses(&bound), pauses(&free));
    assert_eq!(
        rules().with_never("「《").unwrap().punctuate("子曰論語可讀乎").unwrap(),
        "子曰：論語可讀乎？"
    );
}

#[test]
fn a_list_of_forbidden_marks_must_make_sense() {
    assert!(complaint(judou().args(["--never", "之", "--text", "客至"]), 2).contains("--never"));
    assert!(matches!(rules().with_never("，。、；：？！"), Err(Error::NoStopLeft)));
}

#[test]
fn a_listed_word_gets_no_stop_inside_in_either_script() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("names.txt");
    let lists: [Vec<u8>; 3] = [
        "李白\n盡黃\n".into(),
        "\u{feff}尽黄 12 nr\r\n\r\n李白".into(),
        "\u{feff}盡黃\t地名\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for bytes in lists {
        std::fs::write(&list, bytes).unwrap();
        let output = tag(&["--words", list.to_str().unwrap()], "白日依山盡黃河入海流");
        assert!(output.contains("盡黃"), "{output}");
    }
    std::fs::write(&list, encoding_rs::GB18030.encode("盡黃").0).unwrap();
    assert!(complaint(judou().arg("--words").arg(&list).args(["--text", "客至"]), 2).contains("UTF-8"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_choice_for_existing_marks_alters_a_character(text in "[魂兮也曰乎論語，。、？「」《》（） \n]{0,40}") {
        for existing in [Existing::Keep, Existing::Pauses, Existing::Drop] {
            let output = rules().with_existing(existing).punctuate(&text).unwrap();
            prop_assert_eq!(without_marks(&output), without_marks(&text));
        }
    }
}
