//! `judou tag` and the library calls beneath it.

mod cases;
mod command;
mod folders;
mod forms;
mod layout;
mod library;
mod properties;
mod support;
