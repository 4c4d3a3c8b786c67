//! `judou train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::read_args::ReadArgs;
use super::{SUCCESS, Status};
use crate::document::ReadOptions;
use crate::model::checkpoint::Checkpoint;
use crate::train::graph::Processor;
use crate::train::{
    self, Config, Error, Event, Folder, Job, Length, LogRow, Obstacle, Outcome, PRESETS, Start,
};
use anyhow::{Context, anyhow};
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou train data/raw/chinese-poetry --out runs/verse --minutes 5
  judou train --out runs/verse --resume
  judou train my-books/ --from builtin --out runs/mine --minutes 5
  judou train my-books/ unpunctuated/ --teacher best --out runs/student
  judou train --preset default --print-config > mine.toml")]
pub struct Args {
    /// Punctuated files, or folders of them
    #[arg(value_name = "PATH", required_unless_present_any = ["resume", "print_config"])]
    paths: Vec<PathBuf>,
    /// The folder for the model, its log and its checkpoints
    #[arg(long, value_name = "DIR", required_unless_present_any = ["print_config", "export"])]
    out: Option<PathBuf>,
    /// A built-in configuration [default: default, or finetune with --from]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PRESETS.iter().map(|preset| preset.0)))]
    preset: Option<String>,
    /// A configuration of your own, in TOML
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    config: Option<PathBuf>,
    /// Print the whole configuration and stop
    #[arg(long)]
    print_config: bool,
    /// Write the cleaned corpus to this file and stop: as text if it is named .jsonl, else as tensors
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "resume", "from", "teacher", "print_config"])]
    export: Option<PathBuf>,
    /// Leave out these texts, their near-duplicates, and the books that they come from
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    /// Fine-tune this model: best, fast, a file, a training folder or hf:OWNER/NAME
    #[arg(long, value_name = "MODEL")]
    from: Option<String>,
    /// Learn from this model's probabilities too, and on unpunctuated text as well
    #[arg(long, value_name = "MODEL")]
    teacher: Option<String>,
    /// Go on from the last checkpoint in --out
    #[arg(long)]
    resume: bool,
    /// Replace the model or the unfinished run in --out, or the file of --export
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,
    /// Decides the first weights and the order of the text [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Train for this many passes over the text
    #[arg(long, value_name = "N", group = "length", value_parser = positive)]
    epochs: Option<f64>,
    /// Fit the whole run into this many minutes
    #[arg(long, value_name = "N", group = "length", value_parser = positive)]
    minutes: Option<f64>,
    /// Train for this many steps; 0, with --from, only redoes the fitting at the end
    #[arg(long, value_name = "N", group = "length", value_parser = clap::value_parser!(u64).range(..1 << 40))]
    steps: Option<u64>,
    /// A GPU needs a judou built with the cargo feature of the same name
    #[arg(long, value_enum, default_value_t)]
    device: Processor,
    #[command(flatten)]
    read: ReadArgs,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| *number > 0.0 && *number < 1e9).ok_or("give a number above 0")
}

/// A model's name that means the same in any working folder, since a run may be resumed from another.
fn anchored(name: &str) -> String {
    let path = Path::new(name);
    let is_local = path.exists() && !["builtin", "best", "fast"].contains(&name);
    std::path::absolute(path).ok().filter(|_| is_local).map_or(name.into(), |path| path.display().to_string())
}

impl Args {
    fn config(&self, saved: Option<&Job>) -> anyhow::Result<Config> {
        Ok(match (&self.config, &self.preset, saved) {
            (Some(path), ..) => {
                let name = path.display().to_string();
                Config::parse(&name, &std::fs::read_to_string(path).context(name.clone())?)?
            }
            (_, Some(preset), _) => Config::preset(preset)?,
            (.., Some(saved)) => saved.config.clone(),
            _ => Config::preset(if self.from.is_some() { "finetune" } else { "default" })?,
        })
    }

