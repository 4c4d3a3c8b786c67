//! The proofreading page and the JSON API.

mod api;
mod app;
mod builtin;
mod connections;
mod guard;
mod page;
mod refusal;
mod request;
#[cfg(test)]
mod tests;
mod upload;
mod workers;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{Method, StatusCode, Uri};
use axum::{Router, middleware};

use crate::Punctuator;
use app::App;
use guard::Guard;
use refusal::Refusal;
use workers::Workers;

/// Whom the server answers, and how much it takes from them.
pub struct Limits {
    /// The names, besides `localhost`, by which clients may call the server.
    pub allowed_hosts: Vec<String>,
    pub max_request_mib: u16,
    /// How long a client may stall.
    pub patience: Duration,
}

/// Answers requests on `listener` until the process ends.
pub fn run(listener: TcpListener, punctuator: Punctuator, limits: &Limits) -> io::Result<()> {
    let (address, patience) = (listener.local_addr()?, limits.patience);
    let guard = Guard::new(&limits.allowed_hosts, address.ip());
    let workers = Workers::start(punctuator.clone()).map_err(io::Error::other)?;
    let app = App { punctuator, address, workers, max_request_mib: limits.max_request_mib.into(), patience };
    let router = (Router::new().merge(api::routes()).merge(page::routes()))
        .fallback(async |uri: Uri| {
            let message =
                format!("there is no {}; the API is POST /v1/tag, /v1/sentences and /v1/check", uri.path());
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
        })
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .with_state(Arc::new(app));

    // One thread is enough for HTTP: the workers do all the rest.
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        connections::serve(tokio::net::TcpListener::from_std(listener)?, router, patience).await
    })
}
