//! `judou train`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{SUCCESS, Status};
use crate::model::checkpoint::Checkpoint;
use crate::train::graph::Processor;
use crate::train::{self, Config, Event, Folder, Job, Length, LogRow, PRESETS};
use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judou train data/raw/chinese-poetry --out runs/verse --minutes 5
  judou train --out runs/verse --resume
  judou train my-books/ --from builtin --out runs/mine --minutes 5
  judou train --preset default --print-config > mine.toml")]
pub struct Args {
    /// Punctuated files, or folders of them
    #[arg(value_name = "PATH", required_unless_present_any = ["resume", "print_config"])]
    paths: Vec<PathBuf>,
    /// The folder for the model, its log and its checkpoints
    #[arg(long, value_name = "DIR", required_unless_present = "print_config")]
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
    /// Leave out the near-duplicates of these texts
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,
    /// Fine-tune this model: builtin, a file, a training folder or hf:OWNER/NAME
    #[arg(long, value_name = "MODEL")]
    from: Option<String>,
    /// Go on from the last checkpoint in --out
    #[arg(long)]
    resume: bool,
    /// Replace the model or the unfinished run in --out
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,
    /// [default: 0]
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
    /// The encoding of files that are not UTF-8, such as gb18030 or big5
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The JSON key or CSV column that holds the text
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| *number > 0.0 && *number < 1e9).ok_or("give a number above 0")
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
        let config = self.config(saved)?;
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
            from: self.from.clone().or_else(|| saved?.from.clone()),
            seed: self.seed.or(saved.map(|job| job.seed)).unwrap_or(0),
            length: length.or(saved.map(|job| job.length)).unwrap_or(Length::Epochs(config.train.epochs)),
            encoding: self.encoding.clone().or_else(|| saved?.encoding.clone()),
            field: self.field.clone().or_else(|| saved?.field.clone()),
            config,
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let Some(out) = args.out.as_deref().filter(|_| !args.print_config) else {
        io::stdout().write_all(args.config(None)?.to_toml().as_bytes())?;
        return Ok(SUCCESS);
    };
    let (folder, saved) =
        if args.resume { Folder::resume(out)? } else { (Folder::create(out, args.overwrite)?, None) };
    let job = args.job(saved.as_ref())?;
    ensure!(!job.paths.is_empty(), folder.cannot_resume("it holds no run"));
    if let Some(saved) = saved {
        let is_same = serde_json::to_value(&job)? == serde_json::to_value(saved)?;
        ensure!(
            is_same,
            folder.cannot_resume("it was started with other options; give only --out and --resume")
        );
    }

    let mut display = Display::new();
    train::train(&job, &folder, args.device, &mut |event| display.show(event))?;
    display.bar.finish_and_clear();

    let info = Checkpoint::open(&folder.model())?.info;
    let steps = info.training.last().map_or(0, |record| record.steps);
    note!("Wrote {} after {steps} steps.", folder.model().display());
    info.scores.iter().for_each(|(name, score)| note!("  {name:<22} {score:6.2}"));
    Ok(SUCCESS)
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