    /// The job that the options describe. What they leave open is as in `saved`.
    fn job(&self, saved: Option<&Job>) -> anyhow::Result<Job> {
        let (config, read) = (self.config(saved)?, self.read.options());
        let absolute = |given: &[PathBuf], saved: Option<&Vec<PathBuf>>| match saved {
            Some(saved) if given.is_empty() => Ok(saved.clone()),
            _ => given.iter().map(std::path::absolute).collect::<io::Result<_>>(),
        };
        let length = self
            .steps
            .map(Length::Steps)
            .or(self.minutes.map(Length::Minutes))
            .or(self.epochs.map(Length::Epochs));
        Ok(Job {
            paths: absolute(&self.paths, saved.map(|job| &job.paths))?,
            exclude: absolute(&self.exclude, saved.map(|job| &job.exclude))?,
            read: saved.filter(|_| read == ReadOptions::default()).map_or(read, |job| job.read.clone()),
            from: self.from.as_deref().map(anchored).or_else(|| saved?.from.clone()),
            teacher: self.teacher.as_deref().map(anchored).or_else(|| saved?.teacher.clone()),
            seed: self.seed.or(saved.map(|job| job.seed)).unwrap_or(0),
            length: length.or(saved.map(|job| job.length)).unwrap_or(Length::Epochs(config.train.epochs)),
            config,
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match (&args.export, args.out.as_deref().filter(|_| !args.print_config)) {
        (Some(file), _) => export(&args, file),
        (None, Some(out)) => run_in(&args, out),
        (None, None) => Ok(io::stdout().write_all(args.config(None)?.to_toml().as_bytes())?),
    }
    .map_err(advise)?;
    Ok(SUCCESS)
}

/// Adds the options that get past an error.
fn advise(error: anyhow::Error) -> anyhow::Error {
    let advice = match error.downcast_ref() {
        Some(Error::Finished(_)) => "choose another --out, or add --overwrite",
        Some(Error::Unfinished(_)) => "add --resume to go on, or --overwrite to start again",
        Some(Error::Resume { obstacle: Obstacle::Finished, .. }) => {
            "to train anew, give the text and --overwrite"
        }
        Some(Error::Resume { obstacle: Obstacle::OtherOptions, .. }) => "give only --out and --resume",
        Some(Error::Resume { obstacle: Obstacle::OtherVersion, .. }) => {
            "finish it with that version, or start again with --overwrite"
        }
        _ => return error,
    };
    anyhow!("{error}; {advice}")
}

fn export(args: &Args, file: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        args.overwrite || !file.exists(),
        "{} exists; add --overwrite to replace it",
        file.display()
    );
    let (corpus, summary) = args.job(None)?.read_corpus()?;
    note!("{summary}");
    Ok(train::export(&corpus, file)?)
}

fn run_in(args: &Args, out: &Path) -> anyhow::Result<()> {
    let start = match (args.resume, args.overwrite) {
        (true, _) => Start::Resume,
        (_, true) => Start::Overwrite,
        _ => Start::New,
    };
    let mut folder = Folder::open(out, start)?;
    let saved = folder.saved_job()?;
    let job = args.job(saved.as_ref())?;
    if job.paths.is_empty() {
        return Err(folder.cannot_resume(Obstacle::NoRun).into());
    }
    if let Some(saved) = saved
        && serde_json::to_value(&job)? != serde_json::to_value(saved)?
    {
        return Err(folder.cannot_resume(Obstacle::OtherOptions).into());
    }

    let mut display = Display::new();
    let outcome = train::train(&job, &mut folder, args.device, &mut |event| display.show(event))?;
    display.bar.finish_and_clear();
    report(outcome, &folder.model())
}

fn report(outcome: Outcome, model: &Path) -> anyhow::Result<()> {
    let path = model.display();
    match outcome {
        Outcome::Trained => {
            let info = Checkpoint::open(model)?.info;
            note!("Wrote {path} after {} steps.", info.training.last().map_or(0, |record| record.steps));
            info.scores.iter().for_each(|(name, score)| note!("  {name:<22} {score:6.2}"));
            if info.scores.is_empty() {
                note!("Too little text was held out to score it on.");
            }
        }
        Outcome::TooLittleText { held_out, needed } => {
            note!(
                "The text is too little to fine-tune on: {held_out} characters could be held out, and \
                 it takes {needed} to tell a gain from a loss.\nWrote the base model, unchanged, to {path}."
            );
        }
        Outcome::NoGain { mended, broken } => {
            note!(
                "Fine-tuning made no clear gain: of the held-out gaps it mended {mended} and broke {broken}.\n\
                 Wrote the base model, unchanged, to {path}, and the fine-tuned one beside it as {}.",
                train::REJECTED
            );
        }
    }
    Ok(())
}

/// A progress bar on a terminal, and a line for each checkpoint in a log.
struct Display {
    bar: ProgressBar,
    f1: String,
}

impl Display {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg}  {eta} left");
        Self { bar: ProgressBar::no_length().with_style(style.expect("a fixed template")), f1: "-".into() }
    }

    fn show(&mut self, event: Event) {
        let figures =
            |loss: f64, f1: &str, speed: f64| format!("loss {loss:.3}  dev F1 {f1}  {speed:.0} characters/s");
        match event {
            Event::Read(summary) => note!("{summary}"),
            Event::Step { step, steps, loss, characters_per_second } => {
                let is_first = self.bar.length().is_none();
                self.bar.set_length(steps);
                self.bar.set_position(step);
                self.bar.set_message(figures(loss, &self.f1, characters_per_second));
                if is_first {
                    self.bar.reset_eta();
                }
            }
            Event::Saved(&LogRow { step, seconds, loss, development_f1, characters_per_second, .. }) => {
                self.f1 = development_f1.map_or("-".into(), |f1| format!("{f1:.2}"));
                if self.bar.is_hidden() {
                    let steps = self.bar.length().unwrap_or(step);
                    note!(
                        "step {step}/{steps}  {seconds:.0} s  {}",
                        figures(loss, &self.f1, characters_per_second)
                    );
                }
            }
        }
    }
}
