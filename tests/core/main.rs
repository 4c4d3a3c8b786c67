//! The built-in models, checkpoints, the decoder, and the agreement of every interface.

mod builtin;
mod checkpoints;
mod decoder;
#[path = "../support/mod.rs"]
mod support;
