//! Proofreading: finding faults, comparing editions, and following an editor's decisions.

pub(crate) mod align;
pub mod check;
pub mod editor;
pub(crate) mod pairing;
pub(crate) mod written;
