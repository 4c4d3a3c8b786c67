//! The weights as one step's graphs see them, and the gradients that come back.

use candle_core::backprop::GradStore;
use candle_core::{Device, Error, Result, Tensor, Var};
use rayon::prelude::*;

use super::parameters::{INPUT_TABLES, Layer, Parameters};
use crate::kernel::{LayerShape, Rows};

/// Stands for an embedding of zeros. Candle's `index_select` reads it so too.
pub const NO_ROW: u32 = u32::MAX;

/// One embedding in each row of a network's input.
pub struct Lookup {
    pub table: usize,
    /// For each row of the input, the row of the table.
    pub rows: Vec<u32>,
    /// Where in a row of the input it starts. [`Leaves::embed`] fills this in.
    pub column: usize,
}

/// A network's input before its embeddings are looked up. Each row is some embeddings, then features.
pub struct Inputs {
    lookups: Vec<Lookup>,
    features: Rows,
}

impl Inputs {
    /// Rows of zeros, each with an embedding from each of `tables`.
    pub fn new(rows: usize, tables: &[usize], features: usize) -> Self {
        let lookups = tables.iter().map(|&table| Lookup { table, rows: vec![NO_ROW; rows], column: 0 });
        Self { lookups: lookups.collect(), features: Rows::zeros(rows, features) }
    }

    pub fn set(&mut self, row: usize, embeddings: impl IntoIterator<Item = Option<u32>>, features: &[f32]) {
        let lookups = self.lookups.iter_mut().zip(embeddings);
        lookups.for_each(|(lookup, embedding)| lookup.rows[row] = embedding.unwrap_or(NO_ROW));
        self.features.row_mut(row).copy_from_slice(features);
    }
}

/// A network's input, as a variable of its graph.
pub struct Embedded {
    variable: Var,
    lookups: Vec<Lookup>,
}

impl Embedded {
    pub fn tensor(&self) -> Tensor {
        self.variable.as_tensor().clone()
    }
}

/// The rows of the output table that a loss used, and their gradients.
pub struct Members {
    pub rows: Vec<u32>,
    pub gradients: Rows,
}

/// One worker's gradients of the loss summed over its characters.
pub struct Gradients {
    pub loss: f64,
    pub characters: usize,
    /// In the order of [`Parameters::layers`].
    pub layers: Vec<Tensor>,
    pub inputs: Tensor,
    pub lookups: Vec<Lookup>,
    pub members: Option<Members>,
}

/// The layers as variables, which all the workers of a step share.
pub struct Leaves<'a> {
    parameters: &'a Parameters,
    variables: Vec<Var>,
    /// The input tables, if a device holds them.
    tables: Option<&'a [Tensor]>,
}

impl<'a> Leaves<'a> {
    pub fn on_host(parameters: &'a Parameters) -> Result<Self> {
        let variable = |Layer { values, shape, .. }: &Layer| {
            Var::from_slice(values, (shape.rows(), shape.outputs), &Device::Cpu)
        };
        let variables = parameters.layers.par_iter().map(variable).collect::<Result<_>>()?;
        Ok(Self { parameters, variables, tables: None })
    }

    /// Of `parameters`, only the names, the shapes and the output table are read.
    pub fn on_device(parameters: &'a Parameters, layers: &[Var], tables: &'a [Tensor]) -> Self {
        Self { parameters, variables: layers.to_vec(), tables: Some(tables) }
    }

    pub fn device(&self) -> &Device {
        self.variables[0].device()
    }

    /// The table of a factored softmax. That loss is computed on the host, so its table stays there.
    pub fn output_table(&self) -> &Rows {
        &self.parameters.tables[INPUT_TABLES].1
    }

    /// The weights of a layer, as [`Graph`](super::graph::Graph) takes them.
    pub fn weights(&self, name: &str, shape: LayerShape) -> Result<(Tensor, LayerShape)> {
        let index =
            self.parameters.layers.iter().position(|layer| layer.name == name && layer.shape == shape);
        let index = index.ok_or_else(|| Error::msg(format!("there is no layer {name}")))?;
        Ok((self.variables[index].as_tensor().clone(), shape))
    }

    pub fn embed(&self, Inputs { mut lookups, features }: Inputs) -> Result<Embedded> {
        let (rows, mut embedded) = (lookups[0].rows.len(), 0);
        for lookup in &mut lookups {
            lookup.column = embedded;
            embedded += self.parameters.tables[lookup.table].1.width;
        }
        let variable = if let Some(tables) = self.tables {
            let select = |lookup: &Lookup| {
                tables[lookup.table].index_select(&Tensor::new(&lookup.rows[..], self.device())?, 0)
            };
            let features = (features.width > 0).then(|| features.into_tensor(self.device()));
            let parts = lookups.iter().map(select).chain(features).collect::<Result<Vec<_>>>()?;
            Var::from_tensor(&Tensor::cat(&parts, 1)?)?
        } else {
            let mut inputs = Rows::zeros(rows, embedded + features.width);
            for (row, input) in inputs.values.chunks_exact_mut(inputs.width).enumerate() {
                for lookup in lookups.iter().filter(|lookup| lookup.rows[row] != NO_ROW) {
                    let embedding = self.parameters.tables[lookup.table].1.row(lookup.rows[row] as usize);
                    input[lookup.column..][..embedding.len()].copy_from_slice(embedding);
                }
                input[embedded..].copy_from_slice(features.row(row));
            }
            Var::from_vec(inputs.values, (rows, inputs.width), &Device::Cpu)?
        };
        Ok(Embedded { variable, lookups })
    }

    /// What a backward pass left in `store`. The caller adds what it knows of the loss.
    pub fn gradients(&self, inputs: Embedded, store: &GradStore) -> Result<Gradients> {
        // Some candle operations cut the gradient without a word, so a missing one is an error.
        let gradient = |variable: &Var, name: &str| {
            store
                .get(variable)
                .map(Tensor::detach)
                .ok_or_else(|| Error::msg(format!("{name} got no gradient")))
        };
        let layers = self.variables.iter().zip(&self.parameters.layers);
        Ok(Gradients {
            loss: 0.0,
            characters: 0,
            layers: layers.map(|(variable, layer)| gradient(variable, &layer.name)).collect::<Result<_>>()?,
            inputs: gradient(&inputs.variable, "the input")?,
            lookups: inputs.lookups,
            members: None,
        })
    }
}
