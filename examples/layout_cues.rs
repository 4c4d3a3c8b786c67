//! Lists each gap of a file's main text with what the layout says of it, and what the model says unaided.
//!
//! `eval/layout.py fit` reads this. Usage: `layout_cues MODEL FILE`.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::path::Path;

use judou::document::{Document, ReadOptions};
use judou::text::{Stop, Text};
use judou::{Punctuator, model};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, model, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: layout_cues MODEL FILE".into());
    };
    let document = Document::open(Path::new(file), &ReadOptions::default())?;
    let passages: Vec<_> = document.passages().iter().filter(|passage| !passage.is_note).collect();
    let bare: Vec<Text> = passages.iter().map(|passage| passage.text.bare()).collect();
    let readings = Punctuator::new(model::load(model)?).read(&bare.iter().collect::<Vec<_>>())?;

    let mut output = BufWriter::new(stdout().lock());
    for (passage, reading) in passages.iter().zip(readings) {
        for (i, scores) in reading.scores.iter().enumerate() {
            let gap = if i + 1 == passage.text.len() {
                "End".into()
            } else {
                format!("{:?}", passage.text.gaps[i])
            };
            let ends = Stop::ALL.iter().filter(|stop| stop.ends_sentence());
            let sentence: f32 = ends.map(|&stop| scores.stop[Stop::class(Some(stop))]).sum();
            let (byte, c) = (passage.spans[i].start, passage.text.chars[i]);
            writeln!(output, "{byte}\t{c}\t{gap}\t{}\t{sentence}", scores.pause())?;
        }
    }
    Ok(output.flush()?)
}
