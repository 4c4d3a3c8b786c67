//! Each form of file.

mod files;
mod html;
mod markdown;
mod properties;
mod records;
mod refusals;
#[path = "../support/mod.rs"]
mod support;
mod tei;
mod text;
mod wiki;
mod word;
