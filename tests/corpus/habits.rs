use judou::text::Stop::{self, *};
use judou::train::corpus::Habits;

use super::*;

const CAREFUL: &str = "xx、xx者，xxx也；其xxx，而xxx矣。x曰：“《论语》xxx乎？xxx哉！”";

fn first_habits(file: &str, content: String) -> Habits {
    Tree::new().with(file, content).load().corpus.passages[0].habits
}

fn readings(habits: Habits, written: Stop) -> String {
    Stop::ALL.into_iter().filter(|&meant| habits.allows(written, meant)).map(Stop::glyph).collect()
}

#[test]
fn a_careful_editors_marks_mean_what_they_say() {
    assert_eq!(first_habits("book.txt", lines(CAREFUL, 20, 1)), Habits::EXACT);
}

#[test]
fn a_missing_mark_widens_the_marks_that_stand_in_for_it() {
    let habits =
        first_habits("book.txt", lines(&CAREFUL.replace(['？', '！'], "。").replace('；', "，"), 20, 1));
    assert_eq!([readings(habits, Period), readings(habits, Comma)], ["。；？！", "，；"]);
    assert_eq!(habits.readings[0], 1, "no stop stays no stop");
}

#[test]
fn one_mark_for_every_pause_may_be_any_stop() {
    let only_periods = first_habits("book.txt", prose(20, 1).replace('，', "。"));
    assert_eq!(readings(only_periods, Period), "，。、；：？！");
    let only_enumerations = first_habits("book.txt", prose(20, 1).replace('，', "、"));
    assert_eq!(readings(only_enumerations, Enumeration), "，。、；：？！");
}

#[test]
fn verse_may_ask_but_keeps_its_commas() {
    let habits = first_habits("poems.json", dump(&[POEM]));
    assert_eq!([readings(habits, Period), readings(habits, Comma)], ["。？！", "，"]);
    assert!(!habits.quotes && !habits.titles);
}

#[test]
fn a_stray_question_mark_does_not_vouch_for_a_collection_of_verse() {
    let periods = |questions: usize| {
        let poems = lines("xxxxx，xxxxx。xxxxx，xxxxx。", 100, 1).replacen('。', "？", questions);
        readings(first_habits("poems.json", dump(&poems.lines().collect::<Vec<_>>())), Period)
    };
    assert_eq!([periods(3), periods(12)], ["。？！", "。！"]);
}

#[test]
fn an_uneven_book_is_judged_chapter_by_chapter() {
    let plain = format!("客{}", CAREFUL.replace(['“', '”', '《', '》'], ""));
    let tree = Tree::new().with("book/1.txt", lines(CAREFUL, 40, 1)).with("book/2.txt", lines(&plain, 10, 2));
    let loaded = tree.load();
    let (careful, plain) = (loaded.corpus.passages[0].habits, loaded.find("客").habits);
    assert!(careful.quotes && careful.titles && !plain.quotes && !plain.titles);
}

#[test]
fn marking_only_some_titles_does_not_count() {
    let habits = first_habits("book.txt", lines(&format!("{CAREFUL}xx左传xx，xx史记xx也。"), 20, 1));
    assert!(habits.quotes && !habits.titles);
}

#[test]
fn a_book_that_misses_stops_weighs_less() {
    let tree = Tree::new().with("a/1.txt", prose(30, 1)).with("a/2.txt", prose(30, 2));
    let tree = (1..=3).fold(tree, |tree, n| {
        tree.with(&format!("b/{n}.txt"), lines("xx之xx矣其xxx，而xxxx也。", 10, 2 + n))
    });
    let books = tree.load().corpus.books;
    assert_eq!(books.iter().map(|book| book.weight).collect::<Vec<_>>(), [1.0, 0.4]);
}
