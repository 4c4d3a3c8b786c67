//! The body of a request, read as far as it is wanted.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;

use super::refusal::Refusal;

/// A client must send at least this many bytes in each spell of the server's patience.
const PROGRESS: usize = 16 << 10;

pub struct Upload {
    pub bytes: Vec<u8>,
    /// `None` once it has ended.
    body: Option<Body>,
    max_mib: usize,
    patience: Duration,
}

impl Upload {
    pub fn new(body: Body, max_mib: usize, patience: Duration) -> Self {
        Self { bytes: Vec::new(), body: Some(body), max_mib, patience }
    }

    /// The length that the client announced, or else the limit.
    pub fn expected_bytes(&self) -> usize {
        let rest = self.body.as_ref().map_or(Some(0), |body| body.size_hint().exact());
        rest.map_or(self.max_mib << 20, |rest| self.bytes.len() + rest as usize)
    }

    /// Reads until it has more than `wanted` bytes. True if the body ends before that.
    pub async fn read(&mut self, wanted: usize) -> Result<bool, Refusal> {
        while self.body.is_some() && self.bytes.len() <= wanted {
            let (patience, goal) = (self.patience, self.bytes.len() + PROGRESS);
            let stalled = |_| {
                let message = format!("the request stalled for {} seconds", patience.as_secs());
                Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
            };
            tokio::time::timeout(patience, self.read_to(goal)).await.map_err(stalled)??;
        }
        Ok(self.bytes.len() <= wanted)
    }

    async fn read_to(&mut self, goal: usize) -> Result<(), Refusal> {
        while let Some(body) = &mut self.body {
            if body.size_hint().lower().saturating_add(self.bytes.len() as u64) > (self.max_mib as u64) << 20
            {
                return Err(self.refuse());
            }
            if self.bytes.len() >= goal {
                break;
            }
            match next_chunk(body).await {
                Some(chunk) => self.bytes.extend_from_slice(&chunk.map_err(Refusal::bad_request)?),
                None => self.body = None,
            }
        }
        Ok(())
    }

    fn refuse(&mut self) -> Refusal {
        // Most clients read no answer until they have sent everything, and would see only a broken pipe.
        if let Some(mut body) = self.body.take() {
            let drain = async move { while let Some(Ok(_)) = next_chunk(&mut body).await {} };
            tokio::spawn(tokio::time::timeout(self.patience, drain));
        }
        let message = format!(
            "a request may have at most {} MiB; split the text, or raise --max-request",
            self.max_mib
        );
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

async fn next_chunk(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    Some(body.frame().await?.map(|frame| frame.into_data().unwrap_or_default()))
}
