//! Dating books, for training on later texts only.

use std::path::Path;

use super::Error;

const BUILT_IN: &[u8] = include_bytes!("../../../data/periods.tsv");
/// From the earliest on.
pub const PERIODS: [&str; 8] = ["pre-qin", "han", "six-dynasties", "tang", "song", "yuan", "ming", "qing"];

fn rank(period: &str) -> Result<usize, Error> {
    PERIODS.iter().position(|&known| known == period).ok_or_else(|| Error::Period(period.to_owned()))
}

/// The names that the table at `path`, or the built-in one, dates to `since` or later.
pub fn names_since(path: Option<&Path>, since: &str) -> Result<Vec<String>, Error> {
    let earliest = rank(since)?;
    let unreadable = |cause| Error::Periods { path: path.unwrap_or(Path::new("periods.tsv")).into(), cause };
    let given = path.map(std::fs::read).transpose().map_err(|cause| unreadable(cause.into()))?;
    let mut table =
        csv::ReaderBuilder::new().delimiter(b'\t').from_reader(given.as_deref().unwrap_or(BUILT_IN));
    let mut names = Vec::new();
    for row in table.deserialize() {
        let (name, period): (String, String) = row.map_err(unreadable)?;
        if rank(&period)? >= earliest {
            names.push(name);
        }
    }
    Ok(names)
}
