//! The kinds of model that can be trained.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Context, Error, crf, lm, session, tagger};
use crate::model;

/// The `[model]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum ModelConfig {
    Tagger(model::tagger::Config),
    Lm(model::lm::Config),
    Crf(crf::Config),
}

impl Default for ModelConfig {
    fn default() -> Self {
        Self::Tagger(Default::default())
    }
}

impl ModelConfig {
    pub(super) fn validate(&self) -> Result<(), String> {
        match self {
            Self::Tagger(config) => config.validate(),
            Self::Lm(config) => config.validate(),
            Self::Crf(config) => config.validate(),
        }
    }
}

/// Trains the model that the job asks for, and returns its file.
pub(super) fn train(context: Context) -> Result<Bytes, Error> {
    match &context.job.config.model {
        ModelConfig::Tagger(config) => {
            let (task, parameters) = tagger::Tagging::new(context.job, config, context.corpus)?;
            session::run(&task, parameters, context)
        }
        ModelConfig::Lm(config) => {
            let (task, parameters) = lm::Modelling::new(context.job, config, context.corpus)?;
            session::run(&task, parameters, context)
        }
        ModelConfig::Crf(config) => crf::train(config, context),
    }
}
