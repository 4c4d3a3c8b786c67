//! A second task for the network: to guess characters that are hidden from it.

use rand::Rng;

use crate::kernel::{LayerShape, Rows};
use crate::model::lm::Token;
use crate::model::lm::groups::Groups;
use crate::text::Vocabulary;
use crate::train::{Layer, Parameters};

/// The name of the layer and of the table that guess. Neither is saved with the model.
pub const NAME: &str = "guess";
/// The loss on one hidden character, against that on the marks of one character.
pub const WEIGHT: f64 = 0.3;
const GROUPS: usize = 128;
const QUERY_WIDTH: usize = 64;

/// Guesses with the language model's factored softmax.
pub struct Guessing {
    pub groups: Groups,
    pub shape: LayerShape,
    tokens: usize,
}

impl Guessing {
    /// For a network whose last hidden layer is `width` wide.
    pub fn new(vocabulary: &Vocabulary, chars: &[char], width: usize) -> Self {
        let counts = Token::census(vocabulary, chars);
        let shape = LayerShape::linear(width, GROUPS + QUERY_WIDTH);
        Self { groups: Groups::new(&counts, GROUPS), shape, tokens: counts.len() }
    }

    pub fn add_to(&self, parameters: &mut Parameters, random: &mut impl Rng) {
        // The output layer stays the last.
        parameters
            .layers
            .insert(parameters.layers.len() - 1, Layer::random(NAME, self.shape.clone(), random));
        parameters.tables.push((NAME.into(), Rows::zeros(self.tokens, QUERY_WIDTH)));
    }

    pub fn remove_from(parameters: &mut Parameters) {
        parameters.layers.retain(|layer| layer.name != NAME);
        parameters.tables.retain(|(name, _)| name != NAME);
    }
}
