//! Models score the gaps of a text.

pub(crate) mod baselines;
mod builtin;
mod cascade;
pub(crate) mod checkpoint;
mod error;
mod info;
pub(crate) mod lm;
mod load;
pub(crate) mod rescore;
mod scores;
pub(crate) mod tagger;
pub(crate) mod weights;

use std::ops::RangeInclusive;

pub use error::Error;
pub use info::{Info, SourceRecord, Thresholds, TrainingRecord};
pub(crate) use load::open_checkpoint;
pub use load::{builtin, from_bytes, from_parts, load, load_rescored};
pub use scores::{Closing, Scores};

use crate::text::{Stop, Text};

/// Anything that can say how likely each mark is at each gap.
///
/// ```
/// use judou::model::{Error, Info, Model, Scores};
/// use judou::text::{Stop, Text};
///
/// /// Ends a sentence after every 也.
/// struct AfterYe(Info);
///
/// impl Model for AfterYe {
///     fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
///         let scores = |&c: &char| {
///             let mut stop = [0.0; Stop::CLASSES];
///             stop[Stop::class((c == '也').then_some(Stop::Period))] = 1.0;
///             Scores::of_stops(stop)
///         };
///         Ok(texts.iter().map(|text| text.chars.iter().map(scores).collect()).collect())
///     }
///
///     fn info(&self) -> &Info {
///         &self.0
///     }
/// }
///
/// let punctuator = judou::Punctuator::new(std::sync::Arc::new(AfterYe(Info::default())));
/// assert_eq!(punctuator.punctuate("仁者人也義者宜也")?, "仁者人也。義者宜也。");
/// # Ok::<(), judou::punctuator::Error>(())
/// ```
pub trait Model: Send + Sync {
    /// One [`Scores`] for each character of each text, computed on the calling thread.
    ///
    /// A text's scores never depend on the others, but one call with some thousands of
    /// characters is much faster than many small ones.
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error>;

    /// The same with more or less care, if the model has a choice.
    #[doc(hidden)]
    fn score_with(&self, texts: &[&Text], _effort: Effort) -> Result<Vec<Vec<Scores>>, Error> {
        self.score(texts)
    }

    fn info(&self) -> &Info;
}

/// Which texts the larger of two networks reads.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// None.
    Skim,
    /// All but the regular verse that the smaller one is sure of.
    Usual,
    /// All.
    Thorough,
}

/// The scores of a model that gives only its choice.
fn certain(stop: Option<Stop>) -> Scores {
    Scores::of_stops(std::array::from_fn(|class| f32::from(class == Stop::class(stop))))
}

/// Says which of a config's sizes is out of its range, if one is.
pub(crate) fn check_sizes<const N: usize>(
    sizes: [(&str, usize, RangeInclusive<usize>); N],
) -> Result<(), String> {
    match sizes.into_iter().find(|(_, size, range)| !range.contains(size)) {
        Some((name, _, range)) => Err(format!("{name} must be from {} to {}", range.start(), range.end())),
        None => Ok(()),
    }
}
