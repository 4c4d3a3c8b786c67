//! The findings or differences of many files, surest first, in each format.

use std::io::{self, Write};

use html_escape::encode_text;
use serde::Serialize;

use crate::proofread::check::{Difference, Edition, Finding};

/// Of a long stretch between a mark and its partner, a line shows this much at each end.
const SHOWN: usize = 8;

/// How to list the findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// file:line:column, then the words with [found → suggested]
    #[default]
    Text,
    /// A record for each finding
    Jsonl,
    /// A row for each finding
    Csv,
    /// A page with a table of the findings
    Html,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Record {
    Finding(Finding),
    Difference(Difference),
}

/// Gathers the records of any number of files.
#[derive(Default)]
pub struct Report {
    /// The name of the other edition, if the records are differences.
    pub against: Option<String>,
    files: Vec<String>,
    /// Each with the index of its file.
    records: Vec<(usize, Record)>,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    #[serde(flatten)]
    record: &'a Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_file: Option<&'a str>,
}

impl Report {
    pub fn add(&mut self, file: String, records: impl IntoIterator<Item = Record>) {
        self.records.extend(records.into_iter().map(|record| (self.files.len(), record)));
        self.files.push(file);
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn write(&self, format: Format, mut output: impl Write) -> io::Result<()> {
        let other_file = self.against.as_deref();
        let mut rows: Vec<Row> = self
            .records
            .iter()
            .map(|(file, record)| Row { file: &self.files[*file], record, other_file })
            .collect();
        rows.sort_by(|a, b| b.finding().confidence.total_cmp(&a.finding().confidence));
        match format {
            Format::Text => rows.iter().try_for_each(|row| row.write_line(&mut output))?,
            Format::Jsonl => {
                for row in &rows {
                    writeln!(output, "{}", serde_json::to_string(row)?)?;
                }
            }
            Format::Csv => output.write_all(&self.sheet(&rows)?)?,
            Format::Html => write_page(&rows, &mut output)?,
        }
        output.flush()
    }

    fn sheet(&self, rows: &[Row]) -> io::Result<Vec<u8>> {
        let more = if self.against.is_some() {
            ",prefers,other_line,other_column,other_byte,other_file"
        } else {
            ""
        };
        let header = format!(
            "\u{feff}file,line,column,byte,kind,confidence,before,found,suggested,after,char{more}\n"
        );
        let mut sheet = csv::WriterBuilder::new().has_headers(false).from_writer(header.into_bytes());
        // Quotations hold only Chinese characters and marks, so only a file's name could pass for a
        // formula. With ./ before it, it cannot, and still names the file.
        let inert = |file: &str| {
            let is_plain = file.starts_with(|c: char| c.is_alphanumeric() || "/\\.<".contains(c));
            format!("{}{file}", if is_plain { "" } else { "./" })
        };
        for Row { file, record, other_file } in rows {
            match record {
                Record::Finding(finding) => sheet.serialize((inert(file), finding))?,
                Record::Difference(Difference { finding, prefers, other_line, other_column, other_byte }) => {
                    let other = (other_line, other_column, other_byte, other_file.map(inert));
                    sheet.serialize((inert(file), finding, prefers, other))?;
                }
            }
        }
        sheet.into_inner().map_err(|error| error.into_error())
    }
}

impl Row<'_> {
    fn finding(&self) -> &Finding {
        match self.record {
            Record::Finding(finding) | Record::Difference(Difference { finding, .. }) => finding,
        }
    }

    fn place(&self) -> String {
        format!("{}:{}:{}", self.file, self.finding().line, self.finding().column)
    }

    /// The kind, and a percentage. It is rounded down, so that only a certainty reads as 100%.
    fn verdict(&self) -> (String, u8) {
        let Finding { kind, confidence, .. } = *self.finding();
        let (preference, confidence) = match self.record {
            Record::Finding(_) => ("", confidence),
            Record::Difference(Difference { prefers: Edition::Other, .. }) => (", prefers other", confidence),
            Record::Difference(_) => (", prefers this", (1.0 - confidence).min(0.999)),
        };
        (format!("{}{preference}", kind.name()), (confidence * 100.0) as u8)
    }

    /// The place in the other edition, after a space, if there is one.
    fn other_place(&self) -> String {
        match (self.record, self.other_file) {
            (Record::Difference(other), Some(file)) => {
                format!(" ({file}:{}:{})", other.other_line, other.other_column)
            }
            _ => String::new(),
        }
    }

    fn write_line(&self, output: &mut impl Write) -> io::Result<()> {
        let Finding { before, found, suggested, after, .. } = self.finding();
        let (place, (verdict, percent), other) = (self.place(), self.verdict(), self.other_place());
        let [found, suggested] = [found, suggested].map(|words| abridged(words));
        writeln!(output, "{place}: {verdict} ({percent}%): {before}[{found}→{suggested}]{after}{other}")
    }
}

fn abridged(words: &str) -> String {
    let chars: Vec<char> = words.chars().collect();
    if chars.len() <= 3 * SHOWN {
        return words.into();
    }
    chars[..SHOWN].iter().chain(&['…']).chain(&chars[chars.len() - SHOWN..]).collect()
}

fn write_page(rows: &[Row], output: &mut impl Write) -> io::Result<()> {
    output.write_all(concat!(include_str!("../../head.html"), include_str!("report.html")).as_bytes())?;
    for row in rows {
        let Finding { before, found, suggested, after, .. } = row.finding();
        let (place, (verdict, percent)) = (row.place() + &row.other_place(), row.verdict());
        let [place, before, found, suggested, after] =
            [&place, before, &abridged(found), &abridged(suggested), after]
                .map(|text| encode_text(text).into_owned());
        writeln!(
            output,
            "<tr><td>{percent}%<td>{verdict}<td lang=\"lzh\">{before}<del>{found}</del><ins>{suggested}</ins>{after}\
             <td>{place}"
        )?;
    }
    writeln!(output, "</table>\n<p>Findings: {}</p>\n</body>\n</html>", rows.len())
}
