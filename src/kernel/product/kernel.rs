//! A method compiled for this processor, behind safe calls.

use super::inputs::{Form, Inputs};
use super::panels::{Map, Panels};
use super::tiles::{self, Tiling};
use super::wanted::Wanted;

/// Only [`kernel!`] makes one, and only where the processor has its instructions.
#[derive(Clone, Copy)]
pub struct Kernel {
    pack: unsafe fn(Map) -> Option<Panels>,
    round: unsafe fn(&[f32], &mut Inputs),
    tiling: Tiling,
}

impl Kernel {
    /// # Safety
    /// The three must be of one method and width, which this processor can run.
    pub(super) unsafe fn new(
        pack: unsafe fn(Map) -> Option<Panels>,
        round: unsafe fn(&[f32], &mut Inputs),
        tiling: Tiling,
    ) -> Self {
        Self { pack, round, tiling }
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
    pub fn form(&self) -> Form {
        self.panels.form
    }

    /// Replaces the rows of `inputs` by those of `values`.
    pub fn round(&self, values: &[f32], inputs: &mut Inputs) {
        assert!(inputs.form == self.form());
        // SAFETY: by `Kernel::new`.
        unsafe { (self.kernel.round)(values, inputs) }
    }

    /// Maps the chosen `rows` of `x`, and writes them to `out`, or adds them if `accumulate`.
    pub fn multiply(
        &self,
        x: &Inputs,
        rows: &[usize],
        out: &mut [f32],
        accumulate: bool,
        wanted: &mut Wanted,
    ) {
        assert!(x.form == self.form());
        // SAFETY: this kernel made these panels and these inputs.
        unsafe { tiles::multiply(&self.kernel.tiling, &self.panels, x, rows, out, accumulate, wanted) }
    }
}
