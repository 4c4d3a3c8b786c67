//! A CSV row for each new mark.

use std::io::{self, Write};

use crate::output::inert;
use crate::punctuator::{InsertedMark, Punctuated};

/// Without the byte-order mark, Excel takes UTF-8 for the local encoding.
pub const HEAD: &str =
    "\u{feff}file,line,byte,char,mark,confidence,runner_up,runner_up_confidence,before,after\n";
/// The characters on each side of a mark.
const CONTEXT: usize = 8;

/// `record` begins at byte `start` of `file`.
pub fn write(output: &mut impl Write, file: &str, record: &Punctuated, start: usize) -> io::Result<()> {
    let mut rows = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    let file = inert(file);
    for (at, new) in record.placed(start) {
        let InsertedMark { mark, byte, char, line, confidence, runner_up, runner_up_confidence } = new;
        let (before, after) = (&record.text[..at], &record.text[at + mark.len_utf8()..]);
        let from = before.char_indices().rev().take(CONTEXT).last().map_or(0, |(at, _)| at);
        let to = after.char_indices().nth(CONTEXT).map_or(after.len(), |(at, _)| at);
        let context = (inert(&before[from..]), inert(after[..to].trim_end_matches(['\r', '\n'])));
        rows.serialize((
            &file,
            line,
            byte,
            char,
            mark,
            confidence,
            runner_up,
            runner_up_confidence,
            context,
        ))?;
    }
    output.write_all(&rows.into_inner().map_err(|error| error.into_error())?)
}
