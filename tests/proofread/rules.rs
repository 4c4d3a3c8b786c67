//! The faults that are counted: doubled stops, unpaired marks and breaches of house style.

use judou::check::{Checker, Kind};
use judou::decode::MarkSet;
use judou::punctuator::Quotes;
use judou::text::Mark;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::by_heart::by_heart;
use crate::check::only_finding;
use crate::support::{POEM, PROSE};

#[test]
fn each_breach_is_one_certain_finding_with_its_remedy() {
    for (right, wrong, kind) in [
        ("室，", "室，，", Kind::Doubled),
        ("室，", "室，，，", Kind::Doubled),
        ("？", "？。", Kind::Doubled),
        ("？", "。？", Kind::Doubled),
        ("」", "", Kind::Unpaired),
        ("「", "", Kind::Unpaired),
        ("》", "", Kind::Unpaired),
        ("《", "", Kind::Unpaired),
        ("收", "收「", Kind::Unpaired),
        ("閉", "閉》", Kind::Unpaired),
        ("坐。", "坐。「", Kind::Unpaired),
        ("客", "」客", Kind::Unpaired),
        ("」", "”", Kind::Mismatched),
        ("」", "』", Kind::Mismatched),
        ("」", "「", Kind::Mismatched),
        ("」", "\"", Kind::Mismatched),
    ] {
        let finding = only_finding(&Checker::new(by_heart()), &PROSE.replace(right, wrong), PROSE);
        assert_eq!((finding.kind, finding.confidence), (kind, 1.0), "{wrong}");
    }
}

#[test]
fn a_sentence_ends_inside_its_quotation_or_outside() {
    let finding = only_finding(&Checker::new(by_heart()), "「閉戶而坐。」。", "「閉戶而坐。」");
    assert_eq!(finding.kind, Kind::Doubled);
}

#[test]
fn what_editors_write_on_purpose_is_no_breach() {
    let checker = Checker::new(by_heart()).with_threshold(1.0).unwrap();
    for source in [
        "客問曰：「山中何有？！」",
        "客問曰：「山中……」",
        "客問曰：「山中何有？」。",
        "客問曰：「童子曰：『山中何有？』」",
        "客問曰：\"山中何有？\"",
        "客問曰：「山中何有？\n\n「童子收書入室，閉戶而坐。」",
        "客問曰：「山中何有？\n\n童子收書入室，閉戶而坐。」",
        "童子收書入室，（客問曰：「何有？」）閉戶而坐。",
        "客問曰：「山中何有？」「童子收書入室。」",
    ] {
        assert_eq!(checker.check(source).unwrap(), [], "{source}");
    }
}

#[test]
fn a_quotation_left_open_does_not_take_the_next_paragraphs_mark() {
    let sound = format!("{PROSE}\n\n{PROSE}\n");
    let fixed = Checker::new(by_heart()).fix(&sound.replacen("」", "", 1)).unwrap();
    assert_eq!((fixed.text, fixed.findings[0].line), (sound, 1));
}

#[test]
fn house_style_is_enforced_and_never_suggested_against() {
    let never = |marks| Checker::new(by_heart().with_never(marks).unwrap());
    let finding = only_finding(&never("！"), &POEM.replace("鄉。", "鄉！"), POEM);
    assert_eq!(finding.kind, Kind::Style);
    let fixed = never("？").fix(&PROSE.replace("？", "")).unwrap();
    assert!(fixed.findings.len() == 1 && !fixed.text.contains('？'), "{fixed:?}");
    assert_eq!(never("《").fix(PROSE).unwrap().text, PROSE.replace(['《', '》'], ""));

    let curly = Checker::new(by_heart().with_quotes(Quotes::Curly));
    assert_eq!(curly.fix(PROSE).unwrap().text, PROSE.replace('「', "“").replace('」', "”"));
    let names = Checker::new(by_heart().with_words(["光疑"]));
    assert_eq!(names.check(&POEM.replace("光，", "光")).unwrap(), []);
    let stops = Checker::new(by_heart().with_marks(MarkSet::Stops));
    assert_eq!(stops.check(&PROSE.replace('」', "")).unwrap(), []);
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_fix_changes_only_marks_and_a_few_leave_nothing_to_count(source in "([，。？「」『』“”《》]{0,2}[客問曰山中何有對]{1,3}){1,12}[。」「]{0,2}") {
        let checker = Checker::new(by_heart());
        let fixed = checker.fix(&source).unwrap();
        let characters = |text: &str| text.replace(|c| Mark::from_char(c).is_some(), "");
        prop_assert_eq!(characters(&fixed.text), characters(&source));
        for finding in &fixed.findings {
            prop_assert!(source[finding.byte..].starts_with(&finding.found), "{:?}", finding);
        }
        // The partners of two lone marks may cross, which the next round finds.
        let counting = checker.with_threshold(1.0).unwrap();
        let last = (0..3).fold(fixed.text, |text, _| counting.fix(&text).unwrap().text);
        prop_assert_eq!(counting.check(&last).unwrap(), [], "{}", last);
    }
}
