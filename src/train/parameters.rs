//! A network's weights while it trains. They live on the host, whichever device computes gradients.

use candle_core::backprop::GradStore;
use candle_core::{Device, Result, Tensor, Var};
use rand::Rng;

use crate::kernel::{LayerShape, NARROW, Rows};
use crate::model::checkpoint::Writer;
use crate::model::weights::{self, Table};

#[derive(Clone)]
pub struct Layer {
    pub name: String,
    pub shape: LayerShape,
    pub values: Vec<f32>,
}

impl Layer {
    /// Weights that keep the variance of their input about level, and biases of zero.
    pub fn random(name: &str, shape: LayerShape, random: &mut impl Rng) -> Self {
        let mut values = vec![0.0; shape.rows() * shape.outputs];
        for (first, inputs) in shape.maps() {
            let bound = (2.0 / inputs as f32).sqrt();
            values[first * shape.outputs..][..inputs * shape.outputs]
                .fill_with(|| random.random_range(-bound..bound));
        }
        Self { name: name.into(), shape, values }
    }
}

#[derive(Clone, Default)]
pub struct Parameters {
    pub layers: Vec<Layer>,
    /// Embedding tables by name. A step changes only the rows that it used.
    pub tables: Vec<(String, Rows)>,
}

impl Parameters {
    pub fn count(&self) -> usize {
        let layers = self.layers.iter().map(|layer| layer.values.len());
        layers.chain(self.tables.iter().map(|(_, table)| table.values.len())).sum()
    }

    /// Adds everything to a checkpoint, in int8.
    pub fn write(&self, writer: &mut Writer) {
        for (index, layer) in self.layers.iter().enumerate() {
            // Embeddings come in and logits go out in such uneven sizes that they need all eight bits.
            let is_outer =
                |map: usize| (index == 0 && map.is_multiple_of(2)) || index + 1 == self.layers.len();
            let limit = |map| if is_outer(map) { i8::MAX } else { NARROW };
            weights::write_layer(writer, &layer.name, &layer.shape, &layer.values, limit);
        }
        self.tables.iter().for_each(|(name, table)| Table::write(writer, name, table));
    }
}

/// The layers as variables of one worker's graph.
pub struct Leaves<'a> {
    layers: &'a [Layer],
    variables: Vec<Var>,
}

impl<'a> Leaves<'a> {
    pub fn new(parameters: &'a Parameters, device: &Device) -> Result<Self> {
        let upload =
            |layer: &Layer| Var::from_slice(&layer.values, (layer.shape.rows(), layer.shape.outputs), device);
        Ok(Self {
            layers: &parameters.layers,
            variables: parameters.layers.iter().map(upload).collect::<Result<_>>()?,
        })
    }

    /// The weights of a layer, as [`Graph`](super::graph::Graph) takes them.
    pub fn weights(&self, name: &str, shape: LayerShape) -> Result<(Tensor, LayerShape)> {
        let index = self.layers.iter().position(|layer| layer.name == name && layer.shape == shape);
        let index = index.ok_or_else(|| candle_core::Error::msg(format!("there is no layer {name}")))?;
        Ok((self.variables[index].as_tensor().clone(), shape))
    }

    /// Some candle operations cut the gradient without a word, so a missing one is an error.
    pub fn gradients(&self, store: &GradStore) -> Result<Vec<Vec<f32>>> {
        let download = |(variable, layer): (&Var, &Layer)| match store.get(variable) {
            Some(gradient) => gradient.flatten_all()?.to_vec1(),
            None => candle_core::bail!("layer {} got no gradient", layer.name),
        };
        self.variables.iter().zip(self.layers).map(download).collect()
    }
}

/// A row of a table that was used, and where in [`Gradients::embeddings`] its gradient starts.
#[derive(Clone, Copy)]
pub struct Use {
    pub row: u32,
    pub offset: u32,
}

/// One worker's gradients of the loss summed over its characters.
#[derive(Default)]
pub struct Gradients {
    pub loss: f64,
    pub characters: usize,
    /// In the order of [`Parameters::layers`].
    pub layers: Vec<Vec<f32>>,
    pub embeddings: Vec<f32>,
    /// In the order of [`Parameters::tables`].
    pub uses: Vec<Vec<Use>>,
}
