//! The same updates as tensor operations, for weights and state that stay on a device.

use candle_core::{DType, Device, Result, Tensor, Var};

use super::{EPSILON, MOMENTUM, Moments, ROW_DECAY, ROW_EPSILON, State, Step, VARIANCE_DECAY, muon};
use crate::kernel::LayerShape;
use crate::train::leaves::{Gradients, Leaves, NO_ROW};
use crate::train::parameters::{INPUT_TABLES, Layer, PAIRS, Parameters};

/// The gradients of one table row are summed this many at a time.
const FAN_IN: usize = 8;

pub struct Resident {
    layers: Vec<Var>,
    moments: Vec<Moments<Tensor>>,
    tables: Vec<Tensor>,
    row_squares: Vec<Tensor>,
}

impl Resident {
    pub fn new(State { parameters, moments, row_squares }: &State, device: &Device) -> Result<Self> {
        let upload = |values: &[f32], width: usize| {
            // Nothing can be selected from a table without rows, so it gets one that is never used.
            let zeros = vec![0.0; width];
            Tensor::from_slice(if values.is_empty() { &zeros } else { values }, ((), width), device)
        };
        let mut resident =
            Self { layers: Vec::new(), moments: Vec::new(), tables: Vec::new(), row_squares: Vec::new() };
        for (Layer { values, shape, .. }, Moments { mean, square }) in parameters.layers.iter().zip(moments) {
            let [values, mean, square] = [values, mean, square].map(|part| upload(part, shape.outputs));
            resident.layers.push(Var::from_tensor(&values?)?);
            resident.moments.push(Moments { mean: mean?, square: square? });
        }
        for ((_, table), squares) in parameters.tables[..INPUT_TABLES].iter().zip(row_squares) {
            resident.tables.push(upload(&table.values, table.width)?);
            resident.row_squares.push(upload(squares, 1)?);
        }
        Ok(resident)
    }

    pub fn copy_to(&self, State { parameters, moments, row_squares }: &mut State) -> Result<()> {
        let layers = parameters.layers.iter_mut().map(|layer| &mut layer.values);
        let tables = parameters.tables.iter_mut().map(|(_, table)| &mut table.values);
        let moments = moments.iter_mut().zip(&self.moments);
        let mut pairs = layers
            .zip(self.layers.iter().map(Var::as_tensor))
            .chain(tables.zip(&self.tables))
            .chain(row_squares.iter_mut().zip(&self.row_squares))
            .chain(
                moments
                    .flat_map(|(host, own)| [(&mut host.mean, &own.mean), (&mut host.square, &own.square)]),
            )
            .filter(|(values, _)| !values.is_empty());
        pairs.try_for_each(|(values, tensor)| tensor.flatten_all()?.to_vec1().map(|own| *values = own))
    }

    pub fn leaves<'a>(&'a self, parameters: &'a Parameters) -> Leaves<'a> {
        Leaves::on_device(parameters, &self.layers, &self.tables)
    }

    pub fn update_layers(&mut self, layers: &[Layer], shares: &[Gradients], mut step: Step) -> Result<()> {
        let sum = |layer: usize| {
            shares[1..]
                .iter()
                .try_fold(shares[0].layers[layer].clone(), |sum, share| sum + &share.layers[layer])
        };
        let sums = (0..layers.len()).map(sum).collect::<Result<Vec<_>>>()?;
        let squares = sums.iter().map(|sum| sum.sqr()?.sum_all()).collect::<Result<Vec<_>>>()?;
        step.clip(Tensor::stack(&squares, 0)?.sum_all()?.to_scalar()?);

        for (index, (sum, moments)) in sums.into_iter().zip(&mut self.moments).enumerate() {
            let gradient = times(&sum, step.scale)?;
            let update = match index < step.muon_layers {
                true => step.muon_and_adam(moments, &gradient, &layers[index].shape)?,
                false => step.adam_update(moments, &gradient)?,
            };
            let weights = &self.layers[index];
            weights.set(&(times(&weights.detach(), step.shrink)? - update)?)?;
        }
        Ok(())
    }

