//! A web page with the doubtful marks shaded.

use std::io::{self, Write};

use html_escape::encode_text;

use crate::punctuator::Punctuated;

pub const HEAD: &str = concat!(include_str!("../../head.html"), include_str!("page.html"));
pub const TEXT_END: &str = "</div>\n";
pub const END: &str = "</body>\n</html>\n";
/// Marks are shaded below the first confidence, and more deeply below the second.
const DOUBTFUL: [f32; 2] = [0.8, 0.5];

/// `record` begins at byte `start` of `file`.
pub fn write(
    output: &mut impl Write,
    file: Option<&str>,
    record: &Punctuated,
    start: usize,
) -> io::Result<()> {
    if start == 0 {
        if let Some(file) = file {
            writeln!(output, "<h2>{}</h2>", encode_text(file))?;
        }
        output.write_all(b"<div class=\"text\" lang=\"lzh\">")?;
    }
    let percent = |probability: f32| (probability * 100.0).round() as u8;
    let mut written = 0;
    for (at, new) in record.placed(start) {
        let doubt = DOUBTFUL.iter().filter(|&&limit| new.confidence < limit).count();
        write!(
            output,
            "{}<ins class=\"{}\" title=\"{}%; {} {}%\">{}</ins>",
            encode_text(&record.text[written..at]),
            ["sure", "unsure", "doubtful"][doubt],
            percent(new.confidence),
            new.runner_up.map_or("no mark".into(), String::from),
            percent(new.runner_up_confidence),
            new.mark,
        )?;
        written = at + new.mark.len_utf8();
    }
    output.write_all(encode_text(&record.text[written..]).as_bytes())
}
