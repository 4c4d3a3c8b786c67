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
    assert_eq!(loaded.dropped(Reason::Repeated), 4);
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
    assert_eq!(tree.load().dropped(Reason::Repeated), 20);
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
    let loaded = tree.load_with(&Options { exclude: vec![gold.root()], ..Options::default() });
    assert_eq!(loaded.texts(), [kept.trim()]);
    assert_eq!(loaded.dropped(Reason::Excluded), 4);
}

#[test]
fn an_exclusion_that_would_exclude_nothing_is_an_error() {
    let gold = Tree::new().with("empty.txt", "");
    for path in ["empty.txt", "missing.txt"] {
        let options = Options { exclude: vec![gold.root().join(path)], ..Options::default() };
        assert!(corpus::load(&[sample()], &options).err().unwrap().to_string().contains(path));
    }
}

#[test]
fn training_prose_may_not_quote_a_held_out_poem() {
    let quoting = format!("{}其诗曰：{POEM}{}", prose(1, 1).trim(), prose(1, 2).trim());
    let tree =
        Tree::new().with("held.json", dump(&[POEM])).with("talks.txt", format!("{quoting}\n{}", prose(3, 3)));
    let loaded = tree.load_with(&options("hold_out = ['held']\ndevelopment = 0"));
    assert_eq!(loaded.dropped(Reason::NearHeldOut), 1);
    assert!(!loaded.texts().contains(&quoting));
}
