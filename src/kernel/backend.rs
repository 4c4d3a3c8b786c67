//! What a network is made of, whichever arithmetic runs it.

use serde::{Deserialize, Serialize};

/// The operations that networks are made of. A value holds one row for each row of the [`Lanes`].
pub trait Backend {
    type Value;
    type Weights;
    type Error;

    /// Takes weights of [`LayerShape::linear`].
    fn linear(&self, x: &Self::Value, weights: &Self::Weights) -> Result<Self::Value, Self::Error>;

    /// Takes weights of [`LayerShape::recurrent`]. Each segment starts from a zero state, and the
    /// second direction, if there is one, runs backwards.
    fn recurrent<C: Cell>(
        &self,
        x: &Self::Value,
        weights: &Self::Weights,
    ) -> Result<Self::Value, Self::Error>;

    /// Self-attention within each segment. A row of `qkv` holds queries, keys and values, and
    /// `positions` are weights of [`Heads::positions`].
    fn attention(
        &self,
        qkv: &Self::Value,
        positions: &Self::Weights,
        heads: Heads,
    ) -> Result<Self::Value, Self::Error>;

    /// `sums` plus the [`linear`](Self::linear) map of `x`.
    fn add_linear(
        &self,
        sums: Self::Value,
        x: &Self::Value,
        weights: &Self::Weights,
    ) -> Result<Self::Value, Self::Error>;

    /// `x` plus its [`recurrent`](Self::recurrent) layer, with dropout on that.
    fn add_recurrent<C: Cell>(
        &self,
        x: Self::Value,
        weights: &Self::Weights,
    ) -> Result<Self::Value, Self::Error>;

    /// Drops features while training, and does nothing otherwise.
    fn dropout(&self, x: Self::Value) -> Result<Self::Value, Self::Error>;
}

/// A layer's weights: affine maps of one output width, stacked into one matrix.
/// Each map takes a row for each of its inputs, then a row for its bias.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerShape {
    pub inputs: Vec<usize>,
    pub outputs: usize,
}

impl LayerShape {
    pub fn linear(inputs: usize, outputs: usize) -> Self {
        Self { inputs: vec![inputs], outputs }
    }

    /// For each direction, the map from the input and the map from the state.
    pub fn recurrent<C: Cell>(inputs: usize, hidden: usize, directions: usize) -> Self {
        Self { inputs: [inputs, hidden].repeat(directions), outputs: C::GATES * hidden }
    }

    pub fn rows(&self) -> usize {
        self.inputs.iter().map(|inputs| inputs + 1).sum()
    }

    /// The first row and the number of inputs of each map.
    pub fn maps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.inputs.iter().scan(0, |row, &inputs| Some((std::mem::replace(row, *row + inputs + 1), inputs)))
    }
}

/// The sizes of an attention layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heads {
    pub count: usize,
    pub width: usize,
    /// Each distance up to this one has a bias of its own.
    pub radius: usize,
    /// Whether rows beyond the radius are out of sight.
    pub local: bool,
}

impl Heads {
    /// The shape of the bias by head and relative position: an affine map with no inputs.
    pub fn positions(self) -> LayerShape {
        LayerShape::linear(0, self.count * self.span())
    }

    pub fn span(self) -> usize {
        2 * self.radius + 1
    }

    pub fn scale(self) -> f32 {
        (self.width as f32).sqrt().recip()
    }

    /// Which of a head's biases `query` gives to `key`.
    pub fn position(self, query: usize, key: usize) -> usize {
        (key + self.radius).saturating_sub(query).min(2 * self.radius)
    }
}

/// A recurrent unit's state: its output, and whatever else it keeps.
#[derive(Clone, Copy)]
pub struct State<T> {
    pub output: T,
    pub memory: T,
}

/// A kind of recurrent unit.
pub trait Cell: 'static {
    /// The width of the two affine maps, in hidden sizes.
    const GATES: usize;

    /// One step in one lane, given the map of the input, which it may overwrite, and that of the state.
    fn step(gates: &mut [f32], from_state: &[f32], state: State<&mut [f32]>);
}
