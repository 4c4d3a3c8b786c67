//! Files from the Hugging Face Hub, through the cache that Python's clients use.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, fs, io, thread};

use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError, HFResult};
use sha2::{Digest, Sha256};

use crate::model::Error;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// One revision of a model repository.
#[derive(Clone)]
pub struct Repository {
    /// The name as the user gave it.
    name: String,
    owner: String,
    model: String,
    revision: String,
    offline: bool,
    /// How long the server may stay silent.
    timeout: Duration,
}

enum Event {
    /// The server announced a file of this size.
    Announced(u64),
    Progressed,
    Finished(HFResult<PathBuf>),
}

struct Relay(Sender<Event>);

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        // Nobody listens after a timeout.
        let _ = self.0.send(match event {
            ProgressEvent::Download(DownloadEvent::Start { total_bytes, .. }) => {
                Event::Announced(*total_bytes)
            }
            _ => Event::Progressed,
        });
    }
}

impl Repository {
    /// Reads `hf:OWNER/NAME[@REVISION]` and the environment.
    pub fn new(name: &str) -> Result<Self, Error> {
        let id = name.trim_start_matches("hf:");
        let (id, revision) = id.split_once('@').unwrap_or((id, "main"));
        let is_plain = |part: &str| {
            part.chars().any(|c| c != '.')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let parts = id.split_once('/').filter(|(owner, model)| is_plain(owner) && is_plain(model));
        let Some((owner, model)) = parts.filter(|_| revision.split('/').all(is_plain)) else {
            return Err(Error::Fetch {
                name: name.into(),
                reason: "expected hf:OWNER/NAME[@REVISION]".into(),
            });
        };
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|value| value.parse().ok());
        Ok(Self {
            name: name.into(),
            owner: owner.into(),
            model: model.into(),
            revision: revision.into(),
            offline: env::var("HF_HUB_OFFLINE").is_ok_and(is_on),
            timeout: seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs),
        })
    }

    /// The place of `file` in the cache, or `None` if the repository has no such file.
    pub fn fetch(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        let fetched = if self.offline { Some((self.download(file, None), 0)) } else { self.watch(file) };
        let cached = || match self.download(file, None) {
            Err(HFError::LocalEntryNotFound { .. }) => None,
            known => Some((known, 0)),
        };
        let silent = || self.failure(format!("the server was silent for {} s", self.timeout.as_secs()));
        let (result, size) = fetched.or_else(cached).ok_or_else(silent)?;
        match result {
            Ok(path) => self.verify(file, &path, size).map(|()| Some(path)),
            Err(HFError::EntryNotFound { .. } | HFError::LocalEntryNotFound { .. }) => Ok(None),
            Err(error) => Err(self.failure(error)),
        }
    }

    /// Why a file that every model needs was not there.
    pub fn lacks(&self, file: &str) -> Error {
        self.failure(if self.offline {
            format!("{file} is not in the cache, and HF_HUB_OFFLINE is set")
        } else {
            format!("no such model or revision, or it has no {file}")
        })
    }

    /// Downloads on another thread, because hf-hub sets no timeouts. Gives the result and the
    /// announced size, or `None` when the server stalls.
    fn watch(&self, file: &str) -> Option<(HFResult<PathBuf>, u64)> {
        let (sender, events) = mpsc::channel();
        let (this, file) = (self.clone(), file.to_owned());
        thread::spawn(move || {
            let _ = sender.send(Event::Finished(this.download(&file, Some(Relay(sender.clone())))));
        });
        let mut size = 0;
        loop {
            match events.recv_timeout(self.timeout).ok()? {
                Event::Announced(bytes) => size = bytes,
                Event::Progressed => {}
                Event::Finished(result) => return Some((result, size)),
            }
        }
    }

    /// Without a relay to watch the network, only the cache is asked.
    fn download(&self, file: &str, relay: Option<Relay>) -> HFResult<PathBuf> {
        (HFClientSync::new()?.model(&self.owner, &self.model).download_file())
            .filename(file)
            .revision(&self.revision)
            .local_files_only(relay.is_none())
            .maybe_progress(relay.map(Progress::new))
            .send()
    }

    /// hf-hub caches whatever arrives, an error page included. A wrong file is taken out again.
    fn verify(&self, file: &str, path: &Path, announced_size: u64) -> Result<(), Error> {
        let io_error = |cause: io::Error| Error::Io { path: path.into(), cause };
        let blob = fs::canonicalize(path).map_err(io_error)?;
        let bytes = fs::read(&blob).map_err(io_error)?;
        // The cache names a file by its ETag, which for weights is their SHA-256.
        let hash = blob.file_name().and_then(|name| name.to_str()).filter(|name| name.len() == 64);
        let digest = || Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let fault = if announced_size != 0 && announced_size != bytes.len() as u64 {
            "size"
        } else if hash.is_some_and(|hash| hash != digest()) {
            "SHA-256"
        } else {
            return Ok(());
        };
        fs::remove_file(&blob).map_err(io_error)?;
        if path.is_symlink() {
            fs::remove_file(path).map_err(io_error)?;
        }
        Err(self.failure(format!("{file} has the wrong {fault}, so it was discarded; try again")))
    }

    fn failure(&self, reason: impl ToString) -> Error {
        Error::Fetch { name: self.name.clone(), reason: reason.to_string() }
    }
}
