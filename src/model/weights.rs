//! Weights as checkpoints hold them: int8, with one unit for each output or table row.

use bytes::Bytes;

use super::Error;
use super::checkpoint::{Checkpoint, Writer};
use crate::kernel::{LayerShape, Quantised, Rows, round_columns};

fn unit_for(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(1e-12, |top, value| value.abs().max(top)) / f32::from(i8::MAX)
}

/// `limit` gives the largest weight of each map.
pub fn write_layer(
    writer: &mut Writer,
    name: &str,
    shape: &LayerShape,
    values: &[f32],
    limit: impl Fn(usize) -> i8,
) {
    let outputs = shape.outputs;
    for (index, (first, inputs)) in shape.maps().enumerate() {
        let (matrix, bias) = values[first * outputs..][..(inputs + 1) * outputs].split_at(inputs * outputs);
        let (bytes, units) = round_columns(matrix, outputs, limit(index));
        writer.add(&format!("{name}.{index}.weight"), &[inputs, outputs], &bytes);
        writer.add(&format!("{name}.{index}.unit"), &[outputs], &units);
        writer.add(&format!("{name}.{index}.bias"), &[outputs], bias);
    }
}

/// Calls `take(weights, units, bias)` for each of a layer's maps.
fn read_maps<T>(
    checkpoint: &Checkpoint,
    name: &str,
    shape: &LayerShape,
    take: impl Fn(Bytes, Vec<f32>, Vec<f32>) -> T,
) -> Result<Vec<T>, Error> {
    let read = |(index, &inputs): (usize, &usize)| {
        let weights =
            checkpoint.bytes::<i8>(&format!("{name}.{index}.weight"), Some(&[inputs, shape.outputs]))?;
        let floats = |part| checkpoint.values(&format!("{name}.{index}.{part}"), Some(&[shape.outputs]));
        Ok(take(weights, floats("unit")?, floats("bias")?))
    };
    shape.inputs.iter().enumerate().map(read).collect()
}

pub fn read_layer(checkpoint: &Checkpoint, name: &str, shape: &LayerShape) -> Result<Vec<Quantised>, Error> {
    read_maps(checkpoint, name, shape, Quantised::new)
}

/// A layer widened to f32 again, to train it further.
pub fn read_layer_floats(checkpoint: &Checkpoint, name: &str, shape: &LayerShape) -> Result<Vec<f32>, Error> {
    let maps = read_maps(checkpoint, name, shape, |weights, units, bias| {
        let matrix =
            weights.iter().zip(units.iter().cycle()).map(|(&weight, unit)| f32::from(weight as i8) * unit);
        matrix.chain(bias).collect::<Vec<f32>>()
    });
    Ok(maps?.concat())
}

/// A table of embeddings.
pub trait Embeddings: Sync {
    fn width(&self) -> usize;

    fn copy_row(&self, row: usize, out: &mut [f32]);
}

impl Embeddings for Rows {
    fn width(&self) -> usize {
        self.width
    }

    fn copy_row(&self, row: usize, out: &mut [f32]) {
        out.copy_from_slice(self.row(row));
    }
}

/// Embeddings read in place from a checkpoint.
pub struct Table {
    values: Bytes,
    units: Bytes,
    width: usize,
}

impl Table {
    pub fn write(writer: &mut Writer, name: &str, table: &Rows) {
        let rows = || table.values.chunks_exact(table.width);
        let units: Vec<f32> = rows().map(|row| unit_for(row.iter().copied())).collect();
        let bytes: Vec<i8> = rows()
            .zip(&units)
            .flat_map(|(row, unit)| row.iter().map(move |value| (value / unit).round() as i8))
            .collect();
        writer.add(&format!("{name}.weight"), &[units.len(), table.width], &bytes);
        writer.add(&format!("{name}.unit"), &[units.len()], &units);
    }

    pub fn read(checkpoint: &Checkpoint, name: &str, rows: usize, width: usize) -> Result<Self, Error> {
        let values = checkpoint.bytes::<i8>(&format!("{name}.weight"), Some(&[rows, width]))?;
        Ok(Self { values, units: checkpoint.bytes::<f32>(&format!("{name}.unit"), Some(&[rows]))?, width })
    }

    pub fn to_floats(&self) -> Rows {
        let mut table = Rows::zeros(self.values.len() / self.width, self.width);
        table.values.chunks_exact_mut(self.width).enumerate().for_each(|(row, out)| self.copy_row(row, out));
        table
    }
}

impl Embeddings for Table {
    fn width(&self) -> usize {
        self.width
    }

    fn copy_row(&self, row: usize, out: &mut [f32]) {
        let unit = f32::from_le_bytes(self.units.as_chunks().0[row]);
        let bytes = &self.values[row * self.width..][..self.width];
        out.iter_mut().zip(bytes).for_each(|(out, &byte)| *out = f32::from(byte as i8) * unit);
    }
}
