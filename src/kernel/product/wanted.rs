//! Fetching memory into the cache before it is needed. A product leaves the memory bus idle, so its
//! tiles do this a line at a time as they go.

use std::ops::Range;

pub const CACHE_LINE: usize = 64;

/// Stretches of memory that are needed after a product. Their addresses are never read through.
#[derive(Default)]
pub struct Wanted(Vec<Range<usize>>);

impl Wanted {
    pub fn add<T>(&mut self, values: &[T]) {
        self.0.push(values.as_ptr_range().start.addr()..values.as_ptr_range().end.addr());
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Where the next so many bytes start.
    pub(super) fn take(&mut self, bytes: usize) -> Option<usize> {
        let stretch = self.0.last_mut()?;
        let start = stretch.start;
        stretch.start += bytes;
        self.0.pop_if(|stretch| stretch.start >= stretch.end);
        Some(start)
    }
}

/// Starts fetching one line into the second-level cache. Any address will do.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn fetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: x86-64 has the instruction, and it changes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address)) };
    }
}
