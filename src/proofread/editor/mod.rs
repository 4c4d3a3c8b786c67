//! The engine of the proofreading page.

pub mod blocks;
mod gaps;
pub mod rewrite;
pub mod section;
