//! The options that choose a model.

use std::sync::Arc;

use crate::model::lm::LanguageModel;
use crate::model::rescore::Rescorer;
use crate::model::{self, Model};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// best (also called builtin), fast, a model file, a training folder or hf:OWNER/NAME[@REVISION]
    #[arg(long, value_name = "MODEL", default_value = "builtin")]
    model: String,
    /// A language model that helps to decide the gaps where the model is unsure; slower
    #[arg(long, value_name = "MODEL")]
    lm: Option<String>,
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<Arc<dyn Model>> {
        load(&self.model, self.lm.as_deref())
    }
}

/// The model called `name`, rescored by the language model `lm` if there is one.
pub fn load(name: &str, lm: Option<&str>) -> anyhow::Result<Arc<dyn Model>> {
    let model = model::load(name)?;
    let Some(lm) = lm else { return Ok(model) };
    Ok(Arc::new(Rescorer::new(model, LanguageModel::open(&model::open_checkpoint(lm)?)?)))
}
