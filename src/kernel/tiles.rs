//! How the x86 kernels cut a matrix product into tiles.
//!
//! Their instructions multiply 32-bit words (two bf16, or four bytes) and add into 32-bit sums. The
//! right operand is packed into panels of [`PANEL`] columns, each holding its words row by row.

pub const PANEL: usize = 64;
/// Tiles of the left operand that stay in cache while the panels go by.
const BLOCK_TILES: usize = 32;

/// One row of a panel, aligned to cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct PanelRow(pub [u32; PANEL]);

/// A packed right operand.
pub struct Panels {
    pub rows: Vec<PanelRow>,
    pub words: usize,
    pub columns: usize,
}

impl Panels {
    /// `fill(word, first_column, out)` writes one word for each column from the first.
    #[inline(always)]
    pub fn new(words: usize, columns: usize, fill: impl Fn(usize, usize, &mut [u32])) -> Self {
        let mut rows = vec![PanelRow([0; PANEL]); words * columns.div_ceil(PANEL)];
        for word in 0..words {
            for (panel, first) in (0..columns).step_by(PANEL).enumerate() {
                fill(word, first, &mut rows[panel * words + word].0[..PANEL.min(columns - first)]);
            }
        }
        Self { rows, words, columns }
    }
}

/// A left operand: word `k` of row `r` is at `r * row_stride + k * word_stride`.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub data: &'a [u32],
    pub rows: usize,
    pub row_stride: usize,
    pub word_stride: usize,
}

/// Where one tile reads and writes.
#[derive(Clone, Copy)]
pub struct Tile {
    pub left: *const u32,
    pub row_stride: usize,
    pub word_stride: usize,
    pub panel: *const PanelRow,
    pub words: usize,
    pub out: *mut f32,
    pub out_stride: usize,
    /// One bit for each column of the panel that exists.
    pub columns: u64,
    pub first_row: usize,
    pub first_column: usize,
    pub first_word: usize,
}

/// Calls `run(tile, rows)` over the whole product, having checked that every tile is in bounds.
#[inline(always)]
pub fn for_each_tile(
    left: Words,
    right: &Panels,
    out: &mut [f32],
    tile_rows: usize,
    block_words: usize,
    run: impl Fn(Tile, usize),
) {
    let Words { data, rows, row_stride, word_stride } = left;
    assert_eq!(out.len(), rows * right.columns);
    assert!(
        right.words > 0
            && (rows == 0 || (rows - 1) * row_stride + (right.words - 1) * word_stride < data.len())
    );
    for first_word in (0..right.words).step_by(block_words) {
        for block in (0..rows).step_by(BLOCK_TILES * tile_rows) {
            for (panel, first_column) in (0..right.columns).step_by(PANEL).enumerate() {
                for first_row in (block..rows.min(block + BLOCK_TILES * tile_rows)).step_by(tile_rows) {
                    let tile = Tile {
                        left: data[first_row * row_stride + first_word * word_stride..].as_ptr(),
                        row_stride,
                        word_stride,
                        panel: right.rows[panel * right.words + first_word..].as_ptr(),
                        words: block_words.min(right.words - first_word),
                        out: out[first_row * right.columns + first_column..].as_mut_ptr(),
                        out_stride: right.columns,
                        columns: u64::MAX >> PANEL.saturating_sub(right.columns - first_column),
                        first_row,
                        first_column,
                        first_word,
                    };
                    run(tile, tile_rows.min(rows - first_row));
                }
            }
        }
    }
}
