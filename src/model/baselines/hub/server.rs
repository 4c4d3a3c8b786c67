//! Asking the Hub, or a mirror of it, about a file, and downloading it. Every wait has an end.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use hf_hub::HFClient;
use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use reqwest::{Client, Response, StatusCode, Url, redirect};

use super::cache::is_sha256;
use super::is_plain;
use super::settings::Settings;

const MAX_REDIRECTS: usize = 10;
/// How often a download is checked for signs of life.
const TICK: Duration = Duration::from_millis(100);

/// What the server says of a file.
pub struct Listing {
    pub commit: String,
    pub etag: String,
    pub size: Option<u64>,
    pub sha256: Option<String>,
}

pub struct Server {
    settings: Settings,
    owner: String,
    model: String,
    revision: String,
}

/// The most bytes that a download has reported. One that has stalled goes on reporting the same number.
#[derive(Clone, Default)]
struct Received(Arc<AtomicU64>);

impl ProgressHandler for Received {
    fn on_progress(&self, event: &ProgressEvent) {
        if let ProgressEvent::Download(DownloadEvent::Progress { files }) = event {
            self.0.fetch_max(files.iter().map(|file| file.bytes_completed).sum(), Ordering::Relaxed);
        }
    }
}

impl Server {
    pub fn new(settings: Settings, owner: &str, model: &str, revision: &str) -> Self {
        Self { settings, owner: owner.into(), model: model.into(), revision: revision.into() }
    }

    /// `None` if the repository has no such file.
    pub fn look_up(&self, file: &str) -> Result<Option<Listing>, String> {
        let answers = self.watch(&Received::default(), self.heads(file))?;
        let first = |name: &str| answers.iter().find_map(|answer| header(answer, name));
        let last = answers.last().ok_or("the server redirects without end")?;
        match (last.status(), header(last, "x-error-code")) {
            (_, Some("GatedRepo")) => return Err("it is gated: accept its terms, and set HF_TOKEN".into()),
            (_, Some("RevisionNotFound")) => return Err(format!("it has no revision {}", self.revision)),
            // The Hub does not tell strangers whether a name exists.
            (StatusCode::UNAUTHORIZED, _) | (_, Some("RepoNotFound")) => {
                return Err("no such model; check the name, or set HF_TOKEN if it is private".into());
            }
            (StatusCode::NOT_FOUND, _) => return Ok(None),
            (status, _) if status.as_u16() >= 400 => return Err(format!("the server answered {status}")),
            _ => {}
        }
        // A redirect's own ETag and length are not the file's.
        let own = |name: &str| header(last, name).filter(|_| last.status().is_success());
        let etag = first("x-linked-etag")
            .or(own("etag"))
            .map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        let [Some(commit), Some(etag)] =
            [first("x-repo-commit"), etag].map(|name| name.filter(|name| is_plain(name)))
        else {
            return Err(format!("{} does not answer as the Hub does", self.settings.endpoint));
        };
        Ok(Some(Listing {
            commit: commit.into(),
            etag: etag.into(),
            size: first("x-linked-size").or(own("content-length")).and_then(|size| size.parse().ok()),
            sha256: (is_sha256(etag) && first("x-xet-hash") != Some(etag)).then(|| etag.into()),
        }))
    }

    /// The answers along the redirects, as far as one that describes the file; none if there is no end.
    /// hf-hub either stops at a mirror's first redirect or sees only the last answer, which lacks the commit.
    async fn heads(&self, file: &str) -> Result<Vec<Response>, String> {
        let Self { settings: Settings { endpoint, token, .. }, owner, model, revision } = self;
        let client = Client::builder().redirect(redirect::Policy::none()).build().map_err(describe)?;
        let (base, revision) = (endpoint.as_str().trim_end_matches('/'), revision.replace('/', "%2F"));
        let mut url =
            Url::parse(&format!("{base}/{owner}/{model}/resolve/{revision}/{file}")).map_err(describe)?;
        let mut answers = Vec::new();
        while answers.len() <= MAX_REDIRECTS {
            let mut request = client.head(url.clone()).header("accept-encoding", "identity");
            if let Some(token) = token.as_ref().filter(|_| url.origin() == endpoint.origin()) {
                request = request.bearer_auth(token);
            }
            let answer = request.send().await.map_err(describe)?;
            let goes_on = answer.status().is_redirection() && header(&answer, "x-linked-size").is_none();
            let next = header(&answer, "location").filter(|_| goes_on).map(|location| url.join(location));
            answers.push(answer);
            let Some(next) = next else { return Ok(answers) };
            url = next.map_err(describe)?;
        }
        Ok(Vec::new())
    }

    /// Downloads `file` into `folder`, and gives its path.
    pub fn download(&self, file: &str, folder: &Path) -> Result<PathBuf, String> {
        let received = Received::default();
        self.watch(&received, async {
            let mut client = HFClient::builder().endpoint(self.settings.endpoint.as_str());
            if let Some(token) = &self.settings.token {
                client = client.token(token);
            }
            let repository = client.build().map_err(describe)?.model(&self.owner, &self.model);
            let request =
                repository.download_file().filename(file).revision(&self.revision).local_dir(folder);
            request.progress(Progress::new(received.clone())).send().await.map_err(describe)
        })
    }

    /// Runs `job` for as long as bytes keep coming. It gets a thread, since the caller's may have a runtime.
    fn watch<T: Send>(
        &self,
        received: &Received,
        job: impl Future<Output = Result<T, String>> + Send,
    ) -> Result<T, String> {
        let timeout = self.settings.timeout;
        let watched = async {
            let (mut job, mut bytes, mut since) = (pin!(job), 0, Instant::now());
            while since.elapsed() <= timeout {
                if let Ok(result) = tokio::time::timeout(TICK, &mut job).await {
                    return result;
                }
                let now = received.0.load(Ordering::Relaxed);
                if now > bytes {
                    (bytes, since) = (now, Instant::now());
                }
            }
            Err(format!("the server was silent for {} s (HF_HUB_DOWNLOAD_TIMEOUT)", timeout.as_secs()))
        };
        let run = || {
            let runtime =
                tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(describe)?;
            let result = runtime.block_on(watched);
            runtime.shutdown_background();
            result
        };
        thread::scope(|scope| scope.spawn(run).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn header<'a>(answer: &'a Response, name: &str) -> Option<&'a str> {
    answer.headers().get(name)?.to_str().ok()
}

/// One line, which ends with the deepest cause, such as "Connection refused".
fn describe(error: impl std::error::Error) -> String {
    let deepest = std::iter::successors(error.source(), |cause| cause.source()).last();
    let text = deepest.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
