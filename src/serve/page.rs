//! The proofreading page: its files, and the way from its calls to [`editor`].

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::app::App;
use super::builtin::Builtin;
use super::refusal::{Answer, Refusal, json};
use crate::proofread::editor;

/// A file to be saved travels with the place of each mark, so it may be this many times larger.
const SAVE_ALLOWANCE: usize = 16;

/// The name and content of each file under `web/`.
macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "app.js" "backend.js" "bisect.js" "engine.js" "icon.svg" "index.html" "main.js" "refusal.js"
    "session.js" "store/move.js" "store/preferences.js" "store/shelf.js" "store/upgrade.js" "style/leaf.css"
    "style/page.css" "style/small.css" "text/book.js" "text/build.js" "text/cells.js" "text/changes.js"
    "text/decisions.js" "text/history.js" "text/marker.js" "text/marks.js" "text/pairs.js" "text/pen.js"
    "text/revision.js" "text/search.js" "text/survey.js" "text/typing.js" "ui/cell.js" "ui/desk.js"
    "ui/dom.js" "ui/editor.js" "ui/find.js" "ui/keyboard.js" "ui/leaf.js" "ui/notices.js" "ui/options.js"
    "ui/palette.js" "ui/progress.js" "ui/sample.js" "ui/start.js" "vendor/idb.js" "words/labels.js"
    "words/messages.js" "words/refusals.js" "words/say.js"
};

pub(super) fn routes() -> Router<Arc<App>> {
    let calls = Router::new().route("/page/about", get(about)).route("/page/{call}", post(call));
    FILES.iter().fold(calls, |router, &(name, content)| {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")];
        router.route(&format!("/{}", name.trim_end_matches("index.html")), get((headers, content)))
    })
}

async fn about(State(app): State<Arc<App>>) -> Answer {
    let is_local = [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED].map(IpAddr::from).contains(&app.address.ip());
    json(&serde_json::json!({
        "lanes": rayon::current_num_threads(),
        "models": ["", "best", "fast"],
        "home": is_local.then(|| format!("http://127.0.0.1:{}", app.address.port())),
    }))
}

#[derive(Deserialize)]
struct Choice {
    model: Option<Builtin>,
}

async fn call(State(app): State<Arc<App>>, Path(name): Path<String>, uri: Uri, body: Body) -> Answer {
    let Query(Choice { model }) = Query::try_from_uri(&uri).map_err(Refusal::bad_request)?;
    let upload = app.upload(body, if name == "save" { SAVE_ALLOWANCE } else { 1 });
    let job = move |punctuator, body: &[u8]| {
        Ok(match editor::call(&Builtin::choose(model, punctuator)?, &name, body) {
            Ok(answer) => answer.into_response(),
            Err(refusal) => (StatusCode::UNPROCESSABLE_ENTITY, Json(refusal)).into_response(),
        })
    };
    app.answer_upload(upload, job).await
}
