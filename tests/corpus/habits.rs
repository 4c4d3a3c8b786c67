use super::*;

const CAREFUL: &str = "xx、xx者，xxx也；其xxx，而xxx矣。x曰：“《论语》xxx乎？xxx哉！”";

fn first_habits(file: &str, content: String) -> Entry {
    Tree::new().with(file, content).load().passages.remove(0)
}

fn readings(entry: &Entry, written: char) -> String {
    entry.stands_for.get(&written).cloned().unwrap_or(written.into())
}

#[test]
fn a_careful_editors_marks_mean_what_they_say() {
    let habits = first_habits("book.txt", lines(CAREFUL, 20, 1));
    assert!(habits.stands_for.is_empty() && habits.quotes && habits.titles, "{habits:?}");
}

#[test]
fn a_missing_mark_widens_the_marks_that_stand_in_for_it() {
    let habits =
        first_habits("book.txt", lines(&CAREFUL.replace(['？', '！'], "。").replace('；', "，"), 20, 1));
    assert_eq!([readings(&habits, '。'), readings(&habits, '，')], ["。；？！", "，；"]);
}

#[test]
fn one_mark_for_every_pause_may_be_any_stop() {
    let only_periods = first_habits("book.txt", prose(20, 1).replace('，', "。"));
    assert_eq!(readings(&only_periods, '。'), "，。、；：？！");
    let only_enumerations = first_habits("book.txt", prose(20, 1).replace('，', "、"));
    assert_eq!(readings(&only_enumerations, '、'), "，。、；：？！");
}

#[test]
fn verse_may_ask_but_keeps_its_commas() {
    let habits = first_habits("poems.json", dump(&[POEM]));
    assert_eq!([readings(&habits, '。'), readings(&habits, '，')], ["。？！", "，"]);
    assert!(!habits.quotes && !habits.titles);
}

#[test]
fn a_stray_question_mark_does_not_vouch_for_a_collection_of_verse() {
    let periods = |questions: usize| {
        let poems = lines("xxxxx，xxxxx。xxxxx，xxxxx。", 100, 1).replacen('。', "？", questions);
        readings(&first_habits("poems.json", dump(&poems.lines().collect::<Vec<_>>())), '。')
    };
    assert_eq!([periods(3), periods(12)], ["。？！", "。！"]);
}

#[test]
fn an_uneven_book_is_judged_chapter_by_chapter() {
    let plain = format!("客{}", CAREFUL.replace(['“', '”', '《', '》'], ""));
    let tree = Tree::new().with("book/1.txt", lines(CAREFUL, 40, 1)).with("book/2.txt", lines(&plain, 10, 2));
    let loaded = tree.load();
    let (careful, plain) = (&loaded.passages[0], loaded.find("客"));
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
    let passages = tree.load().passages;
    assert_eq!([passages[0].weight, passages.last().unwrap().weight], [1.0, 0.4]);
}
