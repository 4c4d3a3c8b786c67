use std::collections::BTreeSet;

use super::*;

fn shelf() -> Tree {
    Tree::new()
        .with("early/fables.txt", FABLE)
        .with("late/notes.txt", prose(1, 1))
        .with("late/poems.json", dump(&[POEM]))
}

#[test]
fn books_are_found_at_any_depth() {
    let mut paths = vec!["shelf/history/001-030/1.txt".to_owned(), "shelf/history/031-060/1.txt".into()];
    for part in ["帝纪/卷一", "帝纪/卷二", "列传/卷三", "列传/卷四"] {
        paths.push(format!("shelf/annals/{part}/text.txt"));
    }
    for chapter in ["甲", "乙", "丙"] {
        paths.extend((0..10).map(|book| format!("shelf/notes{book}/{chapter}/text.txt")));
        paths.push(format!("other/tales/old/{chapter}.md"));
    }
    let tree =
        (paths.iter().zip(1..)).fold(Tree::new(), |tree, (path, seed)| tree.with(path, prose(1, seed)));
    let names: BTreeSet<_> = tree.load().corpus.books.into_iter().map(|book| book.name).collect();
    assert_eq!(names.len(), 13, "{names:?}");
    for name in ["shelf/history", "shelf/annals", "shelf/notes3", "other/tales/old"] {
        assert!(names.contains(&format!("texts/{name}")), "{name} in {names:?}");
    }
}

#[test]
fn weights_of_genres_and_names_multiply() {
    let loaded = shelf().load_with(&options("weights = { shi = 3, late = 0.5, texts = 2 }"));
    let weights = [POEM, FABLE].map(|text| loaded.corpus.books[loaded.find(text).book].weight);
    assert_eq!(weights, [3.0, 2.0]);
}

#[test]
fn skip_and_only_choose_files_by_name() {
    let loaded = shelf().load_with(&options("only = ['late']\nskip = ['notes', 'misspelt']"));
    assert_eq!(loaded.texts(), [POEM]);
    assert_eq!(loaded.summary.unmatched, ["misspelt"]);
}

#[test]
fn since_keeps_books_of_that_period_and_later() {
    let table = Tree::new().with("periods.tsv", "name\tperiod\nearly\tpre-qin\npoems\ttang\n");
    let options = Options { periods: table.root().join("periods.tsv"), ..options("since = 'tang'") };
    assert_eq!(shelf().load_with(&options).texts(), [POEM]);
}

#[test]
fn the_table_of_periods_is_readable() {
    let tree = Tree::new().with("shi-ji/1.txt", FABLE).with("全唐诗/1.json", dump(&[POEM]));
    assert_eq!(tree.load_with(&options("since = 'tang'")).texts(), [POEM]);
}

#[test]
fn bad_options_are_named() {
    for (toml, cause) in
        [("test = 1.5", "shares"), ("weights = { ci = -1 }", "ci"), ("since = 'tudor'", "tudor")]
    {
        let error = corpus::load(&[sample()], &options(toml)).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(toml::from_str::<Options>("wieghts = {}").is_err());
}
