//! What a model or another tool made of the gold text.

use rayon::prelude::*;

use super::answer::Answer;
use super::error::Error;
use super::gold::Gold;
use crate::punctuator::{self, Punctuator};

/// About how many characters each core scores before the scores are reduced to answers.
const ROUND: usize = 90_000;

/// One punctuation of every passage of a [`Gold`] text.
pub struct System {
    pub name: String,
    pub(super) answers: Vec<Answer>,
}

impl System {
    /// Has `punctuator` mark the gold text's bare characters.
    /// `advance` is told the number of characters in each round that is done.
    pub fn from_model(
        name: &str,
        punctuator: &Punctuator,
        gold: &Gold,
        mut advance: impl FnMut(usize),
    ) -> Result<Self, Error> {
        let mut answers = Vec::new();
        let limit = ROUND * rayon::current_num_threads();
        for round in punctuator::runs(&gold.passages, limit, |passage| passage.text.len()) {
            let readings = punctuator.read(&round.iter().map(|passage| &passage.text).collect::<Vec<_>>())?;
            let pairs = round.par_iter().zip(readings);
            answers
                .par_extend(pairs.map(|(passage, reading)| Answer::of_model(passage, &reading, gold.rules)));
            advance(round.iter().map(|passage| passage.text.len()).sum());
        }
        Ok(Self { name: name.into(), answers })
    }
}
