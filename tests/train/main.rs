//! Training, checkpoints, the tagger and the decoder, through the binary and the public API.

mod memory;
mod runs;
mod tagger;

use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use proptest::test_runner::{Config, RngSeed};

fn judou() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// `judou train` on the sample, into `out`.
fn train_command(out: &Path, options: &[&str]) -> Command {
    let mut command = judou();
    command.args(["train", "data/sample", "--out"]).arg(out).args(options);
    command
}

fn train(out: &Path, options: &[&str]) -> Assert {
    train_command(out, options).assert()
}

/// The tiny preset with each `(from, to)` replaced, as a file in `folder`.
fn tiny_config(folder: &Path, changes: &[(&str, &str)]) -> String {
    let printed = judou().args(["train", "--preset", "tiny", "--print-config"]).output().unwrap().stdout;
    let toml = changes.iter().fold(String::from_utf8(printed).unwrap(), |toml, (from, to)| {
        assert!(toml.contains(from), "{from}");
        toml.replace(from, to)
    });
    let path = folder.join("config.toml");
    std::fs::write(&path, toml).unwrap();
    path.display().to_string()
}

fn model_file(out: &Path) -> PathBuf {
    out.join("model.safetensors")
}

#[track_caller]
fn assert_refused(result: Assert, cause: &str) {
    let message = String::from_utf8(result.code(2).get_output().stderr.clone()).unwrap();
    assert!(
        message.lines().last().is_some_and(|line| line.starts_with("judou: ") && line.contains(cause)),
        "{message}"
    );
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
