//! The proofreading page: its files, and the three calls that it makes.
//!
//! The server keeps nothing between calls. The browser holds the file and the editor's decisions.

use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{Uri, header};
use axum::routing::{get, post};
use serde::{Deserialize, Serialize};

use super::app::App;
use super::refusal::{Answer, Refusal, json, parse};
use crate::Punctuator;
use crate::document::{Document, Form, Lines, ReadOptions};
use crate::proofread::editor::{blocks, rewrite, section};

/// A saved file travels with an offset and a gap for each character, so it is this many times larger.
const SAVE_ALLOWANCE: usize = 16;

macro_rules! asset {
    ($path:literal, $file:literal, $kind:literal) => {
        ($path, concat!($kind, "; charset=utf-8"), include_str!(concat!("../../web/", $file)))
    };
}

const ASSETS: [(&str, &str, &str); 10] = [
    asset!("/", "index.html", "text/html"),
    asset!("/style.css", "style.css", "text/css"),
    asset!("/icon.svg", "icon.svg", "image/svg+xml"),
    asset!("/main.js", "main.js", "text/javascript"),
    asset!("/book.js", "book.js", "text/javascript"),
    asset!("/editor.js", "editor.js", "text/javascript"),
    asset!("/marks.js", "marks.js", "text/javascript"),
    asset!("/store.js", "store.js", "text/javascript"),
    asset!("/strings.js", "strings.js", "text/javascript"),
    asset!("/view.js", "view.js", "text/javascript"),
];

pub(super) fn routes() -> Router<Arc<App>> {
    let calls = Router::new()
        .route("/page/open", post(open))
        .route("/page/revise", post(revise))
        .route("/page/save", post(save));
    ASSETS.into_iter().fold(calls, |router, (path, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")];
        router.route(path, get((headers, content)))
    })
}

/// How to read the file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reading {
    /// Empty for pasted text.
    name: String,
    lines: Lines,
    encoding: Option<String>,
    field: Option<String>,
    form: Option<Form>,
}

impl Reading {
    fn read(self, bytes: &[u8]) -> Result<Document, Refusal> {
        let encoding = self.encoding.map(|label| label.parse()).transpose()?;
        let options = ReadOptions { lines: self.lines, encoding, field: self.field, form: self.form };
        Ok(Document::read(bytes, Some(Path::new(&self.name)), &options)?)
    }
}

#[derive(Serialize)]
struct Opened<'a> {
    source: &'a str,
    form: Form,
    sections: Vec<section::Section>,
    blocks: Vec<blocks::Block>,
}

/// A file's bytes in; its text out, punctuated and laid out.
async fn open(State(app): State<Arc<App>>, uri: Uri, body: Body) -> Answer {
    let Query(reading) = Query::<Reading>::try_from_uri(&uri).map_err(Refusal::bad_request)?;
    let job = move |punctuator: Punctuator, bytes: &[u8]| {
        let document = reading.read(bytes)?;
        let mut sections = section::punctuate(punctuator.model(), document.passages())?;
        let blocks = blocks::lay_out(&document, &mut sections);
        json(&Opened { source: document.source(), form: document.form(), sections, blocks })
    };
    app.answer(body, job).await
}

/// Sections with pins in; their marks and doubts out.
async fn revise(State(app): State<Arc<App>>, body: Body) -> Answer {
    let job = |punctuator: Punctuator, body: &[u8]| {
        json(&section::revise(punctuator.model(), &parse::<Vec<_>>(body)?).map_err(Refusal::bad_request)?)
    };
    app.answer(body, job).await
}

#[derive(Deserialize)]
struct Save {
    reading: Reading,
    source: String,
    sections: Vec<rewrite::Marked>,
}

/// The source and the marks that the page shows in; the finished file out.
async fn save(State(app): State<Arc<App>>, body: Body) -> Answer {
    let job = |_, body: &[u8]| {
        let Save { reading, source, sections } = parse(body)?;
        let document = Reading { encoding: None, ..reading }.read(source.as_bytes())?;
        json(&serde_json::json!({ "text": rewrite::rewrite(&document, &sections) }))
    };
    app.answer_upload(app.upload(body, SAVE_ALLOWANCE), job).await
}
