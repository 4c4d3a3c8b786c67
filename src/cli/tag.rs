//! `judou tag`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

use super::advice::explain;
use super::destination::{self, OutArgs};
use super::model_args::ModelArgs;
use super::read_args::ReadArgs;
use super::style_args::StyleArgs;
use super::{SUCCESS, Status, TROUBLE};
use crate::punctuator::{Counts, Destination, Existing, Format, Progress, Punctuator};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou tag --text 床前明月光疑是地上霜舉頭望明月低頭思故鄉
  judou tag book.txt > punctuated.txt
  judou tag kanripo/ --out punctuated/
  judou tag circles.docx --existing pauses --never ！； --words names.txt --out modern/
  judou tag poems.csv --field body --encoding gb18030
  judou tag book.xml --format html > proof.html
  tail -f lines.txt | judou tag --lines paragraph --format jsonl")]
pub struct Args {
    /// Files or folders [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Punctuate this text
    #[arg(long, conflicts_with_all = ["paths", "encoding", "out"], allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// What becomes of the marks that the text has
    #[arg(long, value_enum, default_value_t)]
    existing: Existing,
    #[command(flatten)]
    style: StyleArgs,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let punctuator = args.style.apply(Punctuator::new(args.model.load()?))?;
    let punctuator = punctuator.with_existing(args.existing).with_options(args.read.options());
    let (status, counts) = if let Some(text) = &args.text {
        let options = punctuator.string_options();
        let counts =
            punctuator.with_options(options).punctuate_stream(text.as_bytes(), io::stdout(), args.format)?;
        if args.format == Format::Text && !text.ends_with('\n') {
            writeln!(io::stdout())?;
        }
        (SUCCESS, counts)
    } else if args.paths.is_empty() || args.paths == [Path::new("-")] {
        ensure!(args.out.out.is_none(), "--out needs files or folders, not standard input");
        destination::check_streams()?;
        if io::stdin().is_terminal() {
            note!("judou: reading standard input; end it with Ctrl-D");
        }
        (SUCCESS, punctuator.punctuate_stream(io::stdin().lock(), io::stdout(), args.format)?)
    } else {
        tag_files(&punctuator, &args)?
    };
    if args.existing == Existing::Keep && counts.circled * 2 > counts.characters {
        note!("judou: this text has only 。 or 、 at its pauses; --existing pauses gives it modern marks");
    }
    Ok(status)
}

fn tag_files(punctuator: &Punctuator, args: &Args) -> anyhow::Result<(Status, Counts)> {
    let found = destination::find_inputs(&args.paths, args.out.out.as_deref())?;
    let outputs = args.out.plan(&found.files, &args.paths, args.format.extension())?;
    if outputs.is_none() && args.format == Format::Text {
        destination::check_printable(&found.files)?;
    }
    let inputs: Vec<_> = found.files.iter().map(|file| file.path.clone()).collect();
    found.errors.iter().for_each(|error| note!("judou: {}", explain(error)));
    let passed_over = found.passed_over;
    ensure!(!inputs.is_empty() || !found.errors.is_empty(), "found no text file ({passed_over} passed over)");

    // On a terminal that shows the text too, a bar would be drawn into it.
    let bar = if outputs.is_some() || !io::stdout().is_terminal() {
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
        ProgressBar::new(found.files.iter().map(|file| file.bytes).sum()).with_style(style)
    } else {
        ProgressBar::hidden()
    };
    let (mut total, mut done, mut failed) = (Counts::default(), 0, found.errors.len());
    let report = |progress| match progress {
        Progress::Bytes(bytes) => bar.inc(bytes as u64),
        Progress::File(_, Ok(counts)) => {
            total.characters += counts.characters;
            total.marks += counts.marks;
            total.circled += counts.circled;
            done += 1;
        }
        Progress::File(_, Err(error)) => {
            bar.suspend(|| note!("judou: {}", explain(&error)));
            failed += 1;
        }
    };
    let mut stdout = io::stdout();
    let destination = match outputs.as_deref() {
        None => Destination::Writer(&mut stdout),
        Some(outputs) if args.out.overwrite => Destination::Overwrite(outputs),
        Some(outputs) => Destination::Files(outputs),
    };
    let result = punctuator.punctuate_files(&inputs, destination, args.format, report);
    bar.finish_and_clear();
    result?;

    if outputs.is_some() || passed_over > 0 {
        let Counts { characters, marks, .. } = total;
        let files = if done == 1 { "file" } else { "files" };
        note!(
            "{done} {files}, {characters} characters, {marks} new marks; {passed_over} passed over, {failed} failed"
        );
    }
    let status = match (failed, done) {
        (0, _) => SUCCESS,
        (_, 0) => TROUBLE,
        _ => 1,
    };
    Ok((status, total))
}
