//! The proofreading page and the JSON API.

mod api;
mod guard;
mod lanes;
mod page;
mod refusal;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::http::{Method, StatusCode, Uri};
use axum::serve::ListenerExt;
use axum::{Router, middleware};

use crate::model::Model;
use guard::Guard;
use lanes::Lanes;
use refusal::Refusal;

/// About 2.7 million characters.
pub const DEFAULT_MAX_REQUEST_MIB: u16 = 8;

/// What the server accepts.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The names, besides `localhost`, that a request's `Host` may have.
    pub allowed_hosts: Vec<String>,
    pub max_request_mib: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self { allowed_hosts: Vec::new(), max_request_mib: DEFAULT_MAX_REQUEST_MIB }
    }
}

/// Why the server could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot serve")]
    Io(#[from] io::Error),
    #[error("cannot start the server's threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// What every handler shares.
struct App {
    model: Arc<dyn Model>,
    lanes: Lanes,
    max_request_mib: usize,
}

/// Answers requests on `listener` until the process ends.
pub fn run(listener: TcpListener, model: Arc<dyn Model>, settings: Settings) -> Result<(), Error> {
    let guard = Guard::new(settings.allowed_hosts, listener.local_addr()?.ip());
    let lanes = Lanes::start(&model)?;
    let app = App { model, lanes, max_request_mib: settings.max_request_mib.into() };
    let router = (Router::new().merge(api::routes()).merge(page::routes()))
        .fallback(async |uri: Uri| {
            let message = format!("there is no {}; the API is POST /v1/tag and POST /v1/check", uri.path());
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
        })
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .with_state(Arc::new(app));

    // One thread is enough for HTTP: all the work is done in the lanes.
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        Ok(axum::serve(listener.tap_io(|connection| drop(connection.set_nodelay(true))), router).await?)
    })
}
