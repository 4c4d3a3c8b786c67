use super::*;

fn library() -> Tree {
    let chapters = (0..60).flat_map(|book| [(book, 1), (book, 2)]);
    chapters.fold(Tree::new(), |tree, (book, chapter)| {
        tree.with(
            &format!("book{book}/{chapter}.txt"),
            prose(if book == 0 { 200 } else { 4 }, 2 * book + chapter),
        )
    })
}

#[test]
fn prose_is_held_out_by_whole_small_books() {
    let loaded = library().load();
    let mut sides: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for entry in &loaded.passages {
        sides.entry(&entry.book).or_default().insert(&entry.split);
    }
    assert_eq!(sides["texts/book0"], ["training"].into());
    assert!(loaded.says("Development books:").unwrap().split(", ").count() >= 3, "{}", loaded.summary);
    assert!(sides.values().all(|sides| sides.len() == 1 || !sides.contains("development")));
}

#[test]
fn named_books_are_the_development_prose() {
    assert_eq!(library().load_with("hold_out = ['book7']", &[]).says("Development books:"), Some("book7"));
}

#[test]
fn the_smallest_sources_still_give_training_and_development_text() {
    for paragraphs in [2, 5, 100] {
        let loaded = Tree::new().with("book.txt", prose(paragraphs, 1)).load();
        assert!(loaded.count("development") > 0 && 2 * loaded.count("training") >= paragraphs);
    }
    let loaded = load(&sample(), "", &[]).unwrap();
    assert!(loaded.count("development") > 0 && loaded.count("training") > 50, "{}", loaded.summary);
}

#[test]
fn the_corpus_does_not_depend_on_threads_or_on_where_the_files_lie() {
    let [one, four] = ["1", "4"].map(|threads| library().load_with("", &["--threads", threads]).passages);
    assert!(one == four);
}

#[test]
fn lines_are_split_at_random_with_their_repeats_left_in() {
    let poems = lines("xxxxx，xxxxx。xxxxx，xxxxx。", 100, 1).repeat(2);
    let tree = Tree::new().with("poems.json", dump(&poems.split_whitespace().collect::<Vec<_>>()));
    let loaded = tree.load_with("unit = 'line'", &[]);
    assert!(loaded.texts().iter().all(|text| text.chars().count() == 12));
    assert_eq!((loaded.passages.len(), loaded.count("test")), (400, 80));
}
