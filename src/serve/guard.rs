//! Who may ask, and how much.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;

use super::refusal::{Answer, Refusal};

/// The page loads nothing from elsewhere, runs no inline script, and sits in no other page's frame.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Keeps out the pages of other sites, which the user's browser would otherwise let in.
pub struct Guard {
    names: Vec<String>,
    listens_on: IpAddr,
}

impl Guard {
    pub fn new(mut names: Vec<String>, listens_on: IpAddr) -> Self {
        names.push("localhost".into());
        Self { names, listens_on }
    }

    /// A foreign name may have been pointed at this machine by its owner. An address cannot be.
    fn knows(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.listens_on.is_loopback())
            || self
                .names
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name) || known.eq_ignore_ascii_case(host))
    }

    fn objection(&self, headers: &HeaderMap) -> Option<String> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        if !self.knows(host) {
            return Some(format!(
                "{host:?} is not a name of this server; use localhost, or add it with --allow-host"
            ));
        }
        let is_own =
            |origin: &str| origin.split_once("://").is_some_and(|(_, site)| site.eq_ignore_ascii_case(host));
        let foreign = text(header::ORIGIN).filter(|origin| !is_own(origin))?;
        Some(format!("pages from {foreign:?} may not use this server"))
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Answer {
    if let Some(objection) = guard.objection(request.headers()) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, objection));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

/// The bytes of a request of at most `max_mib` MiB.
pub async fn read_body(mut body: Body, max_mib: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= (max_mib as u64) << 20 {
        match next_chunk(&mut body).await {
            Some(chunk) => bytes.extend_from_slice(&chunk.map_err(Refusal::bad_request)?),
            None => return Ok(bytes),
        }
    }
    // Most clients read no answer until they have sent everything, and would see only a broken pipe.
    tokio::spawn(async move { while let Some(Ok(_)) = next_chunk(&mut body).await {} });
    let message = format!("a request may have at most {max_mib} MiB; split the text, or raise --max-request");
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message))
}

async fn next_chunk(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await?;
    Some(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
