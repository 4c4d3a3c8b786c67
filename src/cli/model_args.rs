//! The options that choose a model.

use std::sync::Arc;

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
        Ok(model::load_rescored(&self.model, self.lm.as_deref())?)
    }
}
