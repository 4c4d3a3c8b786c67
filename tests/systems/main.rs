//! The language model, the rescorer, the CRF and the presets of the papers.
#![cfg(feature = "train")]

mod crf;
mod language_model;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

const FABLE: &str = "宋人有耕田者田中有株兔走觸株折頸而死因釋其耒而守株冀復得兔兔不可復得而身為宋國笑";

fn judou() -> Command {
    Command::new(env!("CARGO_BIN_EXE_judou"))
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// The command fails with one line that gives `reason`.
fn assert_refused(command: &mut Command, reason: &str) {
    let message = String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap();
    assert!(message.contains(reason) && message.trim_end().lines().count() == 1, "{message}");
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a model writes for `text`.
fn tag(model: &Path, text: &str) -> String {
    stdout(judou().args(["tag", "--text", text, "--model"]).arg(model)).trim().into()
}

/// The probability of a stop after each character of `text`.
fn pauses(model: &Path, text: &str) -> Vec<f32> {
    let model = judou::model::load(model.to_str().unwrap()).unwrap();
    model.score(&[&judou::text::Text::parse(text)]).unwrap()[0].iter().map(|scores| scores.pause()).collect()
}

/// Trains on the sample with a configuration, and returns the run's folder.
fn train(name: &str, config: &str, options: &[&str]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("systems").join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.toml"), config).unwrap();
    let mut command = judou();
    command.arg("train").arg(in_repository("data/sample")).arg("--config").arg(folder.join("config.toml"));
    command.arg("--out").arg(&folder).arg("--overwrite").args(options).assert().success();
    folder
}

#[test]
fn the_papers_presets_describe_their_systems() {
    for (preset, lines) in [
        ("clm6", ["stops = \"six\"", "fold = false"]),
        ("clm1", ["stops = \"one\"", "fold = false"]),
        ("clm1-s", ["stops = \"one\"", "fold = true"]),
        ("clm1-j", ["kind = \"lm\"", "since = \"tang\""]),
        ("crf", ["kind = \"crf\"", "min_count = 3"]),
        ("bilstm", ["\nlayers = 1", "attention = \"off\""]),
        ("attention", ["decoder_layers = 3", "attention = \"global\""]),
    ] {
        let config = stdout(judou().args(["train", "--print-config", "--preset", preset]));
        assert!(lines.iter().all(|line| config.contains(line)), "{preset}: {config}");
    }
}
