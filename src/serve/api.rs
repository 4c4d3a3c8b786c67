//! `/v1`: the JSON API.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::routing::{get, post};
use serde::Serialize;

use super::app::App;
use super::refusal::{Answer, Refusal, json};
use super::request::{Fields, TagRequest};
use super::workers::SMALL;
use crate::Punctuator;
use crate::proofread::check::{Checker, Finding};

pub(super) fn routes() -> Router<Arc<App>> {
    let call = |job: fn(Punctuator, &[u8]) -> Answer| {
        post(move |State(app): State<Arc<App>>, body: Body| async move { app.answer(body, job).await })
    };
    Router::new()
        .route("/v1/tag", post(tag))
        .route("/v1/sentences", call(sentences))
        .route("/v1/check", call(check))
        .route("/v1/info", get(async |State(app): State<Arc<App>>| json(app.punctuator.model().info())))
}

async fn tag(State(app): State<Arc<App>>, body: Body) -> Answer {
    let mut upload = app.upload(body, 1);
    if upload.read(SMALL).await? {
        return app.workers.tag(TagRequest::parse(&upload.bytes)?).await;
    }
    let job = |punctuator: Punctuator, body: &[u8]| {
        let TagRequest { text, options } = TagRequest::parse(body)?;
        json(&options.apply(punctuator)?.annotate(&text)?)
    };
    app.answer_upload(upload, job).await
}

#[derive(Serialize)]
struct Sentences {
    sentences: Vec<String>,
}

fn sentences(punctuator: Punctuator, body: &[u8]) -> Answer {
    let TagRequest { text, options } = TagRequest::parse(body)?;
    json(&Sentences { sentences: options.apply(punctuator)?.sentences(&text)? })
}

#[derive(Serialize)]
struct Findings {
    findings: Vec<Finding>,
}

fn check(punctuator: Punctuator, body: &[u8]) -> Answer {
    let mut fields = Fields::parse(body)?;
    let (text, against): (String, Option<String>) = (fields.take("text")?, fields.take("against")?);
    let (threshold, fix): (Option<f32>, Option<bool>) = (fields.take("threshold")?, fields.take("fix")?);
    let mut checker = Checker::new(fields.into_options()?.apply(punctuator)?);
    if let Some(threshold) = threshold {
        checker = checker.with_threshold(threshold)?;
    }
    match (against, fix.unwrap_or(false)) {
        (None, false) => json(&Findings { findings: checker.check(&text)? }),
        (None, true) => json(&checker.fix(&text)?),
        (Some(other), false) => json(&checker.compare(&text, &other)?),
        (Some(_), true) => Err(Refusal::bad_request("`fix` and `against` cannot go together")),
    }
}
