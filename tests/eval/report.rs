//! The terminal's tables and the files of `--report`.

use quick_xml::events::Event;

use crate::{Folder, GOLD, PREDICTED, assert_has, stdout};

const EVAL: &str = "eval gold.txt --predicted predicted.txt";

/// The texts of a picture, which must be well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    while reader.read_event().unwrap() != Event::Eof {}
    let contents = svg.split("<text ").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    contents.map(|content| html_escape::decode_html_entities(content).into()).collect()
}

#[test]
fn the_terminal_shows_scores_classes_and_confusions() {
    let text = stdout(&Folder::with(GOLD, PREDICTED).judou(EVAL).success());
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, "gold.txt predicted.txt 90.91 72.73 76.60 73.21 91.84 80.00 50.00 3 -");
    assert_has(&words, "title 《》 50.00 50.00 50.00 4");
    assert_has(&words, "none ， 。 、 ； ： ？ ！");
}

#[test]
fn the_report_has_its_six_files() {
    let folder = Folder::with(GOLD, PREDICTED);
    let printed = stdout(&folder.judou(&format!("{EVAL} --report out --json")).success());
    assert_eq!(std::fs::read_dir(folder.path().join("out")).unwrap().count(), 6);
    assert_eq!(folder.read("out/metrics.json"), printed);
    assert_has(
        &folder.read("out/classes.csv"),
        "gold.txt,predicted.txt,paired,title,50.0000,50.0000,50.0000,4,4\n",
    );
    assert_has(&folder.read("out/confusion.csv"), "gold.txt,predicted.txt,all_marks,semicolon,period,1\n");
    let errors = folder.read("out/errors.csv");
    assert!(errors.starts_with("\u{feff}system,file,line,"));
    assert_has(&errors, "predicted.txt,gold.txt,7,4,missing,子以四教,：,,文、行、忠、信。,\n");
    texts(&folder.read("out/confusion.svg"));

    let page = folder.read("out/report.html");
    for part in ["<svg", "Worst errors", "90.91", "子以四教"] {
        assert_has(&page, part);
    }
    assert!(!["<script", "src=", "href=", "url("].iter().any(|reference| page.contains(reference)));
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_pages_pictures_and_spreadsheets() {
    let folder = Folder::with(GOLD, PREDICTED);
    folder.write("=1+<i>&.txt", GOLD);
    folder.write("@<u>.txt", PREDICTED);
    folder.judou("eval =1+<i>&.txt --predicted @<u>.txt --report out").success();
    let page = folder.read("out/report.html");
    assert!(page.contains("=1+&lt;i&gt;&amp;.txt") && !page.contains("<i>") && !page.contains("<u>"));
    assert!(texts(&folder.read("out/confusion.svg")).contains(&"@<u>.txt".into()));
    for name in ["classes", "confusion", "errors"] {
        let sheet = folder.read(&format!("out/{name}.csv"));
        assert!(sheet.lines().skip(1).all(|row| row.contains("'=1+") && row.contains("'@<u>")), "{sheet}");
    }
}
