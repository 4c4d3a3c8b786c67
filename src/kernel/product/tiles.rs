//! How a product is cut into tiles, whatever the instructions.
//!
//! The instructions multiply 32-bit words, each of a few inputs, into 32-bit sums. The weights are
//! packed into panels a few vectors wide. A panel has a row of starting sums, a row for each word,
//! a row of units and a row of biases. A tile is a few rows of inputs times one panel, and keeps
//! its sums in registers.

use crate::kernel::rounding::{ByteRows, NARROW, Rounding};

/// Rows of inputs that stay in cache while the panels go by.
const BLOCK_ROWS: usize = 48;
const CACHE_LINE: usize = 64;

/// A register of 32-bit lanes, whose floats are kept as bits.
///
/// # Safety
/// Each function needs the processor to have the vector's instructions.
pub trait Vector: Copy {
    const LANES: usize = size_of::<Self>() / 4;
    /// The inputs in a word: four bytes, or two 16-bit halves.
    const PER_WORD: usize = 4;
    /// Whether `dot` takes inputs with their sign, and the largest that it takes.
    const SIGNED: bool;
    const LIMIT: i8;

    unsafe fn splat(word: u32) -> Self;
    /// Adds to each lane the products of its inputs and its weights.
    unsafe fn dot(self, inputs: Self, weights: Self) -> Self;
    unsafe fn to_floats(self) -> Self;
    unsafe fn times(self, floats: Self) -> Self;
    unsafe fn plus(self, floats: Self) -> Self;
}

/// One tile's operands: rows of arranged inputs `stride` apart, and a panel of `words` words.
#[derive(Clone, Copy)]
pub struct Tile<V, const VECTORS: usize> {
    inputs: *const u32,
    stride: usize,
    panel: *const [V; VECTORS],
    pub words: usize,
}

impl<V: Vector, const VECTORS: usize> Tile<V, VECTORS> {
    /// # Safety
    /// The row and the word must be in the tile.
    #[inline(always)]
    pub unsafe fn input(self, row: usize, word: usize) -> V {
        // SAFETY: by the caller.
        unsafe { V::splat(*self.inputs.add(row * self.stride + word)) }
    }

    /// # Safety
    /// The word must be in the panel.
    #[inline(always)]
    pub unsafe fn weights(self, word: usize) -> [V; VECTORS] {
        // SAFETY: by the caller.
        unsafe { self.panel.add(1 + word).read_unaligned() }
    }

    /// Adds the products of one word of each row with that of the panel.
    ///
    /// # Safety
    /// The rows and the word must be in the tile.
    #[inline(always)]
    pub unsafe fn add_word<const ROWS: usize>(self, sums: &mut [[V; VECTORS]; ROWS], word: usize) {
        // SAFETY: by the caller.
        unsafe {
            let weights = self.weights(word);
            for (row, sums) in sums.iter_mut().enumerate() {
                let input = self.input(row, word);
                for (sum, &weights) in sums.iter_mut().zip(&weights) {
                    *sum = sum.dot(input, weights);
                }
            }
        }
    }
}

/// A way to work out a tile's sums. They may be off by a constant for each column.
///
/// # Safety
/// Given a panel of `words` words, `add_sums` must read no more of a row than `arrange_inputs`
/// makes of so many.
pub unsafe trait Method {
    type Vector: Vector;
    const SIGNED: bool = Self::Vector::SIGNED;
    const NARROW_ONLY: bool = false;
    /// A panel's words are padded to a multiple of this.
    const WORD_GROUP: usize = 1;

    /// What is added to each weight of a word.
    #[inline(always)]
    fn shift(_word: usize, _words: usize) -> i8 {
        0
    }

    /// Appends a row of inputs, as `add_sums` reads it.
    #[inline(always)]
    fn arrange_inputs(row: &[u32], arranged: &mut Vec<u32>) {
        if Self::Vector::PER_WORD == 4 {
            return arranged.extend_from_slice(row);
        }
        let half = |byte: i8| u32::from(i16::from(byte) as u16);
        let pairs = bytemuck::cast_slice(row).as_chunks().0;
        arranged.extend(pairs.iter().map(|&[low, high]| half(low) | half(high) << 16));
    }

    /// # Safety
    /// The processor must have the vector's instructions, and the tile `ROWS` rows.
    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<Self::Vector, VECTORS>,
        sums: &mut [[Self::Vector; VECTORS]; ROWS],
    ) {
        for word in 0..tile.words {
            // SAFETY: by the caller.
            unsafe { tile.add_word(sums, word) };
        }
    }
}

/// One `dot` for each word.
pub struct Plain<V>(V);

// SAFETY: it reads one word of a row for each of the panel.
unsafe impl<V: Vector> Method for Plain<V> {
    type Vector = V;
}

/// An affine map, with a row of weights for each input.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub weights: &'a [i8],
    pub units: &'a [f32],
    pub bias: &'a [f32],
}

pub struct Panels {
    /// They start at `first`, on a cache line.
    store: Vec<u32>,
    first: usize,
    words: usize,
    inputs: usize,
    outputs: usize,
    rounding: Rounding,
}

