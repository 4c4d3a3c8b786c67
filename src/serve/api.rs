//! `/v1`: the JSON API.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::routing::{get, post};
use serde::{Deserialize, Serialize};

use super::guard::read_body;
use super::refusal::{Answer, Refusal, json, parse};
use super::{App, lanes};
use crate::decode::MarkSet;
use crate::document::{Document, Form, Lines, ReadOptions};
use crate::model::Model;
use crate::proofread::check::{Checker, DEFAULT_THRESHOLD, Remark};
use crate::punctuator::Punctuator;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/v1/tag", post(tag))
        .route("/v1/check", post(check))
        .route("/v1/info", get(async |State(app): State<Arc<App>>| json(app.model.info())))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TagRequest {
    pub text: String,
    #[serde(default)]
    marks: MarkSet,
    #[serde(default)]
    lines: Lines,
    form: Option<Form>,
    field: Option<String>,
}

impl TagRequest {
    /// Everything but the text.
    pub fn settings(&self) -> impl PartialEq + use<> {
        (self.marks, self.lines, self.form, self.field.clone())
    }

    pub fn punctuator(&self, model: &Arc<dyn Model>) -> Punctuator {
        let options =
            ReadOptions { lines: self.lines, form: self.form, field: self.field.clone(), encoding: None };
        Punctuator::new(model.clone()).with_marks(self.marks).with_options(options)
    }
}

async fn tag(State(app): State<Arc<App>>, body: Body) -> Answer {
    let body = read_body(body, app.max_request_mib).await?;
    if body.len() <= lanes::SMALL {
        return app.lanes.tag(parse(&body)?).await;
    }
    let model = app.model.clone();
    let job = move |body: &[u8]| {
        let request: TagRequest = parse(body)?;
        json(&request.punctuator(&model).annotate(&request.text)?)
    };
    app.lanes.run(body, job).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckRequest {
    text: String,
    threshold: Option<f32>,
    #[serde(default)]
    lines: Lines,
    form: Option<Form>,
    field: Option<String>,
}

#[derive(Serialize)]
struct Findings {
    findings: Vec<Remark>,
}

async fn check(State(app): State<Arc<App>>, body: Body) -> Answer {
    let checker = Checker::new(app.model.clone());
    let job = move |body: &[u8]| {
        let CheckRequest { text, threshold, lines, form, field } = parse(body)?;
        let threshold = threshold.unwrap_or(DEFAULT_THRESHOLD);
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Refusal::bad_request("threshold must be from 0 to 1"));
        }
        let document =
            Document::read(text.as_bytes(), None, &ReadOptions { lines, form, field, encoding: None })?;
        json(&Findings {
            findings: checker.with_threshold(threshold).check_documents(&[&document])?.remove(0),
        })
    };
    app.lanes.run(read_body(body, app.max_request_mib).await?, job).await
}
