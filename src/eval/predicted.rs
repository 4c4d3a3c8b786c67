//! Reading another tool's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Error;
use super::align::align;
use super::gold::{File, Gold};
use super::passage::Passage;
use super::punctuation::Punctuation;
use super::system::{Answer, System};
use crate::document::{self, ReadOptions};
use crate::text::Fold;

/// Aligning takes quadratic time in a long passage that was much altered, so it is given up after this.
const PATIENCE: Duration = Duration::from_secs(5);

impl System {
    /// Reads a file that has the gold text's passages in order, or a folder that has a file of the
    /// same name for each gold file. Marks are scored even where characters were changed.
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

fn read_answers(path: &Path, gold: &[Passage], options: &ReadOptions) -> Result<Vec<Answer>, Error> {
    let mismatch = |reason| Error::Mismatch { path: path.into(), reason };
    let written = Passage::read_all(path, options)?;
    if written.len() != gold.len() {
        let first = written.iter().zip(gold).find(|(written, gold)| written.chars != gold.chars);
        let place =
            first.map(|(written, _)| format!("; they first differ at its line {}", written.line_at(0)));
        let (found, wanted, place) = (written.len(), gold.len(), place.unwrap_or_default());
        return Err(mismatch(format!("it has {found} passages, not {wanted}{place}")));
    }

    let answer = |(written, gold): (&Passage, &Passage)| {
        let Punctuation { gaps, malformed } = &written.punctuation;
        let fold = |c| Fold::standard().apply(c);
        let aligned = align(&gold.chars, &written.chars, gaps, fold, Instant::now() + PATIENCE)
            .ok_or_else(|| mismatch(format!("line {} is too much altered to align", written.line_at(0))))?;
        let punctuation = Punctuation { gaps: aligned.gaps, malformed: *malformed };
        Ok((Answer { punctuation, changes: aligned.changes, ..Answer::default() }, aligned.kept))
    };
    let (answers, kept): (Vec<_>, Vec<_>) =
        written.par_iter().zip(gold).map(answer).collect::<Result<_, Error>>()?;
    if 2 * kept.iter().sum::<usize>() < gold.iter().map(|passage| passage.chars.len()).sum() {
        return Err(mismatch("most of its characters are different".into()));
    }
    Ok(answers)
}
