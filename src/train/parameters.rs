//! A network's weights while it trains, as the host holds them.

use rand::Rng;

use crate::kernel::{LayerShape, NARROW, Rows};
use crate::model::checkpoint::Writer;
use crate::model::weights::{self, Table};

/// Every network's first table embeds characters and its second embeds pairs. These feed the first
/// layer. A third belongs to a loss.
pub const INPUT_TABLES: usize = 2;
pub const PAIRS: usize = 1;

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

    /// Multiplies the pair embeddings.
    pub fn shrink_pairs(&mut self, factor: f32) {
        // Zeros are quick to compute with, and the denormal numbers on the way to them are slow.
        let shrunk = |value: f32| if value.abs() < 1e-10 { 0.0 } else { value * factor };
        self.tables[PAIRS].1.values.iter_mut().for_each(|value| *value = shrunk(*value));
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
