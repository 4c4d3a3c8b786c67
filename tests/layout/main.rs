//! What lines, spaces and brackets mean.

mod editions;
mod lines;
#[path = "../support/mod.rs"]
mod support;
