//! The library's front door.

mod batch;
mod error;
mod existing;
mod files;
mod listing;
mod pipeline;
mod reading;
mod record;
mod sentences;
mod settings;
mod shown;
mod strings;
mod words;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use batch::runs;
pub use error::Error;
pub use existing::Existing;
pub use files::{Destination, Progress};
pub use listing::{Counts, Format};
pub use reading::Reading;
pub use record::{InsertedMark, Punctuated, RemovedMark};
pub use settings::{Quotes, Settings};

use crate::decode::{MarkSet, Palette};
use crate::document::ReadOptions;
use crate::model::{self, Model};

/// Adds punctuation to text. Cheap to clone, and safe to share between threads.
#[derive(Clone)]
pub struct Punctuator {
    model: Arc<dyn Model>,
    marks: MarkSet,
    existing: Existing,
    quotes: Quotes,
    forbidden: Palette,
    words: Arc<words::Words>,
    options: ReadOptions,
    cancel: Option<Arc<AtomicBool>>,
}

impl Punctuator {
    /// With `best`, the default model.
    ///
    /// ```
    /// let punctuator = judou::Punctuator::builtin()?;
    /// assert_eq!(punctuator.model().info().kind, "tagger");
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn builtin() -> Result<Self, Error> {
        Ok(Self::new(model::builtin()?))
    }

    /// With a model from [`model::load`], or one of your own: [`Model`] has an example.
    pub fn new(model: Arc<dyn Model>) -> Self {
        let (marks, existing, quotes, forbidden, words, options) = Default::default();
        Self { model, marks, existing, quotes, forbidden, words, options, cancel: None }
    }

    pub(crate) fn with_model(self, model: Arc<dyn Model>) -> Self {
        Self { model, ..self }
    }

    pub fn model(&self) -> &Arc<dyn Model> {
        &self.model
    }
}
