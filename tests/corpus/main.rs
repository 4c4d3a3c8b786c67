//! `corpus::load` on small trees of files.

mod cleaning;
mod duplicates;
mod habits;
mod selection;
mod splits;

use std::fs;
use std::path::{Path, PathBuf};

use judou::text::{QuoteStyle, Text};
use judou::train::corpus::{self, Corpus, Entry, Options, Reason, Summary};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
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

    fn load_with(&self, options: &Options) -> Loaded {
        let (corpus, summary) = corpus::load(&[self.root()], options).unwrap();
        Loaded { corpus, summary }
    }

    fn load(&self) -> Loaded {
        self.load_with(&Options::default())
    }
}

struct Loaded {
    corpus: Corpus,
    summary: Summary,
}

impl Loaded {
    fn text(&self, entry: &Entry) -> String {
        let text = Text { chars: self.corpus.chars[entry.range.clone()].to_vec(), ..Text::default() };
        text.render(&self.corpus.marks[entry.range.clone()], QuoteStyle::Curly)
    }

    fn texts(&self) -> Vec<String> {
        self.corpus.passages.iter().map(|entry| self.text(entry)).collect()
    }

    fn find(&self, start: &str) -> &Entry {
        self.corpus.passages.iter().find(|entry| self.text(entry).starts_with(start)).expect(start)
    }

    fn dropped(&self, reason: Reason) -> usize {
        self.summary.dropped.get(&reason).map_or(0, |amount| amount.passages)
    }
}

fn options(toml: &str) -> Options {
    toml::from_str(toml).unwrap()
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
