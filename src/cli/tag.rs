//! `judou tag`.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::decode::MarkSet;
use crate::document::{self, Form, FoundFile};
use crate::punctuator::{Counts, Destination, Format, Progress, Punctuator};
use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::model_args::ModelArgs;
use super::read_args::ReadArgs;
use super::{SUCCESS, Status};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou tag --text 床前明月光疑是地上霜舉頭望明月低頭思故鄉
  judou tag book.txt > punctuated.txt
  judou tag kanripo/ --out punctuated/
  judou tag poems.csv --field body --encoding gb18030
  judou tag book.xml --format html > proof.html
  tail -f lines.txt | judou tag --lines paragraph --format jsonl")]
pub struct Args {
    /// Files or folders [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Punctuate this text
    #[arg(long, conflicts_with_all = ["paths", "encoding"], allow_hyphen_values = true)]
    text: Option<String>,
    /// Write a file for each input into this folder, mirroring the tree
    #[arg(long, value_name = "DIR", requires = "paths", conflicts_with = "text")]
    out: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    /// Which marks to write
    #[arg(long, value_enum, default_value_t)]
    marks: MarkSet,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let punctuator =
        Punctuator::new(args.model.load()?).with_marks(args.marks).with_options(args.read.options());
    if let Some(text) = &args.text {
        punctuator.punctuate_stream(text.as_bytes(), io::stdout(), args.format)?;
        if args.format == Format::Text && !text.ends_with('\n') {
            writeln!(io::stdout())?;
        }
    } else if args.paths.is_empty() || args.paths == [Path::new("-")] {
        if args.out.is_some() {
            bail!("--out needs files or folders, not standard input");
        }
        if io::stdin().is_terminal() {
            note!("judou: reading standard input; end it with Ctrl-D");
        }
        punctuator.punctuate_stream(io::stdin().lock(), io::stdout(), args.format)?;
    } else {
        return tag_files(&punctuator, &args);
    }
    Ok(SUCCESS)
}

fn tag_files(punctuator: &Punctuator, args: &Args) -> anyhow::Result<Status> {
    let found = document::find_files(&args.paths);
    let outputs = args.out.as_deref().map(|out| plan_outputs(&found.files, out, args)).transpose()?;
    let inputs: Vec<_> = found.files.iter().map(|file| file.path.clone()).collect();
    found.errors.iter().for_each(|error| note!("judou: {error}"));
    if inputs.is_empty() && found.errors.is_empty() {
        bail!(
            "found no .txt, .md, .xml, .json, .jsonl, .csv or .tsv file ({} passed over)",
            found.passed_over
        );
    }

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
        Progress::File(index, Ok(counts)) => {
            if counts.characters == 0
                && inputs.len() == 1
                && Form::of_path(&inputs[index]) == Some(Form::Json)
            {
                bar.suspend(|| {
                    note!("judou: {}: found no text; name its field with --field", inputs[index].display())
                });
            }
            (total.characters, total.marks) =
                (total.characters + counts.characters, total.marks + counts.marks);
            done += 1;
        }
        Progress::File(_, Err(error)) => {
            bar.suspend(|| note!("judou: {error}"));
            failed += 1;
        }
    };
    let mut stdout = io::stdout();
    let destination = outputs.as_deref().map_or(Destination::Writer(&mut stdout), Destination::Files);
    let result = punctuator.punctuate_files(&inputs, destination, args.format, report);
    bar.finish_and_clear();
    result?;

    if outputs.is_some() || found.passed_over > 0 {
        let Counts { characters, marks } = total;
        let files = if done == 1 { "file" } else { "files" };
        note!(
            "{done} {files}, {characters} characters, {marks} new marks; {} passed over, {failed} failed",
            found.passed_over
        );
    }
    Ok(match (failed, done) {
        (0, _) => 0,
        (_, 0) => super::TROUBLE,
        _ => 1,
    })
}

/// The output of each file, none of them an input.
fn plan_outputs(files: &[FoundFile], out: &Path, args: &Args) -> anyhow::Result<Vec<PathBuf>> {
    if out.exists() && !out.is_dir() {
        bail!("--out takes a folder, and {} is a file", out.display());
    }
    let roots = args.paths.iter().map(|path| resolve(path)).collect::<anyhow::Result<Vec<_>>>()?;
    let inputs = files.iter().map(|file| resolve(&file.path)).collect::<anyhow::Result<HashSet<_>>>()?;
    let mut taken = HashMap::new();
    let output_of = |file: &FoundFile| {
        // Several folders keep their names, so that their trees stay apart.
        let root = &roots[file.root];
        let folder = root.file_name().filter(|_| roots.len() > 1 && root.is_dir());
        let mut output = out.join(folder.unwrap_or_default()).join(&file.relative).into_os_string();
        if let Some(extension) = args.format.extension() {
            output.push(format!(".{extension}"));
        }
        let output = PathBuf::from(output);
        let real = resolve(&output)?;
        if inputs.contains(&real) {
            bail!(
                "{} is an input and would be overwritten; choose another folder for --out",
                output.display()
            );
        }
        if let Some(other) = taken.insert(real, file.path.clone()) {
            bail!(
                "{} and {} would both be written to {}",
                other.display(),
                file.path.display(),
                output.display()
            );
        }
        Ok(output)
    };
    files.iter().map(output_of).collect()
}

/// The path with its links followed, as far as it exists.
fn resolve(path: &Path) -> anyhow::Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let mut real = PathBuf::new();
    for part in
        std::path::absolute(path).with_context(|| format!("cannot use the path {path:?}"))?.components()
    {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
