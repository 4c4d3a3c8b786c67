//! A character language model over punctuated text, which punctuates by searching for the
//! likeliest way to insert stops (Wang, Shi, Tan, Chen and Wang's NNLM method).

mod config;
pub(crate) mod groups;
mod network;
mod search;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use config::Stored;
pub use config::{Config, Fitted, Weights};
pub(crate) use search::{Beam, Choices, FORBIDDEN};
pub use tokens::Inventory;
pub(crate) use tokens::{History, Token};

use super::checkpoint::Checkpoint;
use super::{Error, Info, Model, Scores};
use crate::text::{Gap, Stop, Text, Vocabulary};
use network::Network;
use search::Lattice;

pub const KIND: &str = "lm";
/// The paper's search, for the one best path.
const BEST_PATH: Beam = Beam { width: 15, margin: 10.0, lag: 16, sums: false, weight: 1.0 };
/// Merging paths early leaves room for more of the ways to punctuate, so a narrower beam does as well.
const ALL_PATHS: Beam = Beam { width: 8, margin: 7.0, lag: 5, sums: true, weight: 1.0 };

pub struct LanguageModel {
    info: Info,
    pub(crate) config: Config,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) network: Network,
    pub fitted: Fitted,
}

impl LanguageModel {
    pub fn open(checkpoint: &Checkpoint) -> Result<Self, Error> {
        if checkpoint.info.kind != KIND {
            let reason = format!("a {}, not a language model", checkpoint.info.kind);
            return Err(Error::Unsuitable { name: checkpoint.name.clone(), reason });
        }
        let Stored { network: config, fitted } = checkpoint.config()?;
        config.validate().map_err(|reason| checkpoint.damaged(reason))?;
        let vocabulary = checkpoint.vocabulary()?;
        let network = Network::read(checkpoint, &config, Token::count(&vocabulary))?;
        Ok(Self { info: checkpoint.info.clone(), config, vocabulary, network, fitted })
    }

    /// The ways to punctuate `text`. `free` gives the choices at each gap that the text leaves open.
    pub(crate) fn lattice(&self, text: &Text, free: impl Fn(usize) -> Choices) -> Lattice {
        let only = |stop: Option<Stop>| {
            let class = Stop::class(stop.map(|stop| self.config.stops.merge(stop)));
            std::array::from_fn(|other| if other == class { 0.0 } else { FORBIDDEN })
        };
        let choices = |gap: usize| {
            let is_end = gap + 1 == text.len() && text.is_complete();
            let stop = text.marks[gap].stop;
            if stop.is_some() || text.gaps[gap] == Gap::Settled {
                return only(stop);
            }
            let mut choices = free(gap);
            if is_end || text.gaps[gap] == Gap::Pause {
                choices[0] = FORBIDDEN;
            }
            if choices == [FORBIDDEN; Stop::CLASSES] { only(Some(Stop::Period)) } else { choices }
        };
        let characters = text.chars.iter().map(|&c| Token::of_char(&self.vocabulary, c));
        let tokens = characters.chain(text.is_complete().then_some(Token::EDGE)).collect();
        Lattice { tokens, choices: (0..text.len()).map(choices).collect() }
    }
}

impl Model for LanguageModel {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let mut choices = [FORBIDDEN; Stop::CLASSES];
        choices[0] = 0.0;
        self.config.stops.stops().for_each(|stop| choices[stop as usize] = self.fitted.length_bonus);
        let lattices: Vec<_> = texts.iter().map(|text| self.lattice(text, |_| choices)).collect();
        let beam = if self.fitted.sums_paths { ALL_PATHS } else { BEST_PATH };
        let outcomes = beam.search(&self.network, &lattices)?;
        let scores = texts.iter().zip(outcomes).map(|(text, outcome)| {
            let mut scores: Vec<_> = outcome.into_iter().map(Scores::of_stops).collect();
            // The headline rule: a whole text with no stop inside it gets none at its end.
            if let [inside @ .., last] = &mut scores[..]
                && text.is_complete()
                && text.context.0 == 0
                && inside.iter().all(|scores| scores.pause() <= self.info.thresholds.pause)
            {
                *last = super::certain(None);
            }
            scores
        });
        Ok(scores.collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}
