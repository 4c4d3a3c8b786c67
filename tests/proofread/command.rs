//! `judou check` itself.

use std::fs;
use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{JUDOU, bare, judou, judou_in};

const SOUND: &str = "白日依山盡，黃河入海流。欲窮千里目，更上一層樓。";
const FAULTY: &str = "白日依山盡，黃河入海流。欲窮千里，目更上一層樓。";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn check(&self, line: &str) -> (i32, String, String) {
        judou_in(self.0.path(), &format!("check --model fast {line}"), "")
    }
}

#[test]
fn check_exits_with_1_on_a_finding_and_changes_nothing() {
    let folder = Folder::with(&[("poem.txt", FAULTY)]);
    let (status, listed, _) = folder.check("poem.txt");
    assert_eq!(
        (status, &*listed),
        (1, "poem.txt:1:17: misplaced (99%): 河入海流。欲窮千里[，目→目，]更上一層樓。\n")
    );
    assert_eq!(folder.read("poem.txt"), FAULTY);
    let (status, listed, _) = judou("check", SOUND);
    assert_eq!((status, &*listed), (0, ""));
}

#[test]
fn check_names_what_it_could_not_check_and_goes_on() {
    let folder = Folder::with(&[("a.json", "[{"), ("b.txt", FAULTY)]);
    let (status, listed, messages) = folder.check(".");
    assert!(status == 2 && listed.contains("b.txt:1:17") && messages.contains("a.json"), "{messages}");
    let (status, _, messages) = judou("check", &bare(SOUND));
    assert!(status == 0 && messages.contains("20 characters in passages with no stop"), "{messages}");
    assert!(judou("check --threshold 50", "").2.contains("from 0 to 1"));
}

#[test]
fn json_in_which_nothing_is_read_is_an_error_that_names_its_fields() {
    let record = format!(r#"{{"正文": "{FAULTY}"}}"#);
    let folder = Folder::with(&[("a.json", &record), ("a.jsonl", &record)]);
    for line in ["a.json", "a.jsonl", "a.json --field typo", "a.json --fix"] {
        let (status, listed, messages) = folder.check(line);
        assert!(status == 2 && listed.is_empty() && messages.contains("正文"), "{line}: {messages}");
    }
    assert_eq!(judou("check", &record).0, 2);
    assert_eq!(folder.check("a.json --field 正文").0, 1);
}

#[test]
fn findings_set_the_exit_status_though_nobody_reads_them() {
    let folder = Folder::with(&[("poem.txt", FAULTY)]);
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let mut command = Command::new(JUDOU);
    command.current_dir(folder.0.path()).args(["check", "poem.txt"]).stdout(closed()).stderr(closed());
    assert_eq!(command.status().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn file_names_stay_text_in_a_page_and_a_spreadsheet() {
    let folder = Folder::with(&[("=<i>,.txt", FAULTY)]);
    let page = folder.check("=<i>,.txt --format html").1;
    assert!(page.contains("=&lt;i&gt;,.txt:1:17") && page.contains("千里<del>，目</del><ins>目，</ins>"));
    let sheet = folder.check("=<i>,.txt --format csv").1;
    assert!(sheet.starts_with("\u{feff}file,line,column,byte,kind,confidence,before,found,suggested,after"));
    assert!(sheet.lines().nth(1).unwrap().starts_with("\"./=<i>,.txt\",1,17,48,misplaced,0.99"), "{sheet}");
    let record: Value = serde_json::from_str(&folder.check("=<i>,.txt --format jsonl").1).unwrap();
    assert_eq!((&record["file"], &record["suggested"]), (&"=<i>,.txt".into(), &"目，".into()));
}

#[test]
fn fix_writes_as_tag_does() {
    let (status, mended, _) = judou("check --fix", FAULTY);
    assert_eq!((status, &*mended), (0, SOUND));

    let folder = Folder::with(&[("in/a.txt", FAULTY), ("in/more/b.txt", SOUND)]);
    let (status, listed, _) = folder.check("in --fix --out out");
    assert!(status == 0 && listed.contains("a.txt:1:17"), "{listed}");
    assert_eq!(
        ["out/a.txt", "out/more/b.txt", "in/a.txt"].map(|name| folder.read(name)),
        [SOUND, SOUND, FAULTY]
    );

    folder.write("out/a.txt", "corrected by hand");
    let (status, _, messages) = folder.check("in --fix --out out");
    assert!(status == 2 && messages.contains("a.txt") && messages.contains("--overwrite"), "{messages}");
    assert_eq!(folder.read("out/a.txt"), "corrected by hand");
    assert_eq!(folder.check("in --fix --out out --overwrite").0, 0);
    assert_eq!(folder.read("out/a.txt"), SOUND);

    assert_eq!(folder.check("in --fix --out in --overwrite").0, 2);
    assert_eq!(folder.read("in/a.txt"), FAULTY);
}

#[test]
fn fix_keeps_a_word_file_and_an_xml_file_in_their_forms() {
    let part = |text: &str| {
        let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        let body = format!("<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>");
        format!(r#"<w:document xmlns:w="{namespace}">{body}</w:document>"#)
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(part(FAULTY).as_bytes()).unwrap();
    let folder = Folder::with(&[]);
    folder.write("in/a.docx", zip.finish().unwrap().into_inner());
    let xml =
        |encoding: &str, text: &str| format!(r#"<?xml version="1.0" encoding="{encoding}"?><p>{text}</p>"#);
    folder.write("in/b.xml", encoding_rs::BIG5.encode(&xml("Big5", FAULTY)).0);

    assert_eq!(folder.check("in --fix --out out").0, 0);
    let mut zip = zip::ZipArchive::new(fs::File::open(folder.0.path().join("out/a.docx")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(zip.by_name("word/document.xml").unwrap()).unwrap(), part(SOUND));
    assert_eq!(folder.read("out/b.xml"), xml("UTF-8", SOUND));
    let (status, printed, messages) = folder.check("in --fix");
    assert!(status == 2 && printed.is_empty() && messages.contains("--out"), "{messages}");
}

#[test]
fn against_lists_both_places_and_the_preference() {
    let other = r#"{"paragraphs": ["白日依山尽，黄河入海流。", "欲穷千里目，更上一层楼。"]}"#;
    let folder =
        Folder::with(&[("a.txt", FAULTY), ("b.json", other), ("c.txt", SOUND), ("d.txt", "床前明月光。")]);
    let (status, listed, _) = folder.check("a.txt --against b.json");
    let line = "a.txt:1:17: misplaced, prefers other (99%): 河入海流。欲窮千里[，目→目，]更上一層樓。 (b.json:1:38)\n";
    assert_eq!((status, &*listed), (1, line));
    let sheet = folder.check("a.txt --against b.json --format csv").1;
    let mut rows = csv::Reader::from_reader(sheet.as_bytes());
    let row: std::collections::HashMap<String, String> = rows.deserialize().next().unwrap().unwrap();
    assert_eq!([&row["prefers"], &row["other_file"]], ["other", "b.json"]);
    assert_eq!(folder.check("c.txt --against b.json").0, 0);
    let (status, _, messages) = folder.check("a.txt --against d.txt");
    assert!(status == 2 && messages.contains("nothing in common"), "{messages}");
}
