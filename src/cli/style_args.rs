//! The options of house style.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::Punctuator;
use crate::decode::MarkSet;
use crate::punctuator::Quotes;

#[derive(clap::Args)]
pub struct StyleArgs {
    /// Which marks to write
    #[arg(long, value_enum, default_value_t)]
    marks: MarkSet,
    /// The glyphs of new quotation marks
    #[arg(long, value_enum, default_value_t)]
    quotes: Quotes,
    /// Marks that house style forbids, such as ！；
    #[arg(long, value_name = "MARKS")]
    never: Option<String>,
    /// A file of names and terms, one a line, that get no mark inside
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
}

impl StyleArgs {
    pub fn apply(&self, punctuator: Punctuator) -> anyhow::Result<Punctuator> {
        let read = |path: &Path| read_words(path).with_context(|| format!("--words {}", path.display()));
        let words = self.words.as_deref().map(read).transpose()?.unwrap_or_default();
        let punctuator = punctuator.with_marks(self.marks).with_quotes(self.quotes);
        let punctuator = punctuator.with_words(words.split(['\n', '\r']));
        punctuator.with_never(self.never.as_deref().unwrap_or_default()).context("--never")
    }
}

fn read_words(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path)?;
    let (words, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed && !words.contains('\0'), "this is not UTF-8 text; save it as UTF-8");
    Ok(words.into_owned())
}
