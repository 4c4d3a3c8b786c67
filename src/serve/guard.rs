//! Who may ask.

use std::net::IpAddr;
use std::sync::Arc;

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
    /// A name may come with a port, or as a whole address such as `https://desk.example/`.
    pub fn new(names: &[String], listens_on: IpAddr) -> Self {
        let bare = |name: &String| site_of(name).unwrap_or(name).trim_end_matches('/').to_owned();
        Self { names: names.iter().map(bare).collect(), listens_on }
    }

    fn is_named(&self, site: &Authority) -> bool {
        let is = |name: &String| {
            name.eq_ignore_ascii_case(site.host()) || name.eq_ignore_ascii_case(site.as_str())
        };
        self.names.iter().any(is)
    }

    /// A foreign name may have been pointed at this machine by its owner. An address cannot be.
    fn knows(&self, host: &Authority) -> bool {
        let address = host.host().trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.listens_on.is_loopback())
            || host.host().eq_ignore_ascii_case("localhost")
            || self.is_named(host)
    }

    fn objection(&self, headers: &HeaderMap) -> Option<String> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        if !host.parse().is_ok_and(|host| self.knows(&host)) {
            return Some(format!(
                "{host:?} is not a name of this server; use localhost, or add it with --allow-host"
            ));
        }
        // A proxy may put its own target in `Host`, while the page keeps the name that the user knows.
        let is_own = |site: &str| {
            site.eq_ignore_ascii_case(host) || site.parse().is_ok_and(|site| self.is_named(&site))
        };
        let foreign = text(header::ORIGIN).filter(|origin| !site_of(origin).is_some_and(is_own))?;
        Some(format!("pages from {foreign:?} may not use this server"))
    }
}

/// The host and port of an origin.
fn site_of(origin: &str) -> Option<&str> {
    Some(origin.split_once("://")?.1)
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
