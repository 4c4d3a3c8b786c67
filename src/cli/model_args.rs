//! The options that choose a model.

use std::sync::Arc;

use judou::model::{self, Model};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model file, a training folder or hf:OWNER/NAME[@REVISION]
    #[arg(long, value_name = "MODEL", default_value = "builtin")]
    model: String,
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<Arc<dyn Model>> {
        Ok(model::load(&self.model)?)
    }
}
