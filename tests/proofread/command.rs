//! The real program, with the built-in model.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Client, POEM, PROSE, bare};

const JUDOU: &str = env!("CARGO_BIN_EXE_judou");
const SOUND: &str = "白日依山盡，黃河入海流。欲窮千里目，更上一層樓。";

fn judou(args: &[&str], input: &str) -> (i32, String, String) {
    let output = assert_cmd::Command::new(JUDOU).args(args).write_stdin(input).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn check_exits_with_1_on_a_finding_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (file, faulty) = (folder.path().join("poem.txt"), SOUND.replace("目，", "，目"));
    fs::write(&file, &faulty).unwrap();
    let (status, listed, _) = judou(&["check", folder.path().to_str().unwrap()], "");
    assert_eq!(status, 1);
    assert!(listed.starts_with(&format!("{}:1:17: misplaced", file.display())), "{listed}");
    assert_eq!(fs::read_to_string(&file).unwrap(), faulty);
    let (status, listed, _) = judou(&["check"], SOUND);
    assert_eq!((status, listed.as_str()), (0, ""));
}

#[test]
fn check_names_what_it_could_not_check_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.json"), "[{").unwrap();
    fs::write(folder.path().join("b.txt"), SOUND.replace("目，", "，目")).unwrap();
    let (status, listed, messages) = judou(&["check", folder.path().to_str().unwrap()], "");
    assert!(status == 2 && listed.contains("b.txt:1:17") && messages.contains("a.json"), "{messages}");
    let (status, _, messages) = judou(&["check"], &bare(SOUND));
    assert!(status == 0 && messages.contains("20 characters in passages with no stop"), "{messages}");
    assert!(judou(&["check", "--threshold", "50"], "").2.contains("from 0 to 1"));
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn the_api_answers_on_loopback_with_the_marks_of_the_command_line() {
    let mut server =
        Server(Command::new(JUDOU).args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address =
        line.split(' ').find(|word| word.starts_with("http://127.0.0.1:")).unwrap().trim_end_matches('/');
    let client = Client::new(address.into());

    let record: Value = serde_json::from_str(&judou(&["tag", "--format", "jsonl"], &bare(PROSE)).1).unwrap();
    assert_eq!(client.ask("/v1/tag", json!({"text": bare(PROSE)})), record);
    let large = format!("卷一\n{}\n{}\n", bare(POEM), bare(PROSE).repeat(700));
    assert_eq!(client.ask("/v1/tag", json!({"text": large}))["text"], judou(&["tag"], &large).1);

    let (status, _, messages) = judou(&["serve", "--port", address.rsplit(':').next().unwrap()], "");
    assert!(status == 2 && messages.contains("--port"), "{messages}");
}