/// The rows of a panel that hold no weights.
const OTHER_ROWS: usize = 3;

/// # Safety
/// The processor must have the method's instructions.
#[inline(always)]
pub unsafe fn pack<M: Method, const VECTORS: usize>(map: Map) -> Option<Panels> {
    let is_narrow = map.weights.iter().fold(0, |top, weight| weight.unsigned_abs().max(top)) <= NARROW as u8;
    if M::NARROW_ONLY && !is_narrow {
        return None;
    }
    let limit = if is_narrow { NARROW } else { M::Vector::LIMIT };
    let rounding = Rounding { limit, zero: if M::SIGNED { 0 } else { limit as u8 + 1 } };
    let (outputs, width, per_word) = (map.bias.len(), VECTORS * M::Vector::LANES, M::Vector::PER_WORD);
    let inputs = map.weights.len() / outputs;
    let words = (inputs.next_multiple_of(4) / per_word).next_multiple_of(M::WORD_GROUP);
    let panel_len = (words + OTHER_ROWS) * width;
    let mut store = vec![0u32; outputs.div_ceil(width) * panel_len + CACHE_LINE / 4];
    let first = store.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;

    let (bits, mut all_columns) = (32 / per_word, vec![0u32; outputs.next_multiple_of(width)]);
    for word in 0..words {
        let shift = M::shift(word, words);
        let field = |weight: i8| i32::from(weight + shift) as u32 & u32::MAX >> (32 - bits);
        all_columns.fill(0);
        for (at, input) in (word * per_word..).take(per_word).enumerate() {
            match map.weights.get(input * outputs..(input + 1) * outputs) {
                Some(weights) => {
                    all_columns
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(word, &w)| *word |= field(w) << (bits * at));
                }
                None => all_columns.iter_mut().for_each(|word| *word |= field(0) << (bits * at)),
            }
        }
        for (panel, columns) in
            store[first..].chunks_exact_mut(panel_len).zip(all_columns.chunks_exact(width))
        {
            panel[(1 + word) * width..][..width].copy_from_slice(columns);
        }
    }

    let mut zeros = Vec::new();
    M::arrange_inputs(&vec![u32::from_ne_bytes([rounding.zero; 4]); inputs.div_ceil(4)], &mut zeros);
    let floats = map.units.chunks(width).zip(map.bias.chunks(width));
    for (panel, (units, bias)) in store[first..].chunks_exact_mut(panel_len).zip(floats) {
        let tile = Tile { inputs: zeros.as_ptr(), stride: 0, panel: panel.as_ptr().cast(), words };
        // SAFETY: the caller has the instructions, the tile is one row and a whole panel, and a panel's
        // row is as wide as the sums.
        unsafe {
            let mut sums = [[M::Vector::splat(0); VECTORS]];
            M::add_sums(tile, &mut sums);
            panel.as_mut_ptr().cast::<[M::Vector; VECTORS]>().write_unaligned(sums[0]);
        }
        // Starting from minus the sums of a row of zeros cancels whatever the method adds.
        panel[..width].iter_mut().for_each(|sum| *sum = sum.wrapping_neg());
        panel[(words + 1) * width..][..units.len()].copy_from_slice(bytemuck::cast_slice(units));
        panel[(words + 2) * width..][..bias.len()].copy_from_slice(bytemuck::cast_slice(bias));
    }
    Some(Panels { store, first, words, inputs, outputs, rounding })
}

/// The chosen `rows` of `x` times `panels`, written to `out`, or added to it if `accumulate`.
pub struct Product<'a> {
    x: &'a ByteRows,
    rows: &'a [usize],
    panels: &'a Panels,
    out: &'a mut [f32],
    accumulate: bool,
}

