//! `judou eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::advice::explain;
use super::read_args::ReadArgs;
use super::{Status, destination};
use crate::Punctuator;
use crate::document::ReadOptions;
use crate::eval::{Bootstrap, Evaluation, Gold, Grouping, Rules, System};

/// How many of a tool's changes to the characters are listed on standard error.
const CHANGES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou eval gold.txt
  judou eval testsets/ --report report/
  judou eval gold.txt --model best --model runs/mine
  judou eval gold.txt --predicted other-tool.txt")]
pub struct Args {
    /// Punctuated files or folders
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// best, fast, a model file, a training folder or hf:OWNER/NAME[@REVISION]; may be repeated [default: builtin]
    #[arg(long)]
    model: Vec<String>,
    /// A language model that rescores each model, as in `judou tag`
    #[arg(long, value_name = "MODEL")]
    lm: Option<String>,
    /// Another tool's output: a file, or a folder of files named like the gold ones; may be repeated
    #[arg(long, value_name = "PATH")]
    predicted: Vec<PathBuf>,
    /// Write report.html, metrics.json, CSV tables and a heat map into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print metrics.json instead of tables
    #[arg(long)]
    json: bool,
    /// Read ？ and ！ as 。, for editions that never use them
    #[arg(long)]
    verse: bool,
    /// Score the stop that ends each passage too
    #[arg(long)]
    count_end: bool,
    /// What gets a row of scores
    #[arg(long, value_enum, default_value_t)]
    by: Grouping,
    /// Bootstrap draws for the intervals; 0 for none
    #[arg(long, value_name = "N", default_value_t = Bootstrap::default().samples as u32,
          value_parser = clap::value_parser!(u32).range(..=100_000))]
    bootstrap: u32,
    /// The seed of those draws
    #[arg(long, value_name = "N", default_value_t = Bootstrap::default().seed)]
    seed: u64,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(mut args: Args) -> anyhow::Result<Status> {
    if args.model.is_empty() && (args.predicted.is_empty() || args.lm.is_some()) {
        args.model.push("builtin".into());
    }
    let options = args.read.options();
    let found = destination::find_inputs(&args.gold, args.report.as_deref())?;
    let (mut gold, errors) = Gold::read(found, &args.gold, &options);
    errors.iter().for_each(|error| note!("judou: {}", explain(error)));
    if gold.characters() == 0 {
        if errors.is_empty() {
            bail!("found no text to score against in {}", args.gold[0].display());
        }
        return Ok(super::TROUBLE);
    }
    gold.rules = Rules { count_end: args.count_end, verse: args.verse };
    gold.grouping = args.by;

    let bootstrap = Bootstrap { samples: args.bootstrap as usize, seed: args.seed };
    let evaluation = Evaluation::new(&gold, systems(&args, &gold, &options)?, bootstrap);
    list_changes(&evaluation);
    if let Some(folder) = &args.report {
        evaluation.write_report(folder)?;
        note!("judou: wrote {}", folder.join("report.html").display());
    }
    let metrics = &evaluation.metrics;
    io::stdout().write_all(if args.json { metrics.to_json() } else { metrics.to_string() }.as_bytes())?;
    Ok(u8::from(!errors.is_empty()))
}

/// The models, then the outputs. Whatever can fail does so before the slow work begins.
fn systems(args: &Args, gold: &Gold, options: &ReadOptions) -> anyhow::Result<Vec<System>> {
    let models: Vec<_> =
        args.model.iter().map(|name| load(name, args.lm.as_deref())).collect::<Result<_, _>>()?;
    let outputs = args.predicted.iter().map(|path| System::from_output(path, gold, options));
    let outputs: Vec<_> = outputs.collect::<Result<_, _>>()?;
    if let Some(folder) = &args.report {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }

    let bar = ProgressBar::new((gold.characters() * models.len()) as u64)
        .with_style(ProgressStyle::with_template("scoring {bar:30} {percent}%, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let score =
        |(name, model): (String, _)| System::from_model(&name, &model, gold, |done| bar.inc(done as u64));
    let scored = models.into_iter().map(score);
    Ok(scored.chain(outputs.into_iter().map(Ok)).collect::<Result<_, _>>()?)
}

/// A model, with the name that it has in the tables.
fn load(name: &str, lm: Option<&str>) -> anyhow::Result<(String, Punctuator)> {
    let label = lm.map_or_else(|| name.into(), |lm| format!("{name} + {lm}"));
    Ok((label, Punctuator::new(crate::model::load_rescored(name, lm)?)))
}

fn list_changes(evaluation: &Evaluation) {
    let systems = evaluation.metrics.overall.systems.iter().enumerate();
    for (number, system) in systems.filter(|(_, system)| system.changes > 0) {
        let places = if system.changes == 1 { "place" } else { "places" };
        note!("judou: {} changed the characters in {} {places}:", system.name, system.changes);
        for m in evaluation.mistakes(number).take(system.changes.min(CHANGES_SHOWN)) {
            note!("  {}:{}: {}[{} → {}]{}", m.file, m.line, m.before, m.gold, m.predicted, m.after);
        }
        if system.changes > CHANGES_SHOWN {
            note!("  and more; --report lists them all in errors.csv");
        }
    }
}
