//! Muon or AdamW for the layers, and Adagrad with one rate a row for the embedding tables.

mod device;
mod host;
mod muon;

use candle_core::{Device, Result};
use serde::{Deserialize, Serialize};

use super::graph::Kernels;
use super::parameters::INPUT_TABLES;
use super::{Gradients, Leaves, Parameters, Settings};
use device::Resident;

const MOMENTUM: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.99;
const EPSILON: f32 = 1e-9;
/// The largest norm of the gradient of the loss per character.
const CLIP: f32 = 0.5;
/// Keeps a row's first step small when its gradient is.
const FIRST_ROW_SQUARES: f32 = 1e-4;
/// Adagrad alone would bring common rows to a halt.
const ROW_DECAY: f32 = 0.999;
const ROW_EPSILON: f32 = 1e-6;
/// Shrinking a whole table costs far more than updating the rows in use, so it is done this seldom.
const STEPS_PER_SHRINKING: u64 = 32;
/// A shorter epoch counts as this long, or on a small text no pair could be learnt at all.
const MIN_EPOCH_STEPS: f32 = 200.0;

/// How the matrices of every layer but the last are updated. Biases and the last layer use AdamW.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Muon,
    AdamW,
}

/// The running means of a layer's gradient and of its square.
struct Moments<T> {
    mean: T,
    square: T,
}

/// All that changes from step to step.
struct State {
    parameters: Parameters,
    moments: Vec<Moments<Vec<f32>>>,
    /// For each table, the decaying sum of each row's mean squared gradient.
    row_squares: Vec<Vec<f32>>,
}

/// What one step does to the layers.
#[derive(Clone, Copy)]
struct Step {
    /// Turns a summed gradient into a mean, and clips it.
    scale: f32,
    rate: f32,
    /// Adam's correction for moments that started at zero.
    correction: f32,
    shrink: f32,
    /// Muon updates the matrices of so many layers, from the first.
    muon_layers: usize,
    /// Muon's products may be in half precision.
    fast: bool,
}

impl Step {
    /// `squares` is the squared norm of the summed gradient.
    fn clip(&mut self, squares: f32) {
        self.scale *= (CLIP / (self.scale * squares.sqrt())).min(1.0);
    }
}

/// A network's weights, and what their updates remember.
pub struct Optimiser<'a> {
    settings: &'a Settings,
    steps_per_epoch: f32,
    host: State,
    /// While a device holds the layers and the input tables, the host's copies of them are stale.
    resident: Option<Resident>,
}

impl<'a> Optimiser<'a> {
    pub fn new(parameters: Parameters, settings: &'a Settings, steps_per_epoch: f64) -> Self {
        let sizes = parameters.layers.iter().map(|layer| layer.values.len());
        let moments = sizes.map(|size| Moments { mean: vec![0.0; size], square: vec![0.0; size] }).collect();
        let row_squares =
            parameters.tables.iter().map(|(_, table)| vec![FIRST_ROW_SQUARES; table.count()]).collect();
        let host = State { parameters, moments, row_squares };
        Self { settings, steps_per_epoch: steps_per_epoch as f32, host, resident: None }
    }

    /// From now on, weights and state leave `device` only when they are asked for.
    pub fn move_to(&mut self, device: &Device) -> Result<()> {
        self.resident = Some(Resident::new(&self.host, device)?);
        Ok(())
    }

    pub fn leaves(&self) -> Result<Leaves<'_>> {
        match &self.resident {
            Some(resident) => Ok(resident.leaves(&self.host.parameters)),
            None => Leaves::on_host(&self.host.parameters),
        }
    }

    fn fetch(&mut self) -> Result<&mut State> {
        self.resident.iter().try_for_each(|resident| resident.copy_to(&mut self.host))?;
        Ok(&mut self.host)
    }

    pub fn parameters(&mut self) -> Result<&Parameters> {
        Ok(&self.fetch()?.parameters)
    }

    /// Everything that a resumed run needs, in a fixed order. Restore it before [`move_to`](Self::move_to).
    pub fn state(&mut self) -> Result<impl Iterator<Item = &mut Vec<f32>>> {
        let State { parameters, moments, row_squares } = self.fetch()?;
        let layers = parameters.layers.iter_mut().map(|layer| &mut layer.values);
        let tables = parameters.tables.iter_mut().map(|(_, table)| &mut table.values);
        let moments = moments.iter_mut().flat_map(|Moments { mean, square }| [mean, square]);
        Ok(layers.chain(tables).chain(moments).chain(row_squares))
    }

    /// Takes step number `number`, from 0, at `pace` times the full learning rates.
    pub fn update(&mut self, shares: &[Gradients], number: u64, pace: f32) -> Result<()> {
        let (settings, State { parameters, moments, row_squares }) = (self.settings, &mut self.host);
        let unbias = |decay: f32| 1.0 - decay.powf((number + 1) as f32);
        let (rate, table_rate) = (pace * settings.learning_rate, pace * settings.embedding_rate);
        let step = Step {
            scale: (shares.iter().map(|share| share.characters).sum::<usize>().max(1) as f32).recip(),
            rate,
            correction: unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM),
            shrink: 1.0 - rate * settings.weight_decay,
            muon_layers: if settings.optimiser == Method::Muon { parameters.layers.len() - 1 } else { 0 },
            fast: settings.kernels == Kernels::Fast,
        };
        let epochs = pace * STEPS_PER_SHRINKING as f32 / self.steps_per_epoch.max(MIN_EPOCH_STEPS);
        let is_due = settings.pair_decay > 0.0 && (number + 1).is_multiple_of(STEPS_PER_SHRINKING);
        let pair_factor = is_due.then(|| (-settings.pair_decay * epochs).exp());

        if let Some(resident) = &mut self.resident {
            resident.update_layers(&parameters.layers, shares, step)?;
            resident.update_tables(shares, table_rate)?;
            pair_factor.into_iter().try_for_each(|factor| resident.shrink_pairs(factor))?;
        } else {
            host::update_layers(&mut parameters.layers, moments, shares, step)?;
            host::update_input_tables(&mut parameters.tables, row_squares, shares, table_rate)?;
            pair_factor.into_iter().for_each(|factor| parameters.shrink_pairs(factor));
        }
        if let Some((_, table)) = parameters.tables.get_mut(INPUT_TABLES) {
            let members = shares.iter().filter_map(|share| share.members.as_ref());
            let uses = members.flat_map(|members| {
                members.rows.iter().copied().zip(members.gradients.values.chunks_exact(table.width))
            });
            let uses = uses.collect();
            host::update_table(table, &mut row_squares[INPUT_TABLES], uses, table_rate);
        }
        Ok(())
    }
}
