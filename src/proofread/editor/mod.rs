//! The engine of the proofreading page.
//!
//! It keeps nothing between calls and touches no file, clock or socket, so the same code answers
//! behind `judou serve` and inside the browser. The page holds the file and the editor's decisions.

mod doubts;
mod file;
mod glyphs;
mod mark;
mod open;
mod paragraphs;
mod refusal;
mod save;
mod section;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Punctuator;
use crate::text::Fold;
pub use refusal::Refusal;

/// Answers one call of the page. Only `mark` runs the model.
///
/// | `name` | `body` | Answer |
/// |---|---|---|
/// | `open` | A line of JSON, then a file | Its paragraphs and passages |
/// | `mark` | Sections, with the editor's pins | Their marks and doubts |
/// | `save` | A line of JSON with the changes, then the file | The finished file |
/// | `fingerprint` | Nothing | A name that changes with the model and with the program's version |
/// | `fold` | Nothing | The simplified form of each traditional and variant character |
///
/// ```
/// let punctuator = judou::Punctuator::builtin()?;
/// let answer = judou::proofread::editor::call(&punctuator, "save", "{}\n學而時習之".as_bytes())?;
/// assert_eq!(answer, "學而時習之".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn call(punctuator: &Punctuator, name: &str, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    match name {
        "open" => json(&open::open(punctuator, body)?),
        "mark" => json(&mark::mark(punctuator, serde_json::from_slice(body)?)?),
        "save" => save::save(punctuator, body),
        "fingerprint" => {
            let model = crc32fast::hash(&json(punctuator.model().info())?);
            json(&format!("{} {model:08x}", env!("CARGO_PKG_VERSION")))
        }
        "fold" => json(&Fold::standard().pairs().collect::<BTreeMap<_, _>>()),
        _ => Err(Refusal::bad_request(format!("there is no call named {name:?}"))),
    }
}

fn json(answer: &impl Serialize) -> Result<Vec<u8>, Refusal> {
    Ok(serde_json::to_vec(answer)?)
}
