//! Answers in JSON, and the reasons for giving none.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::proofread::check;
use crate::{document, punctuator};

pub type Answer = Result<Response, Refusal>;

/// Sent as `{"error": message}`.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn our_fault(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(serde_json::json!({ "error": self.message }))).into_response()
    }
}

impl From<punctuator::Error> for Refusal {
    fn from(error: punctuator::Error) -> Self {
        use punctuator::Error::{NoStopLeft, NotAMark, Read};
        let unreadable = |message| Self::new(StatusCode::UNPROCESSABLE_ENTITY, message);
        match error {
            Read(document::Error::NoField { .. }) => unreadable(format!("{error}; name one with `field`")),
            Read(error) => unreadable(error.to_string()),
            NotAMark(_) | NoStopLeft => Self::bad_request(format!("`never`: {error}")),
            error => Self::our_fault(error),
        }
    }
}

impl From<document::Error> for Refusal {
    fn from(error: document::Error) -> Self {
        punctuator::Error::from(error).into()
    }
}

impl From<check::Error> for Refusal {
    fn from(error: check::Error) -> Self {
        match error {
            check::Error::Punctuator(error) => error.into(),
            check::Error::Threshold(_) => Self::bad_request(error),
            check::Error::Unrelated | check::Error::Unpunctuated => {
                Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
            }
        }
    }
}

/// Reads a body as JSON whatever type it claims, so that a bare `curl -d` works.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).map_err(|error| {
        Refusal::bad_request(format!(r#"the body must be JSON in UTF-8, such as {{"text": "…"}}: {error}"#))
    })
}

pub fn json(value: &impl Serialize) -> Answer {
    let body = serde_json::to_vec(value).map_err(Refusal::our_fault)?;
    Ok(([(header::CONTENT_TYPE, "application/json; charset=utf-8")], body).into_response())
}
