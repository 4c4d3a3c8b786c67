use std::collections::{BTreeMap, BTreeSet};

use judou::train::corpus::Split;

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

fn count(corpus: &Corpus, split: Split) -> usize {
    corpus.passages.iter().filter(|entry| entry.split == split).count()
}

#[test]
fn prose_is_held_out_by_whole_small_books() {
    let Loaded { corpus, summary } = library().load();
    let mut sides: BTreeMap<&str, BTreeSet<Split>> = BTreeMap::new();
    for entry in &corpus.passages {
        sides.entry(&corpus.books[entry.book].name).or_default().insert(entry.split);
    }
    assert_eq!(sides["texts/book0"], [Split::Train].into());
    assert!(summary.development_books.len() >= 3, "{summary}");
    assert!(sides.values().all(|sides| sides.len() == 1 || !sides.contains(&Split::Development)));
}

#[test]
fn named_books_are_the_development_prose() {
    assert_eq!(library().load_with(&options("hold_out = ['book7']")).summary.development_books, ["book7"]);
}

#[test]
fn the_smallest_sources_still_give_training_and_development_text() {
    for paragraphs in [2, 5, 100] {
        let corpus = Tree::new().with("book.txt", prose(paragraphs, 1)).load().corpus;
        assert!(count(&corpus, Split::Development) > 0 && 2 * count(&corpus, Split::Train) >= paragraphs);
    }
    let (corpus, summary) = corpus::load(&[sample()], &Options::default()).unwrap();
    assert!(count(&corpus, Split::Development) > 0 && count(&corpus, Split::Train) > 50, "{summary}");
    assert_eq!(corpus.sources[0].characters, corpus.chars.len());
}

#[test]
fn the_corpus_does_not_depend_on_threads_or_on_where_the_files_lie() {
    let [one, four] = [1, 4].map(|threads| {
        let loaded = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| library().load());
        (
            loaded.texts(),
            loaded.corpus.passages.iter().map(|entry| (entry.split, entry.group)).collect::<Vec<_>>(),
        )
    });
    assert_eq!(one, four);
}

#[test]
fn lines_are_split_at_random_with_their_repeats_left_in() {
    let poems = lines("xxxxx，xxxxx。xxxxx，xxxxx。", 100, 1).repeat(2);
    let tree = Tree::new().with("poems.json", dump(&poems.split_whitespace().collect::<Vec<_>>()));
    let corpus = tree.load_with(&options("unit = 'line'")).corpus;
    assert!(corpus.passages.iter().all(|entry| entry.range.len() == 10));
    assert_eq!((corpus.passages.len(), count(&corpus, Split::Test)), (400, 80));
}
