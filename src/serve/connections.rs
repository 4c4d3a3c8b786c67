//! Accepting connections, and closing those that stall.

use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutWriter;

/// Serves until the process ends. A client that sends no request, or takes none of its answer, for
/// as long as `patience` is hung up on.
pub async fn serve(mut listener: TcpListener, router: Router, patience: Duration) -> ! {
    loop {
        // This waits and tries again when the process has run out of files.
        let (connection, _) = Listener::accept(&mut listener).await;
        connection.set_nodelay(true).ok();
        let mut connection = TimeoutWriter::new(connection);
        connection.set_timeout(Some(patience));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(patience);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(Box::pin(connection)), service));
    }
}
