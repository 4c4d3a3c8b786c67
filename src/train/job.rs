//! What a run is asked to do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::corpus::{self, Corpus, Summary};
use super::{Config, Error};
use crate::document::ReadOptions;

/// Everything that decides a run's result. It is kept in the run's folder, for resuming.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<PathBuf>,
    pub read: ReadOptions,
    /// The model to fine-tune.
    pub from: Option<String>,
    /// The model whose probabilities are learnt beside the text's marks.
    pub teacher: Option<String>,
    pub seed: u64,
    pub length: Length,
    pub config: Config,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Length {
    Steps(u64),
    Epochs(f64),
    /// For the whole run, reading included.
    Minutes(f64),
}

impl Job {
    pub fn read_corpus(&self) -> Result<(Corpus, Summary), Error> {
        let options = corpus::Options {
            exclude: self.exclude.clone(),
            read: self.read.clone(),
            keeps_bare: self.teacher.is_some(),
            is_fine_tuning: self.from.is_some(),
            ..self.config.corpus.clone()
        };
        Ok(corpus::load(&self.paths, &options)?)
    }
}
