//! What `judou train --export` makes of small trees of files.

mod cleaning;
mod duplicates;
mod forms;
mod habits;
mod selection;
mod shelves;
mod splits;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

const POEM: &str = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。";
const FABLE: &str =
    "宋人有耕者，田中有株，兔走触株，折颈而死。因释其耒而守株，冀复得兔。兔不可复得，而身为宋国笑。";

/// A temporary source named `texts`.
struct Tree(TempDir);

impl Tree {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn root(&self) -> PathBuf {
        self.0.path().join("texts")
    }

    fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn path(&self, below: &str) -> String {
        self.root().join(below).display().to_string()
    }

    /// `table` is the `[corpus]` table.
    fn load_with(&self, table: &str, options: &[&str]) -> Loaded {
        load(&self.root(), table, options).unwrap()
    }

    fn load(&self) -> Loaded {
        self.load_with("", &[])
    }
}

/// The corpus, or the program's complaint.
fn load(source: &Path, table: &str, options: &[&str]) -> Result<Loaded, String> {
    let folder = TempDir::new().unwrap();
    let (config, export) = (folder.path().join("config.toml"), folder.path().join("corpus.jsonl"));
    fs::write(&config, format!("[corpus]\n{table}")).unwrap();
    let mut judou = Command::new(env!("CARGO_BIN_EXE_judou"));
    judou.current_dir(&folder).arg("train").arg(source).args(options);
    let output = judou.arg("--config").arg(config).arg("--export").arg(&export).output().unwrap();
    let summary = String::from_utf8(output.stderr).unwrap();
    if !output.status.success() {
        assert_eq!((output.status.code(), summary.lines().count()), (Some(2), 1), "{summary}");
        return Err(summary);
    }
    let lines = fs::read_to_string(export).unwrap();
    Ok(Loaded { passages: lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), summary })
}

/// A line of the export.
#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Entry {
    book: String,
    genre: String,
    split: String,
    weight: f32,
    text: String,
    stands_for: BTreeMap<char, String>,
    quotes: bool,
    titles: bool,
}

#[derive(Debug)]
struct Loaded {
    passages: Vec<Entry>,
    summary: String,
}

impl Loaded {
    fn texts(&self) -> Vec<&str> {
        self.passages.iter().map(|entry| &*entry.text).collect()
    }

    fn books(&self) -> BTreeSet<&str> {
        self.passages.iter().map(|entry| &*entry.book).collect()
    }

    fn count(&self, split: &str) -> usize {
        self.passages.iter().filter(|entry| entry.split == split).count()
    }

    fn find(&self, start: &str) -> &Entry {
        self.passages.iter().find(|entry| entry.text.starts_with(start)).expect(start)
    }

    /// What follows `label` on its line of the summary.
    fn says(&self, label: &str) -> Option<&str> {
        self.summary.lines().find_map(|line| Some(line.split_once(label)?.1.trim()))
    }

    fn dropped(&self, reason: &str) -> usize {
        let amounts = self.says(&format!("dropped  {reason}"));
        amounts.map_or(0, |amounts| amounts.split(' ').next().unwrap().parse().unwrap())
    }
}

fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data/sample")
}

/// A dump file with a record for each poem, and an array element for each sentence.
fn dump(poems: &[&str]) -> String {
    let record =
        |poem: &&str| json!({"title": "无题", "paragraphs": poem.split_inclusive('。').collect::<Vec<_>>()});
    json!(poems.iter().map(record).collect::<Vec<_>>()).to_string()
}

/// `count` unlike lines: `pattern` with a random character for each `x`.
fn lines(pattern: &str, count: usize, seed: u64) -> String {
    let pool: Vec<char> =
        "天地玄黄宇宙洪荒日月盈辰宿列张寒来暑往秋收冬藏成岁律吕调阳雨露结霜金生丽水玉出".chars().collect();
    let mut random = Pcg64::seed_from_u64(seed);
    let line = format!("{pattern}\n\n").repeat(count);
    line.chars().map(|c| if c == 'x' { pool[random.random_range(0..pool.len())] } else { c }).collect()
}

fn prose(count: usize, seed: u64) -> String {
    lines("xxx者，xx之xxx也。其xxxx，而xxxxxx矣。", count, seed)
}
