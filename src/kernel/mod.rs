//! The arithmetic beneath the networks, and the only place for `unsafe`.
//!
//! A network is written once, against [`Backend`]. Training runs it on candle;
//! [`Int8`] runs it on quantised, prepacked weights, for tagging.
#![allow(unsafe_code)]

/// Compiles a function once for each vector instruction set, and picks one at run time.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2+fma",
            "x86_64+avx2+fma",
        ))]
        $function
    };
}

pub(crate) mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod float;
mod gru;
mod int8;
mod lanes;
mod lstm;
#[cfg(target_arch = "x86_64")]
mod lstm_avx512;
pub mod math;
#[cfg(target_arch = "x86_64")]
mod paired;
mod portable;
mod quantised;
#[cfg(target_arch = "x86_64")]
mod tiles;

use serde::{Deserialize, Serialize};

pub use gru::Gru;
pub use int8::{Int8, Rows};
pub use lanes::{Lanes, Segment};
pub use lstm::Lstm;
pub use quantised::{Int8Kernel, Quantised, round_columns};

/// A map whose weights are within ± this takes inputs of the same seven bits, which the fastest
/// kernel needs.
pub const NARROW: i8 = 63;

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

    pub(crate) fn span(self) -> usize {
        2 * self.radius + 1
    }

    pub(crate) fn scale(self) -> f32 {
        (self.width as f32).sqrt().recip()
    }

    /// Which of a head's biases `query` gives to `key`.
    pub(crate) fn position(self, query: usize, key: usize) -> usize {
        (key + self.radius).saturating_sub(query).min(2 * self.radius)
    }
}

/// A recurrent unit's state in one lane: its output, and whatever else it keeps.
#[derive(Clone, Copy)]
pub struct State<T> {
    pub output: T,
    pub memory: T,
}

/// One step of a recurrent unit, in one lane.
pub trait Cell: 'static {
    const NAME: &'static str;
    /// The width of the two affine maps, in hidden sizes.
    const GATES: usize;
    /// Whether the two maps are simply added, so that one gradient serves both.
    const SUMS_MAPS: bool;

    /// `gates` comes in as the map of the input, and leaves as what `backward` needs.
    fn forward(gates: &mut [f32], from_state: &[f32], before: State<&[f32]>, after: State<&mut [f32]>);

    /// The step when no backward pass will follow.
    fn infer(gates: &mut [f32], from_state: &[f32], before: State<&[f32]>, after: State<&mut [f32]>) {
        Self::forward(gates, from_state, before, after);
    }

    /// `gradient` comes in as that of the state after, and leaves as that of the state before, less
    /// what flows through the state's map. `gates` leaves as the gradient of the input's map.
    /// `d_from_state` is empty if the cell [sums its maps](Self::SUMS_MAPS).
    fn backward(
        gates: &mut [f32],
        d_from_state: &mut [f32],
        before: State<&[f32]>,
        memory_after: &[f32],
        gradient: State<&mut [f32]>,
    );
}

/// The machine's peak rate of int8 operations a second on one core, if judou has a way to measure it.
pub fn int8_peak() -> Option<f64> {
    #[cfg(target_arch = "x86_64")]
    return avx512::Vnni::detect().map(avx512::Vnni::peak);
    #[cfg(not(target_arch = "x86_64"))]
    None
}
