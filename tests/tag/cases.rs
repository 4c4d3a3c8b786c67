//! Small inputs of the kinds that break punctuators, through the program and its built-in model.

use judou::punctuator::Punctuated;
use judou::text::Mark;

use crate::support::{apply, complaint, judou, read, tag, without_marks};

fn stops(text: &str) -> usize {
    text.chars().filter(|&c| matches!(Mark::from_char(c), Some(Mark::Stop(_)))).count()
}

#[test]
fn a_long_line_with_notes_is_marked_to_its_end() {
    let input = "春日既至農人出耕【耕一作耘】暮而歸家".repeat(500);
    let output = tag(&[], &*input);
    assert_eq!(without_marks(&output), input);
    assert!(stops(&output.chars().rev().take(200).collect::<String>()) > 15);
    let passages = read(&input);
    assert_eq!(passages[..500], ["注:耕_一_作_耘_"; 500]);
    assert_eq!(passages[500], "春日既至農人出耕暮而歸家".repeat(500));
}

#[test]
fn stops_take_their_side_of_existing_quotes() {
    let output = tag(&[], "客問曰「山中何有」對曰「唯白雲耳」");
    assert_eq!(output.replace(['？', '！'], "。"), "客問曰：「山中何有。」對曰：「唯白雲耳。」");
}

#[test]
fn rare_code_points_are_characters() {
    let input = "山有\u{e834}木水有𩵋鱗葛\u{e0100}生於野";
    assert_eq!(read(input), ["山有□木水有𩵋鱗葛生於野"]);
    let output = tag(&[], input);
    assert!(output.contains("葛\u{e0100}") && stops(&output) >= 2, "{output}");
    assert_eq!(without_marks(&output), input);
}

#[test]
fn half_width_marks_are_kept_and_not_doubled() {
    assert_eq!(tag(&["--marks", "stops"], "客至. 主人曰, 坐! 遂飲至暮"), "客至. 主人曰, 坐! 遂飲至暮。");
}

#[test]
fn json_insertions_give_the_text_output() {
    let input = "雨止風來客乃登舟";
    let record: Punctuated = serde_json::from_str(&tag(&["--format", "jsonl"], input)).unwrap();
    assert!(!record.marks.is_empty());
    assert_eq!(apply(input, &record.marks), record.text);
    assert_eq!(record.text, tag(&[], input));
}

#[test]
fn the_model_is_found_from_any_folder_and_a_missing_one_is_named() {
    let elsewhere = tempfile::tempdir().unwrap();
    let run = judou().current_dir(&elsewhere).write_stdin("江上秋風起孤舟客未歸\n").assert().success();
    run.stdout("江上秋風起，孤舟客未歸。\n");
    assert!(complaint(judou().args(["--model", "missing.bin", "--text", "客至"]), 2).contains("missing.bin"));
}

#[test]
fn encodings_are_decoded_or_refused() {
    let plain = tag(&[], "𠮷日登山");
    assert_eq!(without_marks(&plain), "𠮷日登山");
    assert_eq!(tag(&[], "\u{feff}𠮷日登山\r\n"), format!("\u{feff}{plain}\r\n"));
    let utf16: Vec<u8> = "\u{feff}𠮷日登山".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(tag(&[], utf16), format!("\u{feff}{plain}"));

    let gb18030 = encoding_rs::GB18030.encode("𠮷日登山").0.into_owned();
    assert_eq!(tag(&["--encoding", "gb18030"], gb18030.clone()), plain);
    let message = complaint(judou().write_stdin(gb18030), 2);
    assert!(message.contains("UTF-8") && message.contains("--encoding"), "{message}");
    assert!(
        complaint(judou().args(["--encoding", "big5"]).write_stdin([0xa4, 0x40, 0xff]), 2).contains("Big5")
    );
}

#[test]
fn every_script_gets_the_same_marks_and_keeps_its_glyphs() {
    let marks = ["遠客為誰來", "远客为谁来", "逺客爲誰來"].map(|input| {
        let record: Punctuated = serde_json::from_str(&tag(&["--format", "jsonl"], input)).unwrap();
        assert_eq!(without_marks(&record.text), input);
        record.marks
    });
    assert!(marks[0] == marks[1] && marks[1] == marks[2], "{marks:?}");
}

#[test]
fn a_whole_book_comes_back() {
    let book = format!("{}\n", crate::support::PROSE.concat()).repeat(1800);
    let output = tag(&[], &*book);
    assert_eq!(without_marks(&output), book);
    assert!(output.lines().all(|line| Some(line) == output.lines().next() && stops(line) > 15));
}

#[test]
fn one_character_repeated_comes_back() {
    let input = "之".repeat(2000);
    assert_eq!(without_marks(&tag(&[], &*input)), input);
}

#[test]
fn xml_is_read_across_a_line_break() {
    let input = r#"<p>僧問如何是<lb n="0001a02"/>道師曰喫飯去</p>"#;
    assert_eq!(read(input), ["僧問如何是道師曰喫飯去"]);
    let record: Punctuated = serde_json::from_str(&tag(&["--format", "jsonl"], input)).unwrap();
    assert!(record.text.contains(r#"是<lb n="0001a02"/>道"#) && stops(&record.text) >= 3, "{}", record.text);
    assert_eq!(apply(input, &record.marks), record.text);
}

#[test]
fn a_second_run_changes_nothing() {
    let once = tag(&[], "天將雨。童子收書入室閉戶而坐。");
    assert!(once.starts_with("天將雨。童") && once.ends_with("坐。"), "{once}");
    assert_eq!(tag(&[], &*once), once);
}

#[test]
fn inputs_without_text_come_back_as_they_were() {
    for input in ["", "\n\n\n", "。。。", "\u{feff}", "The Master said, \"Is it not pleasant?\"\n"] {
        assert_eq!(tag(&[], input), input);
    }
}

#[test]
fn a_complete_text_ends_a_sentence() {
    for input in ["汝何往乎吾將入山採藥", "日暮客散主人獨坐"] {
        let output = tag(&["--marks", "stops"], input);
        assert!(output.ends_with(['。', '？', '！']), "{output}");
        assert_eq!(without_marks(&output), input);
    }
}

#[test]
fn records_keep_their_order_and_ids() {
    let input: String =
        (0..10_000).map(|id| format!("{{\"id\":{id},\"text\":\"江上秋風起孤舟客未歸\"}}\n")).collect();
    assert!(tag(&[], &*input) == input.replace("起", "起，").replace("歸", "歸。"));
}

#[test]
fn a_heading_is_unmarked_and_a_wrap_is_read_across() {
    let input = "卷一\n山中有老人不知其姓\n名常負薪入市";
    let output = tag(&[], input);
    assert!(output.starts_with("卷一\n山") && output.contains("姓\n名"), "{output}");
    assert_eq!(without_marks(&output), input);
}

#[test]
fn a_stanza_gap_is_kept_and_is_a_boundary() {
    let output = tag(&[], "風起小樓寒夜未闌　人去雁聲殘淚空彈");
    assert_eq!(stops(&output[output.find('闌').unwrap()..output.find("　人").unwrap()]), 1, "{output}");
}

#[test]
fn each_lacuna_is_one_character() {
    assert_eq!(tag(&[], "江上□□起孤舟客未歸"), "江上□□起，孤舟客未歸。");
}
