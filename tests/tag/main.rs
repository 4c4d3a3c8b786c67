//! `judou tag` and the library calls beneath it.

mod cases;
mod command;
mod folders;
mod library;
mod sentences;
mod style;
#[path = "../support/mod.rs"]
mod support;
