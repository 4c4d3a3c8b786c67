//! `judou check`.

use std::io::{self, BufWriter, IsTerminal};
use std::path::{Path, PathBuf};

use crate::document::{self, Document, ReadOptions};
use crate::proofread::check::{self, Checker, Format, Report};
use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::Status;
use super::model_args::ModelArgs;
use super::read_args::ReadArgs;

/// Small files are checked together, about this many bytes at a time, to keep every core busy.
const GROUP_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 with no findings, 1 with some, and 2 if an input could not be checked.

Examples:
  judou check edition.txt
  judou check books/ --format html > findings.html
  judou check edition.xml --threshold 0.1 --format csv > findings.csv")]
pub struct Args {
    /// Punctuated files or folders [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    /// List a place when the probability of a fault is at least this
    #[arg(long, value_name = "P", default_value_t = check::DEFAULT_THRESHOLD, value_parser = probability)]
    threshold: f32,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    read: ReadArgs,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("expected a number from 0 to 1")
}

/// A check in progress.
struct Run {
    checker: Checker,
    report: Report,
    checked: usize,
    unpunctuated: usize,
    passed_over: usize,
    failed: usize,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let options = args.read.options();
    let checker = Checker::new(args.model.load()?).with_threshold(args.threshold);
    let mut run =
        Run { checker, report: Report::default(), checked: 0, unpunctuated: 0, passed_over: 0, failed: 0 };
    if args.paths.is_empty() || args.paths == [Path::new("-")] {
        if io::stdin().is_terminal() {
            note!("judou: reading standard input; end it with Ctrl-D");
        }
        run.check(vec![("<stdin>".into(), Document::read(io::stdin().lock(), None, &options)?)])?;
    } else {
        run.check_files(&args.paths, &options)?;
    }

    let Run { report, checked, unpunctuated, passed_over, failed, .. } = run;
    report.write(args.format, BufWriter::new(io::stdout().lock()))?;
    if checked > 0 || passed_over > 0 {
        note!(
            "findings: {}; characters checked: {checked}; files passed over: {passed_over}, failed: {failed}",
            report.len()
        );
    }
    if unpunctuated > 0 {
        note!(
            "judou: {unpunctuated} characters in passages with no stop were not checked; judou tag adds stops"
        );
    }
    Ok(if failed > 0 { super::TROUBLE } else { u8::from(!report.is_empty()) })
}

impl Run {
    fn check_files(&mut self, paths: &[PathBuf], options: &ReadOptions) -> anyhow::Result<()> {
        let found = document::find_files(paths);
        if found.files.is_empty() && found.errors.is_empty() {
            bail!("found no text file to check ({} passed over)", found.passed_over);
        }
        found.errors.iter().for_each(|error| note!("judou: {error}"));
        (self.failed, self.passed_over) = (found.errors.len(), found.passed_over);
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::new(found.files.iter().map(|file| file.bytes).sum()).with_style(style);
        for group in check::batches(&found.files, GROUP_BYTES, |file| file.bytes as usize) {
            let opened: Vec<_> = group.par_iter().map(|file| Document::open(&file.path, options)).collect();
            let mut documents = Vec::new();
            for (file, opened) in group.iter().zip(opened) {
                match opened {
                    Ok(document) => documents.push((file.path.display().to_string(), document)),
                    Err(error) => {
                        bar.suspend(|| note!("judou: {error}"));
                        self.failed += 1;
                    }
                }
            }
            self.check(documents)?;
            bar.inc(group.iter().map(|file| file.bytes).sum());
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn check(&mut self, named: Vec<(String, Document)>) -> anyhow::Result<()> {
        let remarks =
            self.checker.check_documents(&named.iter().map(|(_, document)| document).collect::<Vec<_>>())?;
        for ((name, document), remarks) in named.into_iter().zip(remarks) {
            self.report.add(name, remarks);
            for passage in document.passages() {
                if check::is_punctuated(&passage.text) {
                    self.checked += passage.text.len();
                } else if !passage.is_note {
                    self.unpunctuated += passage.text.len();
                }
            }
        }
        Ok(())
    }
}
