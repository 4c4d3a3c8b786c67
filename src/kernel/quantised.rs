//! Affine maps with int8 weights.

use std::sync::OnceLock;

use bytes::Bytes;

use super::product::{self, Form, Inputs, Map, Packed, Wanted};

/// Rows that [`Quantised::apply`] rounds at a time, so that they are still in cache for the product.
const BLOCK_ROWS: usize = 96;

/// An affine map whose weights are int8, with one unit for each output. They are packed for this
/// processor on first use, so a network that is never run costs neither time nor memory.
pub struct Quantised {
    weights: Bytes,
    units: Vec<f32>,
    bias: Vec<f32>,
    packed: OnceLock<Packed>,
    /// In a factored map, the map that comes first and leaves fewer numbers for this one.
    narrowing: Option<Box<Quantised>>,
}

impl Quantised {
    /// `weights` are signed, and have a row for each input.
    pub fn new(weights: Bytes, units: Vec<f32>, bias: Vec<f32>) -> Self {
        Self { weights, units, bias, packed: OnceLock::new(), narrowing: None }
    }

    /// `narrowing` and then this map, as one.
    pub fn after(self, narrowing: Self) -> Self {
        assert!(narrowing.outputs() == self.inputs() && narrowing.narrowing.is_none());
        Self { narrowing: Some(narrowing.into()), ..self }
    }

    /// The maps of the first so many inputs and of the rest, whose sum this is. A factored map has none.
    pub fn split(&self, inputs: usize) -> Option<[Self; 2]> {
        let (cut, no_bias) = (inputs * self.outputs(), vec![0.0; self.outputs()]);
        let part = |weights, bias| Self::new(weights, self.units.clone(), bias);
        let parts =
            || [part(self.weights.slice(..cut), no_bias), part(self.weights.slice(cut..), self.bias.clone())];
        self.narrowing.is_none().then(parts)
    }

    /// A row of weights for each input, and then the bias.
    pub fn to_floats(&self) -> Vec<f32> {
        let weights = self.weights.iter().zip(self.units.iter().cycle());
        let mut own: Vec<f32> = weights.map(|(&weight, unit)| f32::from(weight as i8) * unit).collect();
        let Some(narrowing) = &self.narrowing else {
            own.extend(&self.bias);
            return own;
        };
        let mut whole = vec![0.0; self.inputs() * self.outputs()];
        whole.extend(&self.bias);
        for (row, factors) in
            whole.chunks_mut(self.outputs()).zip(narrowing.to_floats().chunks(narrowing.outputs()))
        {
            for (factor, weights) in factors.iter().zip(own.chunks(self.outputs())) {
                row.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += factor * weight);
            }
        }
        whole
    }

    fn packed(&self) -> &Packed {
        self.packed.get_or_init(|| {
            let map =
                Map { weights: bytemuck::cast_slice(&self.weights), units: &self.units, bias: &self.bias };
            product::kernels()
                .iter()
                .find_map(|kernel| kernel.pack(map))
                .expect("the last kernel takes any map")
        })
    }

    /// The part that the inputs meet.
    fn first(&self) -> &Self {
        self.narrowing.as_deref().unwrap_or(self)
    }

    pub fn inputs(&self) -> usize {
        self.first().weights.len() / self.first().outputs()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn bias(&self) -> &[f32] {
        &self.bias
    }

    pub(super) fn form(&self) -> Form {
        self.first().packed().form()
    }

    /// Rounds rows of inputs for this map.
    pub(super) fn round(&self, x: &[f32]) -> Inputs {
        let mut inputs = Inputs::new(self.form());
        self.first().packed().round(x, &mut inputs);
        inputs
    }

    pub(super) fn mapper(&self) -> Mapper<'_> {
        let rounded = Inputs::new(self.packed().form());
        Mapper {
            map: self,
            given: None,
            narrowed: Vec::new(),
            rounded,
            every_row: Vec::new(),
            wanted: Wanted::default(),
        }
    }

    /// Maps each row of `x`, and writes it to `out`, or adds it if `accumulate`.
    pub fn apply(&self, x: &[f32], out: &mut [f32], accumulate: bool) {
        let (mut mapper, rows) = (self.mapper(), std::array::from_fn::<_, BLOCK_ROWS, _>(|row| row));
        for (x, out) in x.chunks(BLOCK_ROWS * self.inputs()).zip(out.chunks_mut(BLOCK_ROWS * self.outputs()))
        {
            mapper.apply(x, &rows[..x.len() / self.inputs()], out, accumulate);
        }
    }
}

/// A map with room to work in, for use again and again.
pub struct Mapper<'a> {
    /// What the next product is to fetch into the cache.
    pub wanted: Wanted,
    map: &'a Quantised,
    given: Option<Inputs>,
    narrowed: Vec<f32>,
    rounded: Inputs,
    every_row: Vec<usize>,
}

impl Mapper<'_> {
    /// Maps the chosen `rows` of `x`, and writes them to `out`, or adds them if `accumulate`.
    pub fn multiply(&mut self, x: &Inputs, rows: &[usize], out: &mut [f32], accumulate: bool) {
        let (mut x, mut rows) = (x, rows);
        if let Some(narrowing) = &self.map.narrowing {
            self.narrowed.resize(rows.len() * narrowing.outputs(), 0.0);
            narrowing.packed().multiply(x, rows, &mut self.narrowed, false, &mut self.wanted);
            self.map.packed().round(&self.narrowed, &mut self.rounded);
            self.every_row.extend(self.every_row.len()..rows.len());
            (x, rows) = (&self.rounded, &self.every_row[..rows.len()]);
        }
        self.map.packed().multiply(x, rows, out, accumulate, &mut self.wanted);
        self.wanted.clear();
    }

    /// The same, for an `x` that is not yet rounded.
    pub fn apply(&mut self, x: &[f32], rows: &[usize], out: &mut [f32], accumulate: bool) {
        let mut given = self.given.take().unwrap_or_else(|| Inputs::new(self.map.form()));
        self.map.first().packed().round(x, &mut given);
        self.multiply(&given, rows, out, accumulate);
        self.given = Some(given);
    }
}
