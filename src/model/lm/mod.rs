//! A character language model over punctuated text, which punctuates by searching for the
//! likeliest way to insert stops (Wang, Shi, Tan, Chen and Wang's NNLM method).

mod config;
pub(crate) mod groups;
mod network;
mod search;
mod tokens;

pub(crate) use config::Stored;
pub use config::{Config, Fitted};
pub(crate) use search::{Beam, Choices, FORBIDDEN};
pub use tokens::Inventory;
pub(crate) use tokens::{History, Token};

use super::checkpoint::Checkpoint;
use super::{Error, Info, Model, Scores};
use crate::text::{Gap, Stop, Text, Vocabulary};
use network::Network;
use search::Lattice;

pub const KIND: &str = "lm";
const BEAM: Beam = Beam { width: 15, margin: 10.0, lag: 16, weight: 1.0 };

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

    /// The natural log of the probability of a whole text with the stops that it has.
    pub fn log_probability(&self, text: &Text) -> Result<f32, Error> {
        let tokens = Token::sequence(&self.vocabulary, self.config.stops, &text.chars, &text.marks);
        let (mut states, mut history, mut sum) = (self.network.start()?, History::default(), 0.0);
        for token in tokens.chain([Token::EDGE]) {
            sum += self.network.log_probability(&states, 0, token);
            history = history.then(token);
            states = self.network.advance(&states, &[(0, history)])?;
        }
        Ok(sum)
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
    /// The best path of the beam, so every probability is 0 or 1.
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let mut choices = [FORBIDDEN; Stop::CLASSES];
        choices[0] = 0.0;
        self.config.stops.stops().for_each(|stop| choices[stop as usize] = self.fitted.length_bonus);
        let lattices: Vec<_> = texts.iter().map(|text| self.lattice(text, |_| choices)).collect();
        let outcomes = BEAM.search(&self.network, &lattices)?;
        let scores = texts.iter().zip(outcomes).map(|(text, mut outcome)| {
            // The headline rule: a whole text with no stop inside it gets none at its end.
            if let [inside @ .., last] = &mut outcome.best[..]
                && text.is_complete()
                && text.context.0 == 0
                && inside.iter().all(Option::is_none)
            {
                *last = None;
            }
            outcome.best.into_iter().map(super::certain).collect()
        });
        Ok(scores.collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}
