//! `judou eval` and `judou info`.

mod info;
mod models;
mod outputs;
mod reference;
mod report;

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

const GOLD: &str = include_str!("gold.txt");
/// The same passages with every kind of fault in their marks.
const PREDICTED: &str = include_str!("predicted.txt");

/// A folder to run the program in.
struct Folder(TempDir);

impl Folder {
    /// Holds `gold.txt` and `predicted.txt`.
    fn with(gold: &str, predicted: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("gold.txt", gold);
        folder.write("predicted.txt", predicted);
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn judou(&self, line: &str) -> Assert {
        assert_cmd::cargo_bin_cmd!("judou").current_dir(self.path()).args(line.split_whitespace()).assert()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&stdout(&self.judou(&format!("{line} --json")).success())).unwrap()
    }

    /// The overall figures of `predicted.txt`.
    fn figures(&self, options: &str) -> Value {
        self.json(&format!("eval gold.txt --predicted predicted.txt {options}"))["overall"]["systems"][0]
            .take()
    }

    /// The one line with which a command gives up.
    fn refusal(&self, line: &str) -> String {
        let message = stderr(&self.judou(line).code(2).stdout(""));
        assert_eq!(message.lines().count(), 1, "{message}");
        message
    }
}

fn stdout(run: &Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn stderr(run: &Assert) -> String {
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

fn score(figures: &Value, name: &str) -> f64 {
    figures["scores"][name]["value"].as_f64().unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
