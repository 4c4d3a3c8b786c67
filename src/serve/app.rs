//! What every handler shares.

use std::net::SocketAddr;
use std::time::Duration;

use axum::body::Body;

use super::refusal::Answer;
use super::upload::Upload;
use super::workers::{SMALL, Workers};
use crate::Punctuator;

pub struct App {
    pub punctuator: Punctuator,
    pub address: SocketAddr,
    pub workers: Workers,
    pub max_request_mib: usize,
    pub patience: Duration,
}

impl App {
    /// Answers with what `job` makes of the request's bytes. Its punctuator stops if the client hangs up.
    pub async fn answer(
        &self,
        body: Body,
        job: impl FnOnce(Punctuator, &[u8]) -> Answer + Send + 'static,
    ) -> Answer {
        self.answer_upload(self.upload(body, 1), job).await
    }

    /// A request's bytes, which may be `allowance` times the usual limit.
    pub fn upload(&self, body: Body, allowance: usize) -> Upload {
        Upload::new(body, allowance * self.max_request_mib, self.patience)
    }

    pub async fn answer_upload(
        &self,
        mut upload: Upload,
        job: impl FnOnce(Punctuator, &[u8]) -> Answer + Send + 'static,
    ) -> Answer {
        if upload.read(SMALL).await? {
            return self.workers.run_small(move |punctuator| job(punctuator, &upload.bytes)).await;
        }
        // The rest waits in the client's hands, and not in our memory, until it can be worked on.
        let turn = self.workers.turn(upload.expected_bytes()).await?;
        upload.read(usize::MAX).await?;
        self.workers.run_large(turn, move |punctuator| job(punctuator, &upload.bytes)).await
    }
}
