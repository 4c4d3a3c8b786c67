//! Making sure that a fine-tuned model is no worse than the model that it came from, its base.

use super::corpus::{Corpus, Split};
use super::development::{self, Development};
use super::{Error, Job, Length};
use crate::model::Model;

/// The most held-out characters on which the two models are compared.
const SAMPLE: usize = 100_000;

/// How the model in a finished run's folder came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Trained,
    /// Too little could be held out to tell a gain from a loss, so the model is the base.
    TooLittleText {
        held_out: usize,
        needed: usize,
    },
    /// Training made no clear gain, so the model is the base.
    NoGain {
        mended: usize,
        broken: usize,
    },
}

/// Says so if the text is too little to fine-tune on.
pub(super) fn lacks_text(job: &Job, corpus: &Corpus) -> Option<Outcome> {
    // A teacher stands in for an editor, and to hold out nothing is to ask for no check.
    let is_checked = job.teacher.is_none() && job.config.corpus.development != Some(0.0);
    let (held_out, needed) = (corpus.size(Split::Development), development::ENOUGH_TO_SCORE);
    (is_checked && held_out < needed).then_some(Outcome::TooLittleText { held_out, needed })
}

/// Compares the stops that the two models write on the held-out text.
pub(super) fn judge(
    job: &Job,
    corpus: &Corpus,
    base: &dyn Model,
    tuned: &dyn Model,
) -> Result<Outcome, Error> {
    let development = Development::sample(corpus, Split::Development, job.config.corpus.unit, SAMPLE);
    if job.length == Length::Steps(0) || !development.is_enough_to_score() {
        return Ok(Outcome::Trained);
    }
    let (before, after) = (development.mistakes(base)?, development.mistakes(tuned)?);
    let count = |change| before.iter().zip(&after).filter(|(was, is)| is.cmp(was) == change).count();
    let (mended, broken) = (count(std::cmp::Ordering::Less), count(std::cmp::Ordering::Greater));
    // A sign test: were the two equally good, the difference would spread by the root of the sum.
    let is_gain = mended > broken + (mended + broken).isqrt();
    Ok(if is_gain { Outcome::Trained } else { Outcome::NoGain { mended, broken } })
}
