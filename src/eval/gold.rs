//! The punctuated text that systems are measured against.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::error::Error;
use super::tally::Rules;
use super::transcript::Transcript;
use crate::document::{Found, ReadOptions};

/// What gets a row of scores of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Grouping {
    /// Each file
    #[default]
    File,
    /// The files of each folder together, such as a genre or a book
    Folder,
}

/// Passages as an editor punctuated them, and how to compare with them.
#[derive(Default)]
pub struct Gold {
    pub rules: Rules,
    pub grouping: Grouping,
    pub(super) files: Vec<File>,
    pub(super) passages: Vec<Transcript>,
}

pub(super) struct File {
    pub path: PathBuf,
    /// The path, less the folders that all the files share.
    pub name: String,
    pub passages: Range<usize>,
}

impl Gold {
    /// Reads what was `found` under `paths`. The errors are those of the files that had to be left out.
    pub fn read(mut found: Found, paths: &[PathBuf], options: &ReadOptions) -> (Self, Vec<Error>) {
        let mut seen = HashSet::new();
        found.files.retain(|file| seen.insert(file.path.canonicalize().unwrap_or(file.path.clone())));
        let mut errors: Vec<Error> = found.errors.into_iter().map(Error::from).collect();
        let contents: Vec<_> =
            found.files.par_iter().map(|file| Transcript::read_all(&file.path, options)).collect();

        let mut gold = Self::default();
        let has_stop = |passage: &Transcript| passage.punctuation.gaps.iter().any(|gap| gap.stop.is_some());
        for (file, content) in found.files.into_iter().zip(contents) {
            match content {
                Ok(passages) if passages.iter().any(has_stop) => {
                    let start = gold.passages.len();
                    gold.passages.extend(passages);
                    let passages = start..gold.passages.len();
                    gold.files.push(File { path: file.path, name: String::new(), passages });
                }
                // Collections keep lists of authors and the like beside their texts.
                Ok(passages) if passages.is_empty() && file.path != paths[file.root] => {}
                Ok(_) => errors.push(Error::Unpunctuated { path: file.path }),
                Err(error) => errors.push(error),
            }
        }
        let names = short_names(&gold.files.iter().map(|file| &*file.path).collect::<Vec<_>>());
        gold.files.iter_mut().zip(names).for_each(|(file, name)| file.name = name);
        (gold, errors)
    }

    pub fn characters(&self) -> usize {
        self.passages.iter().map(|passage| passage.text.len()).sum()
    }

    pub(super) fn file_of(&self, passage: usize) -> &File {
        &self.files[self.files.partition_point(|file| file.passages.end <= passage)]
    }

    /// Each group's name and the numbers of its passages, in the order of reading.
    pub(super) fn groups(&self) -> Vec<(String, Vec<usize>)> {
        let (mut paths, mut members) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for file in &self.files {
            let path = file.path.parent().filter(|_| self.grouping == Grouping::Folder).unwrap_or(&file.path);
            let passages = members.entry(path).or_default();
            paths.extend(passages.is_empty().then_some(path));
            passages.extend(file.passages.clone());
        }
        let passages = paths.iter().filter_map(|path| members.remove(path));
        short_names(&paths).into_iter().zip(passages).collect()
    }
}

/// The paths without the folders that they all begin with.
fn short_names(paths: &[&Path]) -> Vec<String> {
    let is_shared = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder) && path != folder);
    let shared = paths.first().and_then(|first| first.ancestors().find(is_shared)).unwrap_or(Path::new(""));
    let name = |path: &&Path| path.strip_prefix(shared).unwrap_or(path).display().to_string();
    paths.iter().map(name).map(|name| if name.is_empty() { ".".into() } else { name }).collect()
}
