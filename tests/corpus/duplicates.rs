use super::*;

const LONG_POEM: &str =
    "国破山河在，城春草木深。感时花溅泪，恨别鸟惊心。烽火连三月，家书抵万金。白头搔更短，浑欲不胜簪。";

#[test]
fn of_near_duplicates_the_whole_poem_with_the_richer_marks_is_kept() {
    let part = "國破山河在，城春草木深。烽火連三月，家書抵萬金。";
    let variant = "白日依山尽，黄河彻海流。欲穷千里目，更上一重楼。";
    let asks = lines("xxxxx，xxxxx？xxxxx，xxxxx！", 1, 1);
    let tree = Tree::new()
        .with("a/1.json", dump(&[part, POEM, variant, &asks.trim().replace(['？', '！'], "。")]))
        .with("b/1.json", dump(&[LONG_POEM]))
        .with("c/1.md", LONG_POEM.replace('。', "。\n\n"))
        .with("d/1.json", dump(&[asks.trim()]));
    let loaded = tree.load();
    assert_eq!(loaded.texts(), [POEM, LONG_POEM, asks.trim()]);
    assert_eq!(loaded.dropped("near-duplicate"), 4);
}

#[test]
fn a_line_from_anywhere_in_a_long_poem_is_a_repeat() {
    let poem = lines("xxxxx，xxxxxx。", 20, 1);
    let quoted: Vec<_> = poem
        .split_whitespace()
        .zip(1..)
        .map(|(line, seed)| format!("{line}\n\n{}", prose(3, seed + 1)))
        .collect();
    let tree =
        Tree::new().with("poem.json", dump(&[&poem.replace('\n', "")])).with("talks.md", quoted.concat());
    assert_eq!(tree.load().dropped("near-duplicate"), 20);
}

#[test]
fn a_set_phrase_does_not_make_a_duplicate() {
    let songs = lines("兀的不痛杀人也么哥，xxxxxx，xxx了xxx。", 2, 1);
    let loaded = Tree::new().with("songs.json", dump(&songs.split_whitespace().collect::<Vec<_>>())).load();
    assert_eq!(loaded.texts().len(), 2);
}

#[test]
fn exclusion_finds_copies_parts_and_quotations() {
    let quoting = format!("{}其诗曰：{POEM}{}", prose(1, 1).trim(), prose(1, 2).trim());
    let kept = prose(1, 3);
    let tree =
        Tree::new().with("poems.json", dump(&["白日依山盡，黃河徹海流。欲窮千里目，更上一層樓。"])).with(
            "talks.md",
            format!("{quoting}\n\n烽火连三月，家书抵万金。\n\n兔不可复得，而身为宋国笑。\n\n{kept}"),
        );
    let gold = Tree::new().with("verse.txt", format!("{POEM}\n{LONG_POEM}\n")).with("prose.txt", FABLE);
    let loaded = tree.load_with("", &["--exclude", &gold.path("")]);
    assert_eq!(loaded.texts(), [kept.trim()]);
    assert_eq!(loaded.dropped("near an excluded text"), 4);
}

#[test]
fn an_exclusion_that_would_exclude_nothing_is_an_error() {
    let gold = Tree::new().with("empty.txt", "");
    for path in ["empty.txt", "missing.txt"] {
        assert!(load(&sample(), "", &["--exclude", &gold.path(path)]).unwrap_err().contains(path));
    }
}

#[test]
fn training_prose_may_not_quote_a_held_out_poem() {
    let quoting = format!("{}其诗曰：{POEM}{}", prose(1, 1).trim(), prose(1, 2).trim());
    let tree =
        Tree::new().with("held.json", dump(&[POEM])).with("talks.txt", format!("{quoting}\n{}", prose(3, 3)));
    let loaded = tree.load_with("hold_out = ['held']\ndevelopment = 0", &[]);
    assert_eq!(loaded.dropped("quotes a held-out text"), 1);
    assert!(!loaded.texts().contains(&&*quoting));
}

#[test]
fn the_book_that_excluded_text_comes_from_goes_whole_and_one_that_quotes_it_stays() {
    let test = prose(8, 1);
    let quotation = test.lines().next().unwrap();
    let tree = Tree::new()
        .with("source/1.txt", test.clone() + &prose(20, 2))
        .with("source/2.txt", prose(20, 3))
        .with("other/1.txt", format!("{quotation}\n\n{}", prose(20, 4)))
        .with("other/2.txt", prose(20, 5))
        .with("other/3.txt", prose(20, 6));
    let gold = Tree::new().with("test.txt", test);
    let loaded = tree.load_with("", &["--exclude", &gold.path("test.txt")]);
    assert_eq!((loaded.books(), loaded.passages.len()), (["texts/other"].into(), 60));
    assert_eq!(loaded.says("as the source of excluded text:"), Some("source"));
}

#[test]
fn the_only_book_loses_no_more_than_the_excluded_part() {
    let tree = Tree::new().with("book.txt", prose(8, 1) + &prose(20, 2));
    let gold = Tree::new().with("test.txt", prose(8, 1));
    assert_eq!(tree.load_with("", &["--exclude", &gold.path("test.txt")]).passages.len(), 20);
}
