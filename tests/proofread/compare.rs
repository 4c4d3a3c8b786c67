//! Comparing two editions.

use judou::check::{Checker, Comparison, Edition, Error, Kind};

use crate::by_heart::by_heart;
use crate::support::{POEM, PROSE, bare};

fn compare(text: &str, other: &str) -> Comparison {
    Checker::new(by_heart()).compare(text, other).unwrap()
}

/// Paragraphs of five clauses that recur nowhere.
fn book(paragraphs: usize) -> Vec<String> {
    let character = |at: usize| char::from_u32(0x3400 + (at * at % 1_000_003 % 6007) as u32).unwrap();
    let clause = |number: usize| (6 * number..6 * number + 6).map(character).collect::<String>();
    (0..paragraphs).map(|at| (5 * at..5 * at + 5).map(clause).collect::<Vec<_>>().join("，") + "。").collect()
}

#[test]
fn each_difference_is_listed_once_and_the_sound_edition_is_preferred() {
    for (right, wrong, kind, reversed) in [
        ("室，", "室", Kind::Missing, Kind::Extra),
        ("室，", "，室", Kind::Misplaced, Kind::Misplaced),
        ("室，", "室；", Kind::Wrong, Kind::Wrong),
        ("「", "", Kind::Quote, Kind::Quote),
        ("》", "", Kind::Title, Kind::Title),
    ] {
        let faulty = PROSE.replace(right, wrong);
        for (text, other, kind, prefers) in
            [(&*faulty, PROSE, kind, Edition::Other), (PROSE, &faulty, reversed, Edition::This)]
        {
            let [difference] = &compare(text, other).differences[..] else { panic!("not one in {text}") };
            let finding = &difference.finding;
            assert_eq!((finding.kind, difference.prefers), (kind, prefers));
            let (before, rest) = text.split_at(finding.byte);
            assert_eq!(format!("{before}{}{}", finding.suggested, &rest[finding.found.len()..]), other);
        }
    }
}

#[test]
fn paragraphs_script_glyphs_and_variant_readings_are_no_differences() {
    let text = format!("{POEM}\n\n{PROSE}\n");
    let other = "静夜思\n\n床前看月光，疑是地上霜。\n\n举头望山月，低头思故乡。客问曰：“山中何所有？”\n\n对以《白云》。童收书入室，闭户而坐。";
    assert_eq!(compare(&text, other).differences, []);
    let comparison = compare(&text, &other.replace("室，", "室"));
    let [difference] = &comparison.differences[..] else { panic!("{comparison:?}") };
    assert_eq!((difference.finding.line, difference.finding.column), (3, 25));
    assert_eq!((difference.other_line, difference.other_column), (7, 13));
}

#[test]
fn an_edition_with_only_circles_differs_only_in_its_pauses() {
    let circles = "客問曰。山中何有。對以白雲。童子收書入室。閉戶而坐。";
    assert_eq!(compare(PROSE, circles).differences, []);
    assert_eq!(compare(PROSE, &circles.replace("室。", "室")).differences.len(), 1);
}

#[test]
fn parts_that_are_added_dropped_or_moved_hide_no_difference() {
    let ours = book(3000);
    let change =
        |(at, line): (usize, &String)| if at % 100 == 0 { line.replacen('，', "", 1) } else { line.clone() };
    let theirs: Vec<_> = ours.iter().enumerate().map(change).collect();
    let other =
        [&theirs[2000..], &vec![POEM.into(); 50], &theirs[..500], &theirs[1000..2000]].concat().concat();
    let comparison = compare(&ours.join("\n\n"), &other);
    assert_eq!((comparison.characters, comparison.shared), (90_000, 75_000));
    let mut lines: Vec<_> =
        comparison.differences.iter().map(|difference| difference.finding.line / 2).collect();
    lines.sort_unstable();
    assert_eq!(lines, (0..500).chain(1000..3000).step_by(100).collect::<Vec<_>>());
}

#[test]
fn a_book_that_repeats_itself_is_compared_in_step() {
    let text = POEM.repeat(2000);
    let other = format!("{0}{1}{0}", POEM.repeat(999), POEM.replace("明月光，", "看月光").repeat(2));
    assert_eq!(compare(&text, &other).differences.len(), 2);
}

#[test]
fn texts_that_cannot_be_compared_are_refused() {
    let checker = Checker::new(by_heart());
    assert!(matches!(checker.compare(POEM, PROSE), Err(Error::Unrelated)));
    assert!(matches!(checker.compare(POEM, ""), Err(Error::Unrelated)));
    assert!(matches!(checker.compare(POEM, &bare(POEM)), Err(Error::Unpunctuated)));
}
