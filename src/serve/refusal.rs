//! Answers in JSON, and the reasons for giving none.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{document, model, punctuator};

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

impl From<document::Error> for Refusal {
    fn from(error: document::Error) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    }
}

impl From<model::Error> for Refusal {
    fn from(error: model::Error) -> Self {
        Self::our_fault(error)
    }
}

impl From<punctuator::Error> for Refusal {
    fn from(error: punctuator::Error) -> Self {
        match error {
            punctuator::Error::Read(error) => error.into(),
            error => Self::our_fault(error),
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
