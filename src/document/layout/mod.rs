//! What the lines of a text mean. A line is cut at its markup, measured, judged among its neighbours, and read.

mod cbeta;
mod columns;
mod headings;
mod judge;
mod line;
mod mandoku;
mod markup;
mod page;
mod plain;
mod reader;
mod verse;
mod wrap;

pub use reader::{LineReader, break_ends};
