use super::*;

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
    let loaded = tree.load();
    let names = loaded.books();
    assert_eq!(names.len(), 13, "{names:?}");
    for name in ["shelf/history", "shelf/annals", "shelf/notes3", "other/tales/old"] {
        assert!(names.contains(&*format!("texts/{name}")), "{name} in {names:?}");
    }
}

fn with_files(names: impl IntoIterator<Item = String>) -> Tree {
    names.into_iter().zip(1..).fold(Tree::new(), |tree, (name, seed)| tree.with(&name, prose(10, seed)))
}

#[test]
fn a_file_for_each_book_makes_a_shelf_and_chapters_do_not() {
    let books = ["東齋記事", "北窗瑣語", "南村筆記"].map(|name| format!("notes/{name}.txt"));
    let chapters = ["卷一", "卷二", "卷三"].map(|name| format!("annals/{name}.txt"));
    let named_chapters = ["勸學", "修身", "不苟"].map(|name| format!("master/{name}.txt"));
    let loaded = with_files([books, chapters, named_chapters].concat()).load();
    let expected = ["annals", "master", "notes/北窗瑣語", "notes/南村筆記", "notes/東齋記事"];
    assert_eq!(Vec::from_iter(loaded.books()), expected.map(|name| format!("texts/{name}")));
}

#[test]
fn no_file_of_a_shelf_is_on_two_sides_of_the_development_split() {
    let loaded = with_files((0..60).map(|book| format!("book{book}.txt"))).load();
    let held_out = loaded.passages.iter().filter(|entry| entry.split == "development");
    let held_out: BTreeSet<_> = held_out.map(|entry| &entry.book).collect();
    assert_eq!((loaded.books().len(), held_out.len(), loaded.count("development")), (60, 3, 30));
}

#[test]
fn a_folder_can_be_named_as_a_shelf() {
    let tree = with_files((1..=3).map(|book| format!("library/{book}.txt")));
    assert_eq!(
        [tree.load(), tree.load_with("shelves = ['library']", &[])].map(|loaded| loaded.books().len()),
        [1, 3]
    );
}

#[test]
fn a_book_whose_stops_are_misplaced_is_weighed_down() {
    let careful = |seed| lines("xx者，xx之x也。其xx乎？曰：xxx矣。", 130, seed);
    let careless = lines("xx者x，x之x也其。xx乎曰x：xx矣。", 130, 9);
    let tree = (1..=5).fold(Tree::new(), |tree, book| tree.with(&format!("book{book}.txt"), careful(book)));
    let tree = tree.with("sloppy.txt", careless);
    let weights = |table| {
        let loaded = tree.load_with(&format!("development = 0\ntest = 0\n{table}"), &[]);
        let named = loaded.says("carelessly punctuated:").map(String::from);
        (loaded.passages[0].weight, loaded.passages.last().unwrap().weight, named)
    };
    assert_eq!(weights(""), (1.0, 0.1, Some("sloppy".into())));
    assert_eq!(weights("judge = ''"), (1.0, 1.0, None));
}
