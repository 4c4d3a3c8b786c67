//! The kinds of model that can be trained.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Context, Error, crf, lm, session, tagger};
use crate::model::checkpoint::Checkpoint;
use crate::model::{self, Model};

/// The `[model]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum ModelConfig {
    Tagger(tagger::Config),
    Lm(lm::Config),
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
            Self::Tagger(config) => config.stored().validate(),
            Self::Lm(config) => config.stored().validate(),
            Self::Crf(config) => config.validate(),
        }
    }

    /// Checks that this kind of model can start from `base` and learn from `teacher`.
    pub(super) fn check_helpers(
        &self,
        base: Option<&Checkpoint>,
        teacher: Option<&dyn Model>,
    ) -> Result<(), Error> {
        let kind = match self {
            Self::Tagger(_) => Some(model::tagger::KIND),
            Self::Lm(config) => model::load(&config.tagger).map(|_| Some(model::lm::KIND))?,
            Self::Crf(_) => None,
        };
        if teacher.is_some() && !matches!(self, Self::Tagger(_)) {
            return Err(Error::Config("only a tagger can learn from a teacher".into()));
        }
        match (base, kind) {
            (Some(_), None) => Err(Error::Config("a CRF cannot start from another model".into())),
            (Some(base), Some(kind)) if base.info.kind != kind => Err(Error::Config(format!(
                "{} is of kind {}, and the configuration is for kind {kind}",
                base.name, base.info.kind
            ))),
            _ => Ok(()),
        }
    }
}

/// Trains the model that the job asks for, and returns its file.
pub(super) fn train(context: Context) -> Result<Bytes, Error> {
    match &context.job.config.model {
        ModelConfig::Tagger(config) => {
            let (task, parameters) = tagger::Tagging::new(config, &context)?;
            session::run(&task, parameters, context)
        }
        ModelConfig::Lm(config) => {
            let (task, parameters) = lm::Modelling::new(config, &context)?;
            session::run(&task, parameters, context)
        }
        ModelConfig::Crf(config) => crf::train(config, context),
    }
}
