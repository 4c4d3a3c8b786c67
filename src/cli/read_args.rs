//! The options that say how to read an input.

use crate::document::{Encoding, Form, Lines, ReadOptions};

#[derive(clap::Args)]
pub struct ReadArgs {
    /// What the line breaks of plain text mean
    #[arg(long, value_enum, default_value_t)]
    lines: Lines,
    /// The encoding of inputs without a byte-order mark, such as gb18030 or big5 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// The JSON key or CSV column that holds the text [default: text, content, paragraphs or para]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// The form of the input [default: by its extension or its first line]
    #[arg(long, value_enum)]
    form: Option<Form>,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { lines: self.lines, encoding: self.encoding, field: self.field.clone(), form: self.form }
    }
}
