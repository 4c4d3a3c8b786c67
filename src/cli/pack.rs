//! `judou pack`: the last step in making the built-in models.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use super::{SUCCESS, Status};
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::{SourceRecord, Thresholds};
use crate::output::write_durably;

const FAST: &str = "fast.safetensors";
const BEST: &str = "best.safetensors";

#[derive(clap::Args)]
pub struct Args {
    /// The small tagger
    fast: PathBuf,
    /// The large tagger, trained together with it
    best: PathBuf,
    /// A JSON file that says where they came from
    #[arg(long, value_name = "FILE")]
    card: PathBuf,
    /// The folder for the two files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// What the script that trained the models does not record.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Card {
    sources: Vec<SourceRecord>,
    notes: Vec<String>,
    /// In place of those that were fitted for the large tagger.
    best_thresholds: Option<Thresholds>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let read_card = || anyhow::Ok(serde_json::from_slice::<Card>(&std::fs::read(&args.card)?)?);
    let card = read_card().with_context(|| args.card.display().to_string())?;
    let open = |path: &Path| {
        let checkpoint = Checkpoint::open(path)?;
        let mut info = checkpoint.info.clone();
        info.notes.retain(|note| !card.notes.contains(note));
        info.notes.splice(..0, card.notes.clone());
        info.training.first_mut().context("the model records no training")?.sources.clone_from(&card.sources);
        anyhow::Ok((Writer::copy_of(&checkpoint), info))
    };
    let ((fast, fast_info), (mut best, mut best_info)) = (open(&args.fast)?, open(&args.best)?);
    best_info.thresholds = card.best_thresholds.unwrap_or(best_info.thresholds);
    let fast = fast.finish(&fast_info);
    best.borrow_from(&Checkpoint::from_bytes(FAST, fast.clone())?, FAST);
    write_durably(&args.out.join(FAST), &fast)?;
    write_durably(&args.out.join(BEST), &best.finish(&best_info))?;
    Ok(SUCCESS)
}
