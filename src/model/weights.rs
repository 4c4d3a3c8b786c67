//! Weights as checkpoints hold them: int8, with one unit for each output or table row.

use bytes::Bytes;

use super::Error;
use super::checkpoint::{Checkpoint, NARROWING, Writer};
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

fn read_map(checkpoint: &Checkpoint, name: &str, inputs: usize, outputs: usize) -> Result<Quantised, Error> {
    let weights = checkpoint.bytes::<i8>(&format!("{name}.weight"), Some(&[inputs, outputs]))?;
    let floats = |part| checkpoint.values(&format!("{name}.{part}"), Some(&[outputs]));
    Ok(Quantised::new(weights, floats("unit")?, floats("bias")?))
}

pub fn read_layer(checkpoint: &Checkpoint, name: &str, shape: &LayerShape) -> Result<Vec<Quantised>, Error> {
    let read = |(index, &inputs): (usize, &usize)| {
        let (name, narrowing) = (format!("{name}.{index}"), format!("{name}.{index}{NARROWING}"));
        if !checkpoint.has(&format!("{narrowing}.bias")) {
            return read_map(checkpoint, &name, inputs, shape.outputs);
        }
        let rank = checkpoint.values::<f32>(&format!("{narrowing}.bias"), None)?.len();
        if !(1..=inputs).contains(&rank) {
            return Err(checkpoint.damaged(format!("{name} has a rank of {rank}")));
        }
        let first = read_map(checkpoint, &narrowing, inputs, rank)?;
        Ok(read_map(checkpoint, &name, rank, shape.outputs)?.after(first))
    };
    shape.inputs.iter().enumerate().map(read).collect()
}

/// A layer widened to f32 again, with its factored maps multiplied out, to train it further.
pub fn read_layer_floats(checkpoint: &Checkpoint, name: &str, shape: &LayerShape) -> Result<Vec<f32>, Error> {
    Ok(read_layer(checkpoint, name, shape)?.iter().flat_map(Quantised::to_floats).collect())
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