    pub fn update_tables(&mut self, shares: &[Gradients], rate: f32) -> Result<()> {
        for (index, (table, squares)) in self.tables.iter_mut().zip(&mut self.row_squares).enumerate() {
            let ((rows, width), mut parts, mut used) = (table.dims2()?, Vec::new(), Vec::new());
            for share in shares {
                for lookup in share.lookups.iter().filter(|lookup| lookup.table == index) {
                    parts.push(share.inputs.narrow(1, lookup.column, width)?.contiguous()?);
                    used.extend(&lookup.rows);
                }
            }
            let Some(gradient) = sum_by_row(Tensor::cat(&parts, 0)?, used, rows)? else { continue };
            let new = gradient.sqr()?.mean_keepdim(1)?;
            *squares = new.gt(0.0)?.where_cond(&(times(squares, ROW_DECAY)? + new)?, squares)?;
            let strides = times(&(squares.sqrt()? + f64::from(ROW_EPSILON))?.recip()?, rate)?;
            *table = (&*table - gradient.broadcast_mul(&strides)?)?;
        }
        Ok(())
    }

    pub fn shrink_pairs(&mut self, factor: f32) -> Result<()> {
        times(&self.tables[PAIRS], factor).map(|shrunk| self.tables[PAIRS] = shrunk)
    }
}

impl Step {
    fn adam_update(self, moments: &mut Moments<Tensor>, gradient: &Tensor) -> Result<Tensor> {
        moments.mean = blend(&moments.mean, gradient, MOMENTUM)?;
        moments.square = blend(&moments.square, &gradient.sqr()?, VARIANCE_DECAY)?;
        times(&(&moments.mean / (moments.square.sqrt()? + f64::from(EPSILON))?)?, self.rate * self.correction)
    }

    /// Muon's update for each of a layer's matrices, and Adam's for the bias row below it.
    fn muon_and_adam(
        self,
        moments: &mut Moments<Tensor>,
        gradient: &Tensor,
        shape: &LayerShape,
    ) -> Result<Tensor> {
        let adam = self.adam_update(moments, gradient)?;
        let ahead = blend(&moments.mean, gradient, MOMENTUM)?;
        // Candle multiplies bf16 on a GPU only.
        let half = if gradient.device().is_cpu() { DType::F16 } else { DType::BF16 };
        let (gate, mut updates) = (muon::gate_width(shape), Vec::new());
        for (first, rows) in shape.maps() {
            if rows > 0 {
                let gates = ahead.narrow(0, first, rows)?.reshape((rows, (), gate))?.transpose(0, 1)?;
                let gates = muon::orthogonalise_stack(
                    &gates.contiguous()?,
                    if self.fast { half } else { DType::F32 },
                )?;
                let matrix = gates.transpose(0, 1)?.reshape((rows, ()))?;
                updates.push(times(&matrix, self.rate * muon::adam_like_size(rows, gate))?);
            }
            updates.push(adam.narrow(0, first + rows, 1)?);
        }
        Tensor::cat(&updates, 0)
    }
}

fn times(x: &Tensor, factor: f32) -> Result<Tensor> {
    x * f64::from(factor)
}

fn blend(old: &Tensor, new: &Tensor, kept: f32) -> Result<Tensor> {
    times(old, kept)? + times(new, 1.0 - kept)?
}

/// For each of `count` rows, the sum of the `parts` that `rows` gives to it; `None` if it gives none.
/// This gathers in rounds, because candle's scattering sum visits one part at a time on a GPU.
fn sum_by_row(mut parts: Tensor, rows: Vec<u32>, count: usize) -> Result<Option<Tensor>> {
    let select =
        |parts: &Tensor, places: &[u32]| parts.index_select(&Tensor::new(places, parts.device())?, 0);
    let mut uses: Vec<(u32, u32)> = rows.into_iter().zip(0..).filter(|used| used.0 != NO_ROW).collect();
    if uses.is_empty() {
        return Ok(None);
    }
    uses.sort_unstable();
    while uses.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        let (mut places, mut sums) = (Vec::new(), Vec::new());
        for group in uses.chunk_by(|a, b| a.0 == b.0).flat_map(|same_row| same_row.chunks(FAN_IN)) {
            sums.push((group[0].0, sums.len() as u32));
            places.extend(group.iter().map(|used| used.1).chain([NO_ROW; FAN_IN]).take(FAN_IN));
        }
        parts = select(&parts, &places)?.reshape((sums.len(), FAN_IN, ()))?.sum(1)?;
        uses = sums;
    }
    let mut places = vec![NO_ROW; count];
    uses.into_iter().for_each(|(row, place)| places[row as usize] = place);
    select(&parts, &places).map(Some)
}
