//! Why a call got no answer, in a shape that the page can word in any language.

use serde::Serialize;

use crate::{document, punctuator};

/// Why the page's engine gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{code}: {}", values.join(", "))]
pub struct Refusal {
    /// The kind of cause. The page has words for each.
    pub code: &'static str,
    /// What those words mention, such as a line number.
    pub values: Vec<String>,
}

impl Refusal {
    pub(super) fn new(code: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { code, values: values.into_iter().map(|value| value.to_string()).collect() }
    }

    /// The page itself never sends such a call.
    pub(super) fn bad_request(reason: impl ToString) -> Self {
        Self::new("request", [reason])
    }

    pub(super) fn internal(reason: impl ToString) -> Self {
        Self::new("internal", [reason])
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self::bad_request(error)
    }
}

impl From<document::Error> for Refusal {
    fn from(error: document::Error) -> Self {
        use document::Error::*;
        match error {
            Encoding { line, .. } | Nul { line } => Self::new("encoding", [line]),
            Malformed { form, line, .. } => {
                Self::new("malformed", [serde_name(form).to_uppercase(), line.to_string()])
            }
            NoField { found, .. } => Self::new("field", found),
            NotText(kind) => Self::new("notText", [serde_name(kind)]),
            Damaged { .. } => Self::new("damaged", [""; 0]),
            TooDeep { .. } => Self::new("tooDeep", [document::MAX_DEPTH]),
            TooLarge { limit, .. } => Self::new("tooLarge", [limit >> 20]),
            error => Self::internal(error),
        }
    }
}

impl From<punctuator::Error> for Refusal {
    fn from(error: punctuator::Error) -> Self {
        match error {
            punctuator::Error::Read(error) => error.into(),
            punctuator::Error::NotAMark(sign) => Self::new("notAMark", [sign]),
            punctuator::Error::NoStopLeft => Self::new("noStopLeft", [""; 0]),
            error => Self::internal(error),
        }
    }
}

/// The name that a plain enum has in JSON, which is how the page knows it.
fn serde_name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
