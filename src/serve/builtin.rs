//! The models that a request may name. It can name no file and no repository.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::refusal::Refusal;
use crate::Punctuator;
use crate::model::{self, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Builtin {
    #[serde(alias = "builtin")]
    Best,
    Fast,
}

impl Builtin {
    /// `punctuator` with the model that a request names, or with the server's own if it names none.
    pub fn choose(named: Option<Self>, punctuator: Punctuator) -> Result<Punctuator, Refusal> {
        static MODELS: [OnceLock<Result<Arc<dyn Model>, model::Error>>; 2] = [const { OnceLock::new() }; 2];
        let Some(named) = named else { return Ok(punctuator) };
        let model = MODELS[named as usize].get_or_init(|| model::load(["best", "fast"][named as usize]));
        Ok(punctuator.with_model(model.as_ref().map_err(Refusal::our_fault)?.clone()))
    }
}
