//! The findings of many files, surest first, in each format.

use std::io::{self, Write};

use html_escape::encode_text;
use serde::Serialize;

use super::Remark;

/// How to list the findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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

/// Gathers the remarks on any number of files.
#[derive(Debug, Default)]
pub struct Report {
    files: Vec<String>,
    /// Each with the index of its file.
    remarks: Vec<(usize, Remark)>,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    #[serde(flatten)]
    remark: &'a Remark,
}

impl Report {
    pub fn add(&mut self, file: String, remarks: Vec<Remark>) {
        self.remarks.extend(remarks.into_iter().map(|remark| (self.files.len(), remark)));
        self.files.push(file);
    }

    pub fn len(&self) -> usize {
        self.remarks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.remarks.is_empty()
    }

    pub fn write(&self, format: Format, mut output: impl Write) -> io::Result<()> {
        let mut rows: Vec<Row> =
            self.remarks.iter().map(|(file, remark)| Row { file: &self.files[*file], remark }).collect();
        rows.sort_by(|a, b| b.remark.confidence.total_cmp(&a.remark.confidence));
        match format {
            Format::Text => rows.iter().try_for_each(|row| write_line(row, &mut output))?,
            Format::Jsonl => {
                for row in &rows {
                    writeln!(output, "{}", serde_json::to_string(row)?)?;
                }
            }
            Format::Csv => output.write_all(&sheet(&rows)?)?,
            Format::Html => write_page(&rows, &mut output)?,
        }
        output.flush()
    }
}

/// Rounded down, so that only a certainty reads as 100%.
fn percent(remark: &Remark) -> u8 {
    (remark.confidence * 100.0) as u8
}

fn write_line(Row { file, remark }: &Row, output: &mut impl Write) -> io::Result<()> {
    let Remark { line, column, kind, before, found, suggested, after, .. } = remark;
    let percent = percent(remark);
    writeln!(output, "{file}:{line}:{column}: {kind} ({percent}%): {before}[{found}→{suggested}]{after}")
}

fn sheet(rows: &[Row]) -> io::Result<Vec<u8>> {
    let header = b"file,line,column,byte,kind,confidence,before,found,suggested,after\n";
    let mut sheet = csv::WriterBuilder::new().has_headers(false).from_writer(header.to_vec());
    for Row { file, remark } in rows {
        // Quotations hold only Chinese characters and marks, so only a file's name could pass for a
        // formula. With ./ before it, it cannot, and still names the file.
        let is_plain = file.starts_with(|c: char| c.is_alphanumeric() || "/\\.<".contains(c));
        sheet.serialize((format!("{}{file}", if is_plain { "" } else { "./" }), remark))?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}

fn write_page(rows: &[Row], output: &mut impl Write) -> io::Result<()> {
    output.write_all(concat!(include_str!("../../head.html"), include_str!("report.html")).as_bytes())?;
    for Row { file, remark } in rows {
        let Remark { line, column, kind, before, found, suggested, after, .. } = remark;
        let [file, before, found, suggested, after] =
            [*file, before, found, suggested, after].map(encode_text);
        writeln!(
            output,
            "<tr><td>{}%<td>{kind}<td lang=\"lzh\">{before}<del>{found}</del><ins>{suggested}</ins>{after}\
             <td>{file}:{line}:{column}",
            percent(remark)
        )?;
    }
    writeln!(output, "</table>\n<p>Findings: {}</p>\n</body>\n</html>", rows.len())
}
