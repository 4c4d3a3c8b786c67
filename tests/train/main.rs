//! Training through the binary, and the tagger that it makes.

mod fine_tuning;
mod folder;
mod memory;
mod method;
mod runs;
mod tagger;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use safetensors::SafeTensors;
use serde_json::Value;

const SAMPLE: &str = "data/sample";
const MARKS: &str = "，。、；：？！「」『』“”‘’《》";

fn judou() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// `judou train` on `text`, into `out`.
fn train_command(text: impl AsRef<Path>, out: &Path, options: &[&str]) -> Command {
    let mut command = judou();
    command.arg("train").arg(text.as_ref()).arg("--out").arg(out).args(options);
    command
}

fn train(text: impl AsRef<Path>, out: &Path, options: &[&str]) -> Assert {
    train_command(text, out, options).assert()
}

/// The tiny preset with each `key = value` in place of its own, as a file in `folder`.
fn tiny_config(folder: &Path, changes: &[&str]) -> String {
    let printed = judou().args(["train", "--preset", "tiny", "--print-config"]).output().unwrap().stdout;
    let mut lines: Vec<_> = str::from_utf8(&printed).unwrap().lines().collect();
    for change in changes {
        *lines.iter_mut().find(|line| line.split(' ').next() == change.split(' ').next()).expect(change) =
            change;
    }
    write(folder, "config.toml", lines.join("\n"))
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> String {
    fs::write(folder.join(name), content).unwrap();
    folder.join(name).display().to_string()
}

/// What the model in `out` says about itself.
fn info(out: &Path) -> Value {
    let header = SafeTensors::read_metadata(&fs::read(model_file(out)).unwrap()).unwrap().1;
    serde_json::from_str::<Value>(&header.metadata().as_ref().unwrap()["judou"]).unwrap()["info"].take()
}

/// The loss in each row of the log.
fn losses(out: &Path) -> Vec<f64> {
    let mut log = csv::Reader::from_path(out.join("log.csv")).unwrap();
    let column = log.headers().unwrap().iter().position(|name| name == "loss").unwrap();
    log.records().map(|row| row.unwrap()[column].parse().unwrap()).collect()
}

fn pair_size(model: &[u8]) -> f32 {
    let tensors = SafeTensors::deserialize(model).unwrap();
    tensors
        .tensor("pairs.unit")
        .unwrap()
        .data()
        .as_chunks()
        .0
        .iter()
        .map(|&unit| f32::from_le_bytes(unit))
        .sum()
}

fn messages(result: Assert) -> String {
    String::from_utf8(result.get_output().stderr.clone()).unwrap()
}

fn bare(text: &str) -> String {
    text.replace(|c| MARKS.contains(c), "")
}

/// What the model in `out` makes of the lines of `gold` without their marks.
fn tagged(out: &Path, gold: &str) -> String {
    let mut tag = assert_cmd::Command::from_std(judou());
    tag.args(["tag", "--lines", "paragraph", "--model"]).arg(out).write_stdin(bare(gold));
    String::from_utf8(tag.assert().success().get_output().stdout.clone()).unwrap()
}

/// The gaps of `gold` at which the model in `out` is wrong to pause or not to.
fn wrong_pauses(out: &Path, gold: &str) -> usize {
    let pauses = |text: &str| {
        let chars: Vec<char> = text.trim().chars().chain(['\n']).collect();
        let gaps = chars.windows(2).filter(|pair| !MARKS.contains(pair[0]));
        gaps.map(|pair| MARKS.contains(pair[1])).collect::<Vec<_>>()
    };
    pauses(&tagged(out, gold)).iter().zip(pauses(gold)).filter(|(ours, gold)| *ours != gold).count()
}

fn character(index: u32) -> char {
    char::from_u32(0x3400 + index).unwrap()
}

/// Lines of a made-up language in which a clause ends at `ending` and nowhere else.
fn language(ending: char, lines: usize, seed: u64) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let clause = |stop: char| {
        let mut clause: String =
            (0..random.random_range(2..9)).map(|_| character(random.random_range(0..40))).collect();
        clause.insert(0, if random.random_bool(0.5) { '其' } else { '而' });
        format!("{clause}{ending}{stop}") + if stop == '。' { "\n\n" } else { "" }
    };
    "，，，。".repeat(lines).chars().map(clause).collect()
}

fn model_file(out: &Path) -> PathBuf {
    out.join("model.safetensors")
}

#[track_caller]
fn assert_refused(result: Assert, cause: &str) {
    let message = messages(result.code(2));
    assert!(
        message.lines().last().is_some_and(|line| line.starts_with("judou: ") && line.contains(cause)),
        "{message}"
    );
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
