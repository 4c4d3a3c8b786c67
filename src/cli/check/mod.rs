//! `judou check`.

mod fixes;
mod inputs;
mod report;

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::destination::OutArgs;
use super::model_args::ModelArgs;
use super::read_args::ReadArgs;
use super::style_args::StyleArgs;
use super::{Status, TROUBLE};
use crate::document::Document;
use crate::proofread::check::{Checker, Edition};
use crate::punctuator::Punctuator;
use inputs::Inputs;
use report::{Format, Record, Report};

/// Small files are checked together, about this many bytes at a time, to keep every core busy.
const GROUP_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 with no findings, 1 with some, and 2 if an input could not be checked.
With --fix it is 1 only if some finding could not be applied.

Examples:
  judou check edition.txt
  judou check books/ --format html > findings.html
  judou check edition.xml --threshold 0.1 --format csv > findings.csv
  judou check edition.docx --never ！； --fix --out mended/
  judou check edition.txt --against other-edition.txt")]
#[command(mut_arg("out", |out| out.requires("fix")))]
#[command(mut_arg("quotes", |quotes| quotes.help("The quotation marks of house style; others are findings")))]
pub struct Args {
    /// Punctuated files or folders [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List where another edition has other marks, and which the model prefers
    #[arg(long, value_name = "FILE", conflicts_with = "fix")]
    against: Option<PathBuf>,
    /// Write the text with the findings applied
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// List a place when the probability of a fault is at least this [default: 0.5, or 0 with --against]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    threshold: Option<f32>,
    #[command(flatten)]
    style: StyleArgs,
    /// How to list the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let is_listed = !args.fix || args.out.out.is_some();
    ensure!(
        is_listed || args.format == Format::Text,
        "--fix writes the text itself; add --out to get --format too"
    );
    let mut checker = Checker::new(args.style.apply(Punctuator::new(args.model.load()?))?);
    if let Some(threshold) = args.threshold {
        checker = checker.with_threshold(threshold)?;
    }
    let mut inputs = Inputs::find(&args.paths, &args.out, args.read.options())?;
    if !is_listed {
        inputs.check_printable()?;
    }
    let mut report = Report::default();
    let (summary, open) = match &args.against {
        Some(other) => compare(&checker, &mut inputs, other, &mut report)?,
        None => review(&checker, &mut inputs, &args, &mut report)?,
    };
    if is_listed {
        // The exit status must tell of the findings though nobody reads them all.
        let written = report.write(args.format, BufWriter::new(io::stdout().lock()));
        written
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    }
    inputs.sum_up(&summary);
    Ok(if inputs.failed > 0 { TROUBLE } else { u8::from(open > 0) })
}

/// Checks, and with `--fix` mends, each input. Gives a summary, and the number of findings that remain.
fn review(
    checker: &Checker,
    inputs: &mut Inputs,
    args: &Args,
    report: &mut Report,
) -> anyhow::Result<(String, usize)> {
    let (mut applied, mut writer) = (0, fixes::Writer::new(args.out.overwrite));
    while let Some(group) = inputs.next_group(GROUP_BYTES) {
        let reviews = checker.review(&group.iter().map(|input| &input.document).collect::<Vec<_>>())?;
        for (input, review) in group.iter().zip(reviews) {
            if args.fix {
                match writer.write(input, &review) {
                    Err(error) if super::is_closed_pipe(&error) => return Err(error),
                    Err(error) => {
                        inputs.fail(&*error);
                        continue;
                    }
                    Ok(()) => applied += review.mendable(),
                }
            }
            report.add(input.name.clone(), review.findings().into_iter().map(Record::Finding));
        }
    }
    let of_fix = if args.fix { format!(", applied: {applied}") } else { String::new() };
    Ok((format!("findings: {}{of_fix}", report.len()), report.len() - applied))
}

/// Compares all the inputs together with `other`. Gives a summary, and the number of differences.
fn compare(
    checker: &Checker,
    inputs: &mut Inputs,
    other: &Path,
    report: &mut Report,
) -> anyhow::Result<(String, usize)> {
    ensure!(
        !other.is_dir(),
        "--against takes one file; give the folder {} as the input instead",
        other.display()
    );
    let name = report.against.insert(other.display().to_string()).clone();
    let other = Document::open(other, &inputs.options)?;
    let volumes = inputs.next_group(usize::MAX).unwrap_or_default();
    if volumes.is_empty() {
        return Ok((String::new(), 0));
    }
    let comparisons =
        checker.compare_volumes(&volumes.iter().map(|input| &input.document).collect::<Vec<_>>(), &other);
    let (mut shared, mut preferred, mut other_characters) = (0, 0, 0);
    for (input, comparison) in volumes.iter().zip(comparisons.with_context(|| format!("--against {name}"))?) {
        preferred +=
            comparison.differences.iter().filter(|difference| difference.prefers == Edition::Other).count();
        (shared, other_characters) = (shared + comparison.shared, comparison.other_characters);
        report.add(input.name.clone(), comparison.differences.into_iter().map(Record::Difference));
    }
    let summary = format!(
        "differences: {}, other edition preferred: {preferred}; characters in it: {other_characters}, shared: {shared}",
        report.len()
    );
    Ok((summary, report.len()))
}
