//! Reading another tool's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::answer::Answer;
use super::error::Error;
use super::gold::{File, Gold};
use super::system::System;
use super::transcript::Transcript;
use super::transfer::transfer;
use crate::document::{self, ReadOptions};

impl System {
    /// Reads a file that has all the gold text, or a folder that has a file of the same name for each
    /// gold file. Marks are scored even where paragraphs or characters were changed.
    pub fn from_output(path: &Path, gold: &Gold, options: &ReadOptions) -> Result<Self, Error> {
        let answers = if path.is_dir() {
            let files = gold.files.par_iter().zip(counterparts(path, gold)?);
            let read = |(file, path): (&File, PathBuf)| {
                read_answers(&path, &gold.passages[file.passages.clone()], options)
            };
            files.map(read).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()
        } else {
            read_answers(path, &gold.passages, options)?
        };
        Ok(Self { name: path.display().to_string(), answers })
    }
}

/// For each gold file, the one file in `folder` whose path ends most like it.
fn counterparts(folder: &Path, gold: &Gold) -> Result<Vec<PathBuf>, Error> {
    fn endings(path: &Path) -> impl Iterator<Item = PathBuf> {
        (0..path.iter().count()).map(|skipped| path.iter().skip(skipped).collect())
    }
    let files = document::find_files(&[folder.into()]).files;
    let mut by_ending: HashMap<PathBuf, Vec<&PathBuf>> = HashMap::new();
    for file in &files {
        endings(&file.relative).for_each(|ending| by_ending.entry(ending).or_default().push(&file.path));
    }
    let find = |file: &File| {
        let reason = match endings(&file.path).find_map(|ending| by_ending.get(&ending)).map(Vec::as_slice) {
            Some(&[only]) => return Ok(only.clone()),
            Some(_) => format!("several of its files could stand for {}", file.path.display()),
            None => format!("it has no file named like {}", file.path.display()),
        };
        Err(Error::Mismatch { path: folder.into(), reason })
    };
    gold.files.iter().map(find).collect()
}

fn read_answers(path: &Path, gold: &[Transcript], options: &ReadOptions) -> Result<Vec<Answer>, Error> {
    transfer(gold, &Transcript::read_all(path, options)?).ok_or_else(|| Error::Mismatch {
        path: path.into(),
        reason: "most of its characters are different".into(),
    })
}