/// # Safety
/// The processor must have the method's instructions, and the panels be packed for it and `VECTORS`.
#[inline(always)]
pub unsafe fn multiply<M: Method, const ROWS: usize, const VECTORS: usize>(product: Product) {
    let Product { x, rows, panels, out, accumulate } = product;
    let &Panels { words, outputs, .. } = panels;
    assert!(x.rounding == panels.rounding && out.len() == rows.len() * outputs);
    let width = VECTORS * M::Vector::LANES;
    let mut inputs = Vec::with_capacity(rows.len().min(BLOCK_ROWS) * 2 * words);
    for (rows, out) in rows.chunks(BLOCK_ROWS).zip(out.chunks_mut(BLOCK_ROWS * outputs)) {
        let mut units = [0.0; BLOCK_ROWS];
        inputs.clear();
        for (&row, unit) in rows.iter().zip(&mut units) {
            assert_eq!(x.row(row).len(), panels.inputs.div_ceil(4));
            M::arrange_inputs(x.row(row), &mut inputs);
            *unit = x.units[row];
        }
        let stride = inputs.len() / rows.len();
        // Six rows go faster as two threes than as a four and a two.
        let tile_rows = rows.len().div_ceil(rows.len().div_ceil(ROWS));
        let all_panels = panels.store[panels.first..].chunks_exact((words + OTHER_ROWS) * width);
        for (column, panel) in (0..outputs).step_by(width).zip(all_panels) {
            for row in (0..rows.len()).step_by(tile_rows) {
                let inputs = inputs[row * stride..].as_ptr();
                let tile = Tile::<_, VECTORS> { inputs, stride, panel: panel.as_ptr().cast(), words };
                let target = Target {
                    units: &units[row..],
                    out: &mut out[row * outputs + column..],
                    stride: outputs,
                    columns: width.min(outputs - column),
                    accumulate,
                };
                // SAFETY: the caller has the instructions, and so many rows are left.
                unsafe {
                    match tile_rows.min(rows.len() - row) {
                        1 => run_tile::<M, 1, VECTORS>(tile, target),
                        2 => run_tile::<M, 2, VECTORS>(tile, target),
                        3 => run_tile::<M, 3, VECTORS>(tile, target),
                        4 if ROWS > 4 => run_tile::<M, 4, VECTORS>(tile, target),
                        5 if ROWS > 5 => run_tile::<M, 5, VECTORS>(tile, target),
                        6 if ROWS > 6 => run_tile::<M, 6, VECTORS>(tile, target),
                        7 if ROWS > 7 => run_tile::<M, 7, VECTORS>(tile, target),
                        _ => run_tile::<M, ROWS, VECTORS>(tile, target),
                    }
                }
            }
        }
    }
}

/// Where a tile's results go, and the unit of each of its rows.
struct Target<'a> {
    units: &'a [f32],
    out: &'a mut [f32],
    stride: usize,
    columns: usize,
    accumulate: bool,
}

#[inline(always)]
unsafe fn run_tile<M: Method, const ROWS: usize, const VECTORS: usize>(
    tile: Tile<M::Vector, VECTORS>,
    Target { units, out, stride, columns, accumulate }: Target,
) {
    let (units, out) = (&units[..ROWS], &mut out[..(ROWS - 1) * stride + columns]);
    // SAFETY: the caller has the instructions and gives a whole tile; `out` has just been measured.
    unsafe {
        let mut sums = [tile.panel.read_unaligned(); ROWS];
        M::add_sums(tile, &mut sums);
        let (column_units, bias) = (tile.weights(tile.words), tile.weights(tile.words + 1));
        for (sums, unit) in sums.iter_mut().zip(units) {
            let unit = M::Vector::splat(unit.to_bits());
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = sum.to_floats().times(column_units[vector].times(unit)).plus(bias[vector]);
            }
        }
        if columns < VECTORS * M::Vector::LANES {
            let floats = sums;
            let floats = std::slice::from_raw_parts(floats.as_ptr().cast(), size_of_val(&floats) / 4);
            return store_part(floats, ROWS, Target { units, out, stride, columns, accumulate });
        }
        for (row, sums) in sums.iter().enumerate() {
            for (vector, &sum) in sums.iter().enumerate() {
                let out = out.as_mut_ptr().add(row * stride).cast::<M::Vector>().add(vector);
                out.write_unaligned(if accumulate { sum.plus(out.read_unaligned()) } else { sum });
            }
        }
    }
}

/// For the last panel, if the map's columns do not fill it.
#[inline(never)]
fn store_part(floats: &[f32], rows: usize, target: Target) {
    for (floats, out) in floats.chunks_exact(floats.len() / rows).zip(target.out.chunks_mut(target.stride)) {
        for (out, float) in out[..target.columns].iter_mut().zip(floats) {
            *out = if target.accumulate { *out + float } else { *float };
        }
    }
}

/// A method compiled for instructions that this processor has.
#[derive(Clone, Copy)]
pub struct Kernel {
    pack: unsafe fn(Map) -> Option<Panels>,
    multiply: unsafe fn(Product),
}

impl Kernel {
    /// # Safety
    /// The two must be [`pack`] and [`multiply`] for one method and width, which this processor can run.
    pub(super) unsafe fn new(pack: unsafe fn(Map) -> Option<Panels>, multiply: unsafe fn(Product)) -> Self {
        Self { pack, multiply }
    }

    /// Nothing if the weights are too large for this kernel.
    pub fn pack(self, map: Map) -> Option<Packed> {
        assert_eq!(map.units.len(), map.bias.len());
        // SAFETY: by `new`.
        Some(Packed { panels: unsafe { (self.pack)(map) }?, kernel: self })
    }
}

/// A map, with the kernel that it was packed for.
pub struct Packed {
    panels: Panels,
    kernel: Kernel,
}

impl Packed {
    pub fn rounding(&self) -> Rounding {
        self.panels.rounding
    }

    /// Maps the chosen `rows` of `x`, and writes them to `out`, or adds them if `accumulate`.
    pub fn multiply(&self, x: &ByteRows, rows: &[usize], out: &mut [f32], accumulate: bool) {
        // SAFETY: this kernel packed these panels.
        unsafe { (self.kernel.multiply)(Product { x, rows, panels: &self.panels, out, accumulate }) }
    }
}
