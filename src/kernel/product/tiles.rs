//! How a product is cut into tiles, whatever the instructions.

use super::inputs::{Form, Inputs};
use super::method::{Method, Tile, Vector};
use super::panels::Panels;
use super::wanted::{CACHE_LINE, Wanted};

/// Rows of inputs that stay in cache while the panels go by.
const BLOCK_ROWS: usize = 96;
pub const MOST_ROWS: usize = 8;

type Run = unsafe fn(&Band, &Pass, usize);

/// A kernel's [`run`] for each number of rows up to `rows`, and the width of its panels.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub runs: [Run; MOST_ROWS],
    pub rows: usize,
    pub columns: usize,
    pub words_per_fetch: usize,
}

/// The rows of one tile, with their units, and where their results start.
#[derive(Clone, Copy)]
pub struct Band {
    run: Run,
    inputs: [*const u32; MOST_ROWS],
    units: [f32; MOST_ROWS],
    out: *mut f32,
}

/// One panel, for all the bands.
pub struct Pass<'a> {
    panels: &'a Panels,
    panel: *const u32,
    column: usize,
    accumulate: bool,
}

/// Maps the chosen `rows` of `x`, and writes them to `out`, or adds them if `accumulate`.
///
/// # Safety
/// The processor must have the kernel's instructions, and the panels and the inputs be made for it.
pub unsafe fn multiply(
    tiling: &Tiling,
    panels: &Panels,
    x: &Inputs,
    rows: &[usize],
    out: &mut [f32],
    accumulate: bool,
    wanted: &mut Wanted,
) {
    assert_eq!(out.len(), rows.len() * panels.outputs);
    let fetched = panels.form.words / tiling.words_per_fetch * CACHE_LINE;
    let mut bands = Vec::with_capacity(rows.len().min(BLOCK_ROWS).div_ceil(tiling.rows));
    for (mut rows, out) in rows.chunks(BLOCK_ROWS).zip(out.chunks_mut(BLOCK_ROWS * panels.outputs)) {
        let (count, mut out) = (rows.len().div_ceil(tiling.rows), out.as_mut_ptr());
        bands.clear();
        for index in 0..count {
            // Six rows go faster as two threes than as a four and a two.
            let own = rows.split_off(..rows.len().div_ceil(count - index)).expect("so many are left");
            let (mut inputs, mut units) = ([std::ptr::null(); MOST_ROWS], [0.0; MOST_ROWS]);
            for (at, (words, unit)) in own.iter().map(|&row| x.row(row)).enumerate() {
                (inputs[at], units[at]) = (words.as_ptr(), unit);
            }
            bands.push(Band { run: tiling.runs[own.len() - 1], inputs, units, out });
            out = out.wrapping_add(own.len() * panels.outputs);
        }
        // With nothing else wanted, each tile fetches its share of the next panel.
        let share = 4 * panels.len / count;
        for (index, column) in (0..panels.outputs).step_by(tiling.columns).enumerate() {
            let panel = panels.panel(index).as_ptr_range();
            let pass = Pass { panels, panel: panel.start, column, accumulate };
            for (index, band) in bands.iter().enumerate() {
                let ahead = wanted.take(fetched).unwrap_or(panel.end.addr() + index * share);
                // SAFETY: by the caller. The band has its function's rows, and `out` has room for them.
                unsafe { (band.run)(band, &pass, ahead) };
            }
        }
    }
}

/// # Safety
/// The processor must have the method's instructions, the band `ROWS` rows, and the panel `VECTORS` vectors.
#[inline(always)]
pub unsafe fn run<M: Method, const ROWS: usize, const VECTORS: usize>(
    band: &Band,
    pass: &Pass,
    ahead: usize,
) {
    let &Panels { form: Form { words, .. }, survey, outputs, .. } = pass.panels;
    let inputs = *band.inputs.first_chunk().expect("no more than the most rows");
    let tile = Tile::<_, ROWS, VECTORS> { inputs, panel: pass.panel.cast(), words, survey, ahead };
    // SAFETY: by the caller.
    unsafe {
        let mut sums = [tile.panel.read_unaligned(); ROWS];
        M::add_sums(tile, &mut sums);
        let (column_units, bias) = (tile.weights(words), tile.weights(words + 1));
        for (sums, unit) in sums.iter_mut().zip(&band.units) {
            let unit = M::Vector::splat(unit.to_bits());
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = sum.to_floats().times(column_units[vector].times(unit)).plus(bias[vector]);
            }
        }
        if outputs - pass.column < VECTORS * M::Vector::LANES {
            let floats = sums;
            let floats = std::slice::from_raw_parts(floats.as_ptr().cast(), size_of_val(&floats) / 4);
            return store_part(floats, ROWS, band, pass);
        }
        let (out, accumulate) = (band.out.add(pass.column), pass.accumulate);
        for (row, sums) in sums.iter().enumerate() {
            for (vector, &sum) in sums.iter().enumerate() {
                let out = out.add(row * outputs).cast::<M::Vector>().add(vector);
                out.write_unaligned(if accumulate { sum.plus(out.read_unaligned()) } else { sum });
            }
        }
    }
}

/// For the last panel, if the map's columns do not fill it.
///
/// # Safety
/// The band must have so many `rows`.
#[inline(never)]
unsafe fn store_part(floats: &[f32], rows: usize, band: &Band, pass: &Pass) {
    let outputs = pass.panels.outputs;
    // SAFETY: by the caller.
    let out = unsafe { std::slice::from_raw_parts_mut(band.out, rows * outputs) };
    for (floats, out) in floats.chunks_exact(floats.len() / rows).zip(out.chunks_exact_mut(outputs)) {
        for (out, float) in out[pass.column..].iter_mut().zip(floats) {
            *out = if pass.accumulate { *out + float } else { *float };
        }
    }
}
