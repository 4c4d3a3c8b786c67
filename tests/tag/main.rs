//! `judou tag` and the library calls beneath it.

mod cases;
mod command;
mod folders;
mod library;
#[path = "../support/mod.rs"]
mod support;
