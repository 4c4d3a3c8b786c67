//! `judou info`.

use std::io::{self, Write};

use super::{SUCCESS, Status};
use crate::model::{self, Info};
use crate::text::Stop;
use indicatif::HumanCount;

#[derive(clap::Args)]
pub struct Args {
    /// best (also called builtin), fast, a model file, a training folder or hf:OWNER/NAME[@REVISION]
    #[arg(default_value = "builtin")]
    model: String,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let model = model::load(&args.model)?;
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(model.info())?)?;
    } else {
        writeln!(out, "{:14}{}", "model", args.model)?;
        for (label, value) in describe(model.info()).into_iter().filter(|(_, value)| !value.is_empty()) {
            // A model file can come from anyone, and must not steer the terminal.
            writeln!(out, "{label:14}{}", value.replace(char::is_control, " "))?;
        }
    }
    Ok(SUCCESS)
}

fn describe(info: &Info) -> Vec<(&'static str, String)> {
    let count = |number: usize| HumanCount(number as u64);
    let list = |items: Vec<String>| items.join(", ");
    let settings = info.config.as_object().into_iter().flatten().map(|(key, value)| format!("{key} {value}"));
    let (characters, variants) = (count(info.characters), count(info.variants));
    let limits = &info.thresholds;
    let weights = Stop::ALL.iter().zip(limits.stop_weights).map(|(s, w)| format!("{}{w:.2}", s.glyph()));
    let mut rows = vec![
        ("kind", info.kind.clone()),
        ("architecture", info.architecture.clone()),
        ("config", list(settings.collect())),
        ("parameters", count(info.parameters).to_string()),
        ("vocabulary", format!("{characters} characters, and {variants} variants folded into them")),
        ("marks", info.marks.clone()),
        (
            "thresholds",
            format!(
                "pause {:.2}, quote {:+.2}, title {:+.2}",
                limits.pause, limits.quote_bonus, limits.title_bonus
            ),
        ),
        ("stop weights", weights.collect::<Vec<_>>().join(" ")),
    ];
    for (number, run) in info.training.iter().enumerate() {
        let (steps, seen) = (HumanCount(run.steps), HumanCount(run.characters_seen));
        let effort = format!("{steps} steps, {seen} characters seen, seed {}", run.seed);
        rows.push(match number {
            0 => ("trained", effort),
            _ if run.steps == 0 => ("finished", "calibration and verse tables, with no further step".into()),
            _ => ("fine-tuned", effort),
        });
        rows.extend(run.sources.iter().map(|source| {
            let facts = [
                (source.passages > 0).then(|| format!("{} passages", count(source.passages))),
                Some(format!("{} characters", count(source.characters))),
                source.licence.as_ref().map(|licence| format!("licence: {licence}")),
            ];
            ("  on", format!("{}: {}", source.name, list(facts.into_iter().flatten().collect())))
        }));
    }
    rows.extend(info.notes.iter().map(|note| ("note", note.clone())));
    let scores: Vec<_> =
        info.scores.iter().map(|(name, &f1)| (name.rsplit_once(' ').unwrap_or(("", name)), f1)).collect();
    for (number, group) in scores.chunk_by(|((a, _), _), ((b, _), _)| a == b).enumerate() {
        let ((text, _), _) = group[0];
        let figures = list(group.iter().map(|((_, name), f1)| format!("{name} {f1:.2}")).collect());
        rows.push((if number == 0 { "scores" } else { "" }, format!("{text} {figures}").trim_start().into()));
    }
    rows
}
