//! A file as the page sends it: a line of JSON, and then its bytes.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Refusal;
use crate::Punctuator;
use crate::document::{Document, ReadOptions};
use crate::punctuator::Settings;

/// The most bytes that a file may have or unpack to. A browser could not hold much more.
const LARGEST: usize = 64 << 20;

#[derive(Deserialize)]
struct Heading<T> {
    /// Empty for pasted text.
    #[serde(default)]
    name: String,
    encoding: Option<String>,
    #[serde(default)]
    settings: Settings,
    request: Option<T>,
}

pub struct File<T> {
    pub document: Document,
    /// With the file's own settings.
    pub punctuator: Punctuator,
    /// What the call wants done with the file.
    pub request: T,
}

impl<T: DeserializeOwned + Default> File<T> {
    pub fn read(punctuator: &Punctuator, body: &[u8]) -> Result<Self, Refusal> {
        let end = memchr::memchr(b'\n', body).ok_or_else(|| Refusal::bad_request("the file is missing"))?;
        let Heading { name, encoding, settings, request } = serde_json::from_slice(&body[..end])?;
        let punctuator = punctuator.clone().with_settings(&settings)?;
        let Settings { lines, form, field, .. } = settings;
        let encoding = encoding.map(|label| label.parse()).transpose()?;
        let options = ReadOptions { lines, encoding, field, form };
        let document = Document::read_within(&body[end + 1..], Some(Path::new(&name)), &options, LARGEST)?;
        Ok(Self { document, punctuator, request: request.unwrap_or_default() })
    }
}
