use super::*;

/// What becomes of one record that stands before a clean poem.
fn cleaned(record: &str) -> Loaded {
    Tree::new().with("poems.json", format!(r#"[{record}, {{"paragraphs": ["{POEM}"]}}]"#)).load()
}

#[test]
fn dirt_in_a_record_does_not_reach_the_labels() {
    for (lines, expected) in [
        (r#""山月照空庭，孤灯照夜长。（见《某集》卷二。", "）。""#, "山月照空庭，孤灯照夜长。"),
        (r#""山[月]照空庭[一]，孤灯〖1〗照夜长。""#, "山月照空庭，孤灯照夜长。"),
        (r#""小院け风起，孤灯照夜长。""#, "小院□风起，孤灯照夜长。"),
        (r#""小院{果/虫虫}风起，孤灯照夜长。""#, "小院□风起，孤灯照夜长。"),
        (r#""江上□□起，孤舟客未归。""#, "江上□□起，孤舟客未归。"),
        (r#""［老旦］山月照空庭，", "〔生〕孤灯照〔夜〕长。""#, "山月照空庭，孤灯照夜长。"),
        (r#""(旦唱)山月照空庭，", "孤灯照夜长？。""#, "山月照空庭，孤灯照夜长？"),
    ] {
        assert_eq!(cleaned(&format!(r#"{{"paragraphs": [{lines}]}}"#)).texts(), [expected, POEM], "{lines}");
    }
}

#[test]
fn records_of_no_use_are_dropped_and_counted() {
    for (record, reason) in [
        (r#"{"paragraphs": ["无题。"]}"#, "no text, or only a scrap"),
        (
            r#"{"title": "小令・江风吹客衣，月照", "paragraphs": ["孤舟夜未央。"]}"#,
            "verse spilt into the title",
        ),
        (r#"{"paragraphs": ["天地玄黄", "宇宙洪荒"]}"#, "heading or unpunctuated"),
        (r#"{"paragraphs": ["万玉朝宗凤，千金率领龙。鼓凝骄蹀躞，"]}"#, "breaks off"),
    ] {
        let loaded = cleaned(record);
        assert_eq!((loaded.texts(), loaded.dropped(reason)), (vec![POEM], 1), "{record}");
    }
}

#[test]
fn prose_is_kept_only_where_it_is_classical_and_fully_punctuated() {
    let half =
        "楚人有涉江者，其剑自舟中坠于水遽契其舟曰是吾剑之所从坠舟止从其所契者入水求之舟已行矣而剑不行。";
    let modern = "本书是战国时期的著作，作者的生平已经不可考，书中的寓言流传很广。";
    let open_speech = "庄子曰：「子非我，安知我不知鱼之乐？";
    let loaded =
        Tree::new().with("book.md", format!("{FABLE}\n\n{half}\n\n{modern}\n\n{open_speech}\n")).load();
    assert_eq!(loaded.texts(), [FABLE, open_speech]);
    assert_eq!(["half or badly punctuated", "modern Chinese"].map(|reason| loaded.dropped(reason)), [1, 1]);
}

#[test]
fn headings_markup_and_the_spaces_of_stripped_quotes_leave_no_trace() {
    let file = format!(
        "<strong>守株</strong>\n{FABLE}\n○卷二\n人问之，答曰： 树在道边而多子，此必苦李。 取之，信然。\n"
    );
    let loaded = Tree::new().with("text.txt", file).load();
    assert_eq!(loaded.texts(), [FABLE, "人问之，答曰：树在道边而多子，此必苦李。取之，信然。"]);
}

#[test]
fn glyphs_are_folded_unless_asked_otherwise() {
    let tree =
        Tree::new().with("poems.json", dump(&["逺客爲誰來，巳時髙樓望。", "远客为谁来，巳时高楼望。"]));
    assert_eq!(tree.load().texts(), ["远客为谁来，巳时高楼望。"]);
    assert_eq!(tree.load_with("fold = false", &[]).texts(), ["逺客爲誰來，巳時髙樓望。"]);
}

#[test]
fn genres_are_told_from_the_text() {
    let qu = "你道我不达时务，俺是个避世严陵。钓了些漏网的游鱼，那里管今古。";
    let tree = Tree::new().with("a.json", dump(&[qu])).with("b.md", POEM.replace('。', "。\n\n"));
    let loaded = tree.load();
    assert_eq!([qu, POEM].map(|start| &loaded.find(start).genre), ["qu", "shi"]);

    let loaded = load(&sample(), "", &[]).unwrap();
    let genres = ["床前明月光", "昨夜雨疏风骤", "宋人有耕者"].map(|start| &loaded.find(start).genre);
    assert_eq!(genres, ["shi", "ci", "prose"]);
}

#[test]
fn a_bad_file_in_a_folder_is_reported_and_a_bad_source_is_an_error() {
    let tree = Tree::new().with("good.txt", FABLE).with("cut.json", r#"[{"paragraphs": ["白日"#);
    assert!(tree.load().summary.contains("cut.json"));
    for path in ["cut.json", "missing"] {
        let error = load(&tree.root().join(path), "", &[]).unwrap_err();
        assert!(error.contains(path), "{error}");
    }
}

#[test]
fn unpunctuated_sources_are_refused_with_the_reason() {
    let tree = Tree::new().with("bare.txt", FABLE.replace(['，', '。'], ""));
    let error = load(&tree.root(), "", &[]).unwrap_err();
    assert!(error.contains("unpunctuated: 1"), "{error}");
}
