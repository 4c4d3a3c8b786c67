//! What the checker finds, and how it says so.

use judou::check::{Checker, Fault, Format, Remark, Report};
use judou::document::{Document, Form, ReadOptions};
use judou::text::{Stop, Text};

use crate::support::{ByHeart, POEM, PROSE, bare};

fn remarks(source: &str, form: Form) -> Vec<Remark> {
    let document = Document::parse(source.into(), form, &ReadOptions::default()).unwrap();
    Checker::new(ByHeart::new()).check_documents(&[&document]).unwrap().remove(0)
}

fn listing(file: &str, source: &str, format: Format) -> String {
    let (mut report, mut output) = (Report::default(), Vec::new());
    report.add(file.into(), remarks(source, Form::Plain));
    report.write(format, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn sound_bare_and_empty_texts_have_no_findings() {
    for source in [POEM, PROSE, &bare(POEM), "", "。。。", "床前明月光\n疑是地上霜。"] {
        assert_eq!(remarks(source, Form::Plain), [], "{source}");
    }
}

#[test]
fn each_slip_is_one_finding_with_its_remedy() {
    for (right, wrong, kind, column, found, suggested) in [
        ("光，", "光", "missing", 6, "", "，"),
        ("床前", "床前、", "extra", 3, "、", ""),
        ("光，", "，光", "misplaced", 5, "，光", "光，"),
        ("，疑", "疑，", "misplaced", 7, "疑，", "，疑"),
        ("霜。", "霜？", "wrong", 12, "？", "。"),
        ("鄉。", "鄉", "missing", 24, "", "。"),
        ("舉頭", "《舉頭", "unpaired", 13, "《", ""),
    ] {
        let source = POEM.replace(right, wrong);
        let [remark] = &remarks(&source, Form::Plain)[..] else { panic!("not one finding in {source}") };
        assert_eq!(
            (remark.kind, remark.column, &*remark.found, &*remark.suggested),
            (kind, column, found, suggested)
        );
        assert!(POEM.contains(&format!("{}{suggested}{}", remark.before, remark.after)), "{remark:?}");
    }
}

#[test]
fn places_are_those_of_the_file_in_every_form() {
    for (form, source, line, column) in [
        (Form::Plain, "\u{feff}靜夜思\r\n\r\n𠮷床前明月，光疑是地上霜。\r\n", 3, 6),
        (Form::Xml, "<text>\n<p>床前<lb/>明月，光疑是地上霜。</p></text>", 2, 13),
        (Form::Json, "[{\"paragraphs\":\n[\"床前明月\\uff0c光疑是地上霜。\"]}]", 2, 7),
        (Form::Csv, "id,text\n7,床前明月，光疑是地上霜。\n", 2, 7),
    ] {
        let places: Vec<_> =
            remarks(source, form).iter().map(|remark| (remark.line, remark.column)).collect();
        assert_eq!(places, [(line, column)], "{form}");
    }
}

#[test]
fn a_slip_is_found_wherever_it_falls_in_a_long_text() {
    let sound = Text::parse(&POEM.repeat(250));
    let checker = Checker::new(ByHeart::new());
    for shift in 0..5 {
        let mut text = Text::parse(&format!("{}{}", "之".repeat(shift), POEM.repeat(250)));
        let stops = (0..sound.len() - 1).filter(|&at| sound.marks[at].stop == Some(Stop::Period));
        let mut expected = Vec::new();
        for at in stops.map(|at| at + shift) {
            text.marks[at + 1].stop = text.marks[at].stop.take();
            expected.push((at + 1, Fault::Misplaced { to: at }));
        }
        let findings = checker.check(&[&text]).unwrap().remove(0);
        assert!(
            findings.iter().map(|finding| (finding.at, finding.fault)).eq(expected),
            "shifted by {shift}"
        );
    }
}

#[test]
fn the_surest_finding_comes_first_and_a_threshold_cuts_the_rest() {
    let source = POEM.replace("光，", "光；").replace("月，", "月");
    let listed = listing("a.txt", &source, Format::Text);
    assert_eq!(
        listed,
        "a.txt:1:18: missing (99%): 地上霜。舉頭望明月[→，]低頭思故鄉。\n\
         a.txt:1:6: wrong (94%): 床前明月光[；→，]疑是地上霜。舉頭望\n"
    );
    let strict = Checker::new(ByHeart::new()).with_threshold(1.0);
    assert_eq!(strict.check(&[&Text::parse(&source)]).unwrap(), [[]]);
}

#[test]
fn file_names_stay_text_in_a_page_and_a_spreadsheet() {
    let source = POEM.replace("光，", "光");
    let page = listing("<script>.txt", &source, Format::Html);
    assert!(page.contains("&lt;script&gt;.txt:1:6") && page.contains("床前明月光<del></del><ins>，</ins>"));
    let sheet = listing("=1+1,.txt", &source, Format::Csv);
    assert!(sheet.lines().nth(1).unwrap().starts_with("\"./=1+1,.txt\",1,6,15,missing,0.99"), "{sheet}");
    let record: serde_json::Value = serde_json::from_str(&listing("=.txt", &source, Format::Jsonl)).unwrap();
    assert_eq!((&record["file"], &record["suggested"]), (&"=.txt".into(), &"，".into()));
}
