//! What an instruction set must supply: a vector, and a way to sum a tile with it.
//!
//! The instructions multiply 32-bit words, each of a few inputs, into 32-bit sums. A tile is a few
//! rows of inputs times one [panel](super::panels) of weights, and keeps its sums in registers.

use super::wanted::{CACHE_LINE, fetch};

/// Words of any value after a row, so that a vector can be read from anywhere in it.
pub const SLACK: usize = 16;

/// A register of 32-bit lanes, whose floats are kept as bits.
///
/// # Safety
/// Each function needs the processor to have the vector's instructions.
pub trait Vector: Copy + 'static {
    const LANES: usize = size_of::<Self>() / 4;
    /// The inputs in a word: four bytes, or two 16-bit halves.
    const PER_WORD: usize = 4;
    /// Whether `dot` takes inputs with their sign, and the largest that it takes.
    const SIGNED: bool;
    const LIMIT: i8;

    /// The vector at the start of `words`.
    #[inline(always)]
    unsafe fn load(words: &[u32]) -> Self {
        // SAFETY: the slice is as long as a vector, and any bits make one.
        unsafe { words[..Self::LANES].as_ptr().cast::<Self>().read_unaligned() }
    }

    unsafe fn splat(word: u32) -> Self;
    /// Adds to each lane the products of its inputs and its weights.
    unsafe fn dot(self, inputs: Self, weights: Self) -> Self;
    unsafe fn to_floats(self) -> Self;
    unsafe fn times(self, floats: Self) -> Self;
    unsafe fn plus(self, floats: Self) -> Self;
}

/// One tile's operands: arranged rows of inputs, and a panel of `words` words.
#[derive(Clone, Copy)]
pub struct Tile<V, const ROWS: usize, const VECTORS: usize> {
    pub inputs: [*const u32; ROWS],
    pub panel: *const [V; VECTORS],
    pub words: usize,
    /// What [`Method::survey`] found.
    pub survey: u32,
    /// The address of what the tile is to fetch as it goes.
    pub ahead: usize,
}

impl<V: Vector, const ROWS: usize, const VECTORS: usize> Tile<V, ROWS, VECTORS> {
    /// # Safety
    /// The word must be in the row.
    #[inline(always)]
    pub unsafe fn input(self, row: usize, word: usize) -> V {
        // SAFETY: by the caller.
        unsafe { V::splat(*self.inputs[row].add(word)) }
    }

    /// # Safety
    /// The word must be in the panel.
    #[inline(always)]
    pub unsafe fn weights(self, word: usize) -> [V; VECTORS] {
        // SAFETY: by the caller.
        unsafe { self.panel.add(1 + word).read_unaligned() }
    }

    /// Starts fetching one line. A tile of few rows keeps the memory bus busy as it is.
    #[inline(always)]
    pub fn fetch_ahead(self, line: usize) {
        if ROWS > 2 {
            fetch(self.ahead + line * CACHE_LINE);
        }
    }

    /// Adds the products of one word of each row with that of the panel.
    ///
    /// # Safety
    /// The word must be in the tile.
    #[inline(always)]
    pub unsafe fn add_word(self, sums: &mut [[V; VECTORS]; ROWS], word: usize) {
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
/// Given a panel of `words` words, `add_sums` must read no more of a row than its `row_len`.
pub unsafe trait Method: 'static {
    type Vector: Vector;
    const SIGNED: bool = Self::Vector::SIGNED;
    const NARROW_ONLY: bool = false;
    /// A panel's words are padded to a multiple of this.
    const WORD_GROUP: usize = 1;
    /// A tile fetches one line ahead for so many words.
    const WORDS_PER_FETCH: usize = 1;

    /// What is added to each weight of a word.
    #[inline(always)]
    fn shift(_word: usize, _words: usize) -> i8 {
        0
    }

    /// A number that the tiles need to know of the weights, which have a row of `outputs` for each input.
    #[inline(always)]
    fn survey(_weights: &[i8], _outputs: usize) -> u32 {
        0
    }

    /// The length of an arranged row, for a panel of so many `words`.
    #[inline(always)]
    fn row_len(words: usize) -> usize {
        words
    }

    /// Makes a row as `add_sums` reads it, out of the rounded bytes at its start. At least [`SLACK`] words follow it.
    ///
    /// # Safety
    /// The processor must have the vector's instructions.
    #[inline(always)]
    unsafe fn arrange_inputs(row: &mut [u32], words: usize) {
        if Self::Vector::PER_WORD == 2 {
            let halves = |low: u8, high: u8| u32::from(low as i8 as u16) | u32::from(high as i8 as u16) << 16;
            for word in (0..words / 2).rev() {
                let [a, b, c, d] = row[word].to_ne_bytes();
                (row[2 * word], row[2 * word + 1]) = (halves(a, b), halves(c, d));
            }
        }
    }

    /// # Safety
    /// The processor must have the vector's instructions, and the tile be whole.
    #[inline(always)]
    unsafe fn add_sums<const ROWS: usize, const VECTORS: usize>(
        tile: Tile<Self::Vector, ROWS, VECTORS>,
        sums: &mut [[Self::Vector; VECTORS]; ROWS],
    ) {
        for word in 0..tile.words {
            tile.fetch_ahead(word);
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
