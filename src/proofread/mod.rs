//! Proofreading: finding faults, comparing editions, and following an editor's decisions.

pub mod check;
pub mod editor;
