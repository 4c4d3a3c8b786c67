//! The stops that the model faults, and how a finding is told.

use judou::check::{Checker, Finding, Kind};
use judou::document::{Document, Form, ReadOptions};

use crate::by_heart::by_heart;
use crate::support::{POEM, PROSE, bare};

/// The only finding in `source`, which says where it is and what `fix` does there.
#[track_caller]
pub fn only_finding(checker: &Checker, source: &str, mended: &str) -> Finding {
    let fixed = checker.fix(source).unwrap();
    let [finding] = &fixed.findings[..] else { panic!("in {source}: {:?}", fixed.findings) };
    let (before, rest) = source.split_at(finding.byte);
    let after = rest.strip_prefix(&finding.found).expect("`found` starts at `byte`");
    assert!(before.ends_with(&finding.before) && after.starts_with(&finding.after), "{finding:?}");
    assert_eq!(before.chars().count(), finding.char);
    assert_eq!([&format!("{before}{}{after}", finding.suggested), &fixed.text], [mended; 2]);
    finding.clone()
}

#[test]
fn sound_bare_and_empty_texts_have_no_findings() {
    for source in
        [POEM, PROSE, &bare(POEM), "", "。。。", "床前明月光\n疑是地上霜。", "床前明月光 疑是地上霜。"]
    {
        assert_eq!(Checker::new(by_heart()).check(source).unwrap(), [], "{source}");
    }
}

#[test]
fn each_slip_is_one_finding_with_its_remedy() {
    for (right, wrong, kind, column, found) in [
        ("光，", "光", Kind::Missing, 6, ""),
        ("床前", "床前、", Kind::Extra, 3, "、"),
        ("光，", "，光", Kind::Misplaced, 5, "，光"),
        ("，疑", "疑，", Kind::Misplaced, 6, "疑，"),
        ("霜。", "霜？", Kind::Wrong, 12, "？"),
        ("鄉。", "鄉", Kind::Missing, 24, ""),
    ] {
        let finding = only_finding(&Checker::new(by_heart()), &POEM.replace(right, wrong), POEM);
        assert_eq!((finding.kind, finding.column, &*finding.found), (kind, column, found));
    }
}

#[test]
fn places_and_fixes_are_those_of_the_file_in_every_form() {
    let checker = Checker::new(by_heart());
    for (form, source, line, column, mended) in [
        (Form::Plain, "\u{feff}靜夜思\r\n\r\n𠮷床前明月，光疑是地上霜。\r\n", 3, 6, "，"),
        (Form::Xml, "<text>\n<p>床前<lb/>明月，光疑是地上霜。</p></text>", 2, 13, "，"),
        (Form::Json, "[{\"paragraphs\":\n[\"床前明月\\uff0c光疑是地上霜。\"]}]", 2, 7, "\\uff0c"),
        (Form::Csv, "id,text\n7,床前明月，光疑是地上霜。\n", 2, 7, "，"),
    ] {
        let document = Document::parse(source.into(), form, &ReadOptions::default()).unwrap();
        let fixed = checker.fix_document(&document).unwrap();
        let places: Vec<_> = fixed.findings.iter().map(|finding| (finding.line, finding.column)).collect();
        assert_eq!(places, [(line, column)], "{form}");
        assert_eq!(fixed.text, source.replace(&format!("{mended}光"), "光，"));
    }
}

#[test]
fn a_slip_is_found_wherever_it_falls_in_a_long_text() {
    for shift in 0..10 {
        let sound = format!("{}{}", "之".repeat(shift), POEM.repeat(350));
        let fixed =
            Checker::new(by_heart()).fix(&sound.replace("。舉", "舉。").replace("光，", "，光")).unwrap();
        assert!(fixed.findings.iter().map(|finding| finding.kind).eq([Kind::Misplaced; 700]), "{shift}");
        assert!(fixed.text == sound, "{shift}");
    }
}

#[test]
fn the_surest_finding_comes_first_and_a_threshold_cuts_the_rest() {
    let source = POEM.replace("光，", "光；").replace("月，", "月");
    let findings = Checker::new(by_heart()).check(&source).unwrap();
    assert_eq!(findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Kind::Missing, Kind::Wrong]);
    let strict = Checker::new(by_heart()).with_threshold(0.99).unwrap();
    only_finding(&strict, &source, &POEM.replace("光，", "光；"));
}

#[test]
fn a_text_with_only_circles_is_checked_for_its_pauses() {
    let checker = Checker::new(by_heart());
    for circle in ["。", "、"] {
        let circles = POEM.replace(['，', '。'], circle);
        assert_eq!(checker.check(&circles).unwrap(), []);
        only_finding(&checker, &circles.replace(&format!("光{circle}"), "光"), &circles);
    }
}
