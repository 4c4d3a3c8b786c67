//! Each form of file.

mod forms;
mod properties;
#[path = "../support/mod.rs"]
mod support;
