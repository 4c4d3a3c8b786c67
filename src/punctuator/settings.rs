//! The options of a [`Punctuator`], one by one and all at once.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::words::Words;
use super::{Error, Existing, Punctuator};
use crate::decode::{MarkSet, Palette};
use crate::document::{Form, Lines, ReadOptions};
use crate::text::{Mark, Stop};

/// The glyphs of new quotation marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Quotes {
    /// Those that the text uses, else those that suit its script
    #[default]
    Auto,
    /// 「」 with 『』 inside
    Corner,
    /// “” with ‘’ inside
    Curly,
}

/// The options of `judou tag` under the same names, as JSON or keyword arguments give them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub marks: MarkSet,
    pub existing: Existing,
    pub quotes: Quotes,
    pub never: String,
    pub words: Vec<String>,
    pub lines: Lines,
    pub form: Option<Form>,
    pub field: Option<String>,
}

impl Punctuator {
    /// Chooses which marks to write.
    ///
    /// ```
    /// let circles = judou::Punctuator::builtin()?.with_marks(judou::decode::MarkSet::Breaks);
    /// assert_eq!(circles.punctuate("白日依山盡黃河入海流")?, "白日依山盡。黃河入海流。");
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_marks(self, marks: MarkSet) -> Self {
        Self { marks, ..self }
    }

    /// Chooses what becomes of the marks that a text has.
    ///
    /// ```
    /// let afresh = judou::Punctuator::builtin()?.with_existing(judou::punctuator::Existing::Pauses);
    /// assert_eq!(afresh.punctuate("白日依山盡。黃河入海流。")?, "白日依山盡，黃河入海流。");
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_existing(self, existing: Existing) -> Self {
        Self { existing, ..self }
    }

    /// Chooses the glyphs of new quotation marks.
    ///
    /// ```
    /// let curly = judou::Punctuator::builtin()?.with_quotes(judou::punctuator::Quotes::Curly);
    /// assert!(curly.punctuate("客問曰山中何有")?.contains("“山"));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_quotes(self, quotes: Quotes) -> Self {
        Self { quotes, ..self }
    }

    /// Forbids `marks`. The pause stays, and gets the likeliest stop that is allowed.
    ///
    /// ```
    /// let plain = judou::Punctuator::builtin()?.with_never("？！「")?;
    /// assert_eq!(plain.punctuate("客問曰山中何有")?, "客問曰：山中何有。");
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn with_never(self, marks: &str) -> Result<Self, Error> {
        let read = |c: char| {
            let wide =
                ",.;:?!\"'<>".chars().zip("，。；：？！「「《《".chars()).find(|&(narrow, _)| narrow == c);
            Mark::from_char(wide.map_or(c, |(_, wide)| wide)).ok_or(Error::NotAMark(c))
        };
        let forbidden: Palette =
            marks.chars().filter(|c| !c.is_whitespace()).map(read).collect::<Result<_, _>>()?;
        if forbidden.stops().count() == Stop::ALL.len() {
            return Err(Error::NoStopLeft);
        }
        Ok(Self { forbidden, ..self })
    }

    /// Names and terms, in either script, that get no mark inside.
    ///
    /// ```
    /// let punctuator = judou::Punctuator::builtin()?.with_words(["尽黄"]);
    /// assert!(punctuator.punctuate("白日依山盡黃河入海流")?.contains("盡黃"));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_words(self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { words: Arc::new(Words::new(words)), ..self }
    }

    /// Chooses how inputs are read.
    ///
    /// ```
    /// use judou::document::{Form, ReadOptions};
    ///
    /// let json = ReadOptions { form: Some(Form::Json), ..ReadOptions::default() };
    /// let punctuator = judou::Punctuator::builtin()?.with_options(json);
    /// assert_eq!(punctuator.punctuate(r#"{"text":"白日依山盡黃河入海流"}"#)?, r#"{"text":"白日依山盡，黃河入海流。"}"#);
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_options(self, options: ReadOptions) -> Self {
        Self { options, ..self }
    }

    /// Once `cancel` is set, every call soon ends with [`Error::Cancelled`].
    ///
    /// ```
    /// let punctuator = judou::Punctuator::builtin()?.with_cancel(std::sync::Arc::new(true.into()));
    /// assert!(matches!(punctuator.punctuate("白日依山盡"), Err(judou::punctuator::Error::Cancelled)));
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    #[must_use]
    pub fn with_cancel(self, cancel: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Sets every option but the encoding.
    ///
    /// ```
    /// let settings = serde_json::from_str(r#"{"marks": "breaks"}"#)?;
    /// let punctuator = judou::Punctuator::builtin()?.with_settings(&settings)?;
    /// assert_eq!(punctuator.punctuate("白日依山盡黃河入海流")?, "白日依山盡。黃河入海流。");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_settings(self, settings: &Settings) -> Result<Self, Error> {
        let Settings { marks, existing, quotes, ref never, ref words, lines, form, ref field } = *settings;
        let options = ReadOptions { lines, form, field: field.clone(), ..self.options.clone() };
        Self { marks, existing, quotes, options, ..self }.with_words(words).with_never(never)
    }
}
