//! From files to passages whose characters remember where they came from.
//!
//! A form (`forms`) writes the running text of a source, without its markup, into a transcript.
//! `layout` and `builder` read the transcript into passages, and `reader` maps those back to the source.
//! Every offset that leaves this module counts bytes of the source as UTF-8, from its start.

mod archive;
mod blocks;
mod builder;
mod container;
mod detect;
mod edit;
mod encoding;
mod error;
mod files;
mod foreign;
mod form;
mod forms;
mod glyphs;
mod input;
mod layout;
mod lists;
mod options;
mod passage;
mod position;
mod reader;
mod retype;
mod scan;
mod sections;
mod style;
mod transcript;
mod whole;

pub use blocks::{Block, BlockKind, Run};
pub(crate) use container::Container;
pub(crate) use edit::{Edit, splice};
pub use encoding::Encoding;
pub use error::{Error, MAX_DEPTH, MAX_WHOLE_BYTES, MAX_ZIP_BYTES};
pub use files::{Found, FoundFile, find_files};
pub use foreign::Foreign;
pub use form::Form;
pub use options::{Lines, ReadOptions};
pub use passage::{Insertion, Passage, PlacedMark, Record};
pub use position::Position;
pub(crate) use sections::{Event, Section, stream, stream_text};
pub use whole::Document;
