//! Restores the punctuation of Classical Chinese verse and prose.

pub mod check;
pub mod corpus;
pub mod decode;
pub mod document;
pub mod eval;
pub mod kernel;
pub mod model;
pub mod output;
pub mod punctuator;
pub mod serve;
pub mod text;
pub mod train;
