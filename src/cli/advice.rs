//! What to do at the command line about an error of the library, which knows no flags.

use std::error::Error;

use crate::{document, punctuator};

/// The error and its causes on one line, with the option that would help.
pub fn explain(error: &(dyn Error + 'static)) -> String {
    let causes = || std::iter::successors(Some(error), |&error| error.source());
    let mut line = String::new();
    for cause in causes().map(ToString::to_string) {
        // Some errors quote their cause themselves.
        if !line.ends_with(&cause) {
            line += &if line.is_empty() { cause } else { format!(": {cause}") };
        }
    }
    match causes().find_map(advice) {
        Some(advice) => format!("{line}; {advice}"),
        None => line,
    }
}

fn advice(error: &(dyn Error + 'static)) -> Option<&'static str> {
    match error.downcast_ref() {
        Some(punctuator::Error::Read(error)) => on_reading(error),
        Some(punctuator::Error::Differs { .. }) => Some("--overwrite replaces it"),
        _ => on_reading(error.downcast_ref()?),
    }
}

fn on_reading(error: &document::Error) -> Option<&'static str> {
    match error {
        document::Error::InFile { cause, .. } => on_reading(cause),
        document::Error::Encoding { .. } => {
            Some("run this file alone, with its encoding: --encoding gb18030, big5 or another")
        }
        document::Error::Nul { .. } => {
            Some("if it is UTF-16 text, run it alone with --encoding utf-16le or utf-16be")
        }
        document::Error::NoField { .. } => Some("name the one that holds the text with --field"),
        _ => None,
    }
}
