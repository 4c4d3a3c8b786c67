//! The inputs of `judou check`, read a few at a time, and what became of them.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::cli::advice::explain;
use crate::cli::destination::{self, OutArgs};
use crate::document::{Document, FoundFile, ReadOptions};
use crate::proofread::check::is_punctuated;
use crate::punctuator;

pub struct Input {
    pub name: String,
    pub document: Document,
    /// Where `--out` puts its mended text.
    pub output: Option<PathBuf>,
}

pub struct Inputs {
    pub options: ReadOptions,
    pub failed: usize,
    stdin: Option<Document>,
    /// Each with its output.
    files: VecDeque<(FoundFile, Option<PathBuf>)>,
    passed_over: usize,
    checked: usize,
    unpunctuated: usize,
    bar: ProgressBar,
    /// The bytes of the group in hand.
    in_hand: u64,
}

impl Inputs {
    pub fn find(paths: &[PathBuf], out: &OutArgs, options: ReadOptions) -> anyhow::Result<Self> {
        let (failed, stdin, files, passed_over, checked, unpunctuated, in_hand) = Default::default();
        let bar = ProgressBar::hidden();
        let mut inputs =
            Self { options, failed, stdin, files, passed_over, checked, unpunctuated, bar, in_hand };
        if paths.is_empty() || paths == [Path::new("-")] {
            ensure!(out.out.is_none(), "--out needs files or folders, not standard input");
            destination::check_streams()?;
            if io::stdin().is_terminal() {
                note!("judou: reading standard input; end it with Ctrl-D");
            }
            inputs.stdin = Some(Document::read(io::stdin().lock(), None, &inputs.options)?);
            return Ok(inputs);
        }
        let found = destination::find_inputs(paths, out.out.as_deref())?;
        let is_any = !found.files.is_empty() || !found.errors.is_empty();
        ensure!(is_any, "found no text file to check ({} passed over)", found.passed_over);
        let mut outputs = out.plan(&found.files, paths, None)?.unwrap_or_default().into_iter();
        found.errors.iter().for_each(|error| inputs.fail(error));
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        inputs.bar = ProgressBar::new(found.files.iter().map(|file| file.bytes).sum()).with_style(style);
        inputs.files = found.files.into_iter().map(|file| (file, outputs.next())).collect();
        inputs.passed_over = found.passed_over;
        Ok(inputs)
    }

    pub fn check_printable(&self) -> anyhow::Result<()> {
        destination::check_printable(&self.files.iter().map(|(file, _)| file.clone()).collect::<Vec<_>>())
    }

    /// Reads the next inputs, about `bytes` in all. Those that cannot be read are reported.
    pub fn next_group(&mut self, bytes: usize) -> Option<Vec<Input>> {
        self.bar.inc(self.in_hand);
        if self.files.is_empty() && self.stdin.is_none() {
            return None;
        }
        let stdin =
            self.stdin.take().map(|document| Input { name: "<stdin>".into(), document, output: None });
        let runs = punctuator::runs(self.files.make_contiguous(), bytes, |(file, _)| file.bytes as usize);
        let count = runs.into_iter().next().map_or(0, <[_]>::len);
        let files: Vec<_> = self.files.drain(..count).collect();
        self.in_hand = files.iter().map(|(file, _)| file.bytes).sum();
        let open = |(file, output): (FoundFile, _)| {
            let document = Document::open(&file.path, &self.options);
            document.map(|document| Input { name: file.path.display().to_string(), document, output })
        };
        let opened: Vec<_> = files.into_par_iter().map(open).collect();
        let read = opened.into_iter().filter_map(|input| input.inspect_err(|error| self.fail(error)).ok());
        let group: Vec<Input> = stdin.into_iter().chain(read).collect();
        for passage in group.iter().flat_map(|input| input.document.passages()) {
            if is_punctuated(&passage.text) {
                self.checked += passage.text.len();
            } else if !passage.is_note {
                self.unpunctuated += passage.text.len();
            }
        }
        Some(group)
    }

    pub fn fail(&mut self, error: &(dyn Error + 'static)) {
        self.bar.suspend(|| note!("judou: {}", explain(error)));
        self.failed += 1;
    }

    pub fn sum_up(&self, summary: &str) {
        let Self { failed, passed_over, checked, unpunctuated, .. } = *self;
        self.bar.finish_and_clear();
        if checked > 0 || (passed_over > 0 && !summary.is_empty()) {
            note!(
                "{summary}; characters checked: {checked}; files passed over: {passed_over}, failed: {failed}"
            );
        }
        if unpunctuated > 0 {
            note!(
                "judou: {unpunctuated} characters in passages with no stop were not checked; judou tag adds stops"
            );
        }
    }
}
