//! The `[corpus]` table of a training configuration.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::document::ReadOptions;

/// How files become a corpus. A *name* is any component of a file's path, with or without its extension.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Factors of [`Book::weight`](super::Book::weight), by genre, by name, or for `vernacular` prose.
    pub weights: BTreeMap<String, f32>,
    /// The share of each genre for development. Unset, it is 6%, but no more than scores quickly.
    pub development: Option<f64>,
    /// The share of each genre for the test split. Unset, it is a fifth of the above, or 20% of lines.
    pub test: Option<f64>,
    /// Names of the development books. If any is prose, no other prose is chosen.
    pub hold_out: Vec<String>,
    /// Names to leave out.
    pub skip: Vec<String>,
    /// If not empty, the only names to keep.
    pub only: Vec<String>,
    /// Keep only the books that `periods` dates to this period or a later one.
    pub since: Option<String>,
    /// The table of names and periods that `since` consults, if not the built-in one.
    pub periods: Option<PathBuf>,
    /// Names below which every file is a book, however it is named.
    pub shelves: Vec<String>,
    /// The model that finds careless books, or nothing.
    pub judge: String,
    /// Fold traditional and variant glyphs. Near-duplicates are found on folded text either way.
    pub fold: bool,
    pub unit: Unit,
    /// Files or folders whose near-duplicates are left out.
    #[serde(skip)]
    pub exclude: Vec<PathBuf>,
    #[serde(skip)]
    pub read: ReadOptions,
    /// Keep text without marks, as [`Split::Bare`](super::Split::Bare).
    #[serde(skip)]
    pub keeps_bare: bool,
    #[serde(skip)]
    pub is_fine_tuning: bool,
}

/// What makes one example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A whole poem or paragraph.
    #[default]
    Passage,
    /// One line of a poem, split at random with its near-duplicates left in. Scores on it flatter a model.
    Line,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            weights: BTreeMap::new(),
            development: None,
            test: None,
            hold_out: Vec::new(),
            skip: Vec::new(),
            only: Vec::new(),
            since: None,
            periods: None,
            shelves: Vec::new(),
            judge: "fast".into(),
            fold: true,
            unit: Unit::default(),
            exclude: Vec::new(),
            read: ReadOptions::default(),
            keeps_bare: false,
            is_fine_tuning: false,
        }
    }
}

impl Options {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let shares = [self.development, self.test].map(Option::unwrap_or_default);
        if !(shares.iter().all(|&share| share >= 0.0) && shares.iter().sum::<f64>() < 1.0) {
            return Err(Error::Shares);
        }
        match self.weights.iter().find(|(_, weight)| !(weight.is_finite() && **weight >= 0.0)) {
            Some((name, _)) => Err(Error::Weight(name.clone())),
            None => Ok(()),
        }
    }
}
