//! The bodies that `/v1` takes.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::builtin::Builtin;
use super::refusal::{Refusal, parse};
use crate::punctuator::{Punctuator, Settings};

/// The fields of a request. A call takes out those of its own, and the rest are [`Options`].
pub struct Fields(Map<String, Value>);

impl Fields {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        parse(body).map(Self)
    }

    /// An absent field reads as `null`.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Refusal> {
        let value = self.0.remove(name);
        let is_absent = value.is_none();
        serde_json::from_value(value.unwrap_or_default()).map_err(|error| {
            Refusal::bad_request(if is_absent {
                format!("missing field `{name}`")
            } else {
                format!("`{name}`: {error}")
            })
        })
    }

    pub fn into_options(mut self) -> Result<Options, Refusal> {
        let model = self.take("model")?;
        self.0.retain(|_, value| !value.is_null());
        Ok(Options { model, settings: serde_json::from_value(self.0.into()).map_err(Refusal::bad_request)? })
    }
}

/// The options of `judou tag`, which every call takes.
#[derive(Clone, PartialEq)]
pub struct Options {
    model: Option<Builtin>,
    settings: Settings,
}

impl Options {
    pub fn apply(&self, punctuator: Punctuator) -> Result<Punctuator, Refusal> {
        Ok(Builtin::choose(self.model, punctuator)?.with_settings(&self.settings)?)
    }
}

pub struct TagRequest {
    pub text: String,
    pub options: Options,
}

impl TagRequest {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let mut fields = Fields::parse(body)?;
        Ok(Self { text: fields.take("text")?, options: fields.into_options()? })
    }
}
