//! What lines, spaces and brackets mean.

mod layout;
#[path = "../support/mod.rs"]
mod support;
