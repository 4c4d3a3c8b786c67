//! Files from the Hugging Face Hub, through the cache that Python's clients use.

mod cache;
mod server;
mod settings;

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::model::Error;
use cache::Cache;
use server::{Listing, Server};
use settings::Settings;

/// One revision of a model repository.
pub struct Repository {
    /// The name as the user gave it.
    name: String,
    revision: String,
    cache: Cache,
    server: Box<Server>,
    /// The commit that the revision stood for at the server's first answer.
    commit: OnceCell<String>,
    /// Why the server is not asked, or no longer.
    trouble: OnceCell<String>,
}

impl Repository {
    /// Reads `hf:OWNER/NAME[@REVISION]` and the environment.
    pub fn new(name: &str) -> Result<Self, Error> {
        let failure = |reason: String| Error::Fetch { name: name.into(), reason };
        let id = name.trim_start_matches("hf:");
        let (id, revision) = id.split_once('@').unwrap_or((id, "main"));
        let parts = id.split_once('/').filter(|(owner, model)| is_plain(owner) && is_plain(model));
        let Some((owner, model)) = parts.filter(|_| revision.split('/').all(is_plain)) else {
            return Err(failure("expected hf:OWNER/NAME[@REVISION]".into()));
        };
        let settings = Settings::from_environment().map_err(failure)?;
        let trouble = OnceCell::new();
        if settings.offline {
            trouble.get_or_init(|| "it is not in the cache, and HF_HUB_OFFLINE is set".into());
        }
        Ok(Self {
            name: name.into(),
            revision: revision.into(),
            cache: Cache::new(&settings.cache, owner, model),
            server: Server::new(settings, owner, model, revision).into(),
            commit: OnceCell::new(),
            trouble,
        })
    }

    /// The place of `file` in the cache, or `None` if the repository has no such file.
    pub fn fetch(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        let trouble = match self.trouble.get() {
            Some(trouble) => trouble,
            None => match self.server.look_up(file) {
                Ok(listing) => return listing.map(|listing| self.obtain(file, &listing)).transpose(),
                Err(reason) => self.trouble.get_or_init(|| reason),
            },
        };
        let commit = self.commit.get().cloned().unwrap_or_else(|| self.cache.commit_of(&self.revision));
        if !self.cache.has_model(&commit) {
            return Err(self.failure(trouble));
        }
        let path = self.cache.find(&commit, file);
        path.map(|path| self.unspoilt(cache::sha256_of(&path).as_deref(), path)).transpose()
    }

    /// Why a file that every model needs was not there.
    pub fn lacks(&self, file: &str) -> Error {
        self.failure(format!("no such model or revision, or it has no {file}"))
    }

    /// Downloads `file` unless the cache has it. Nothing enters the cache before it is checked.
    fn obtain(&self, file: &str, listing: &Listing) -> Result<PathBuf, Error> {
        let Listing { commit, etag, sha256, .. } = listing;
        let in_cache = |cause| Error::Io { path: self.cache.folder().into(), cause };
        self.commit.get_or_init(|| commit.clone());
        let path = if let Some(path) = self.cache.find(commit, file) {
            self.unspoilt(sha256.as_deref(), path)?
        } else if self.cache.has_blob(etag) {
            self.unspoilt(sha256.as_deref(), self.cache.link(commit, file, etag).map_err(in_cache)?)?
        } else {
            let staging = self.cache.staging().map_err(in_cache)?;
            let download =
                self.server.download(file, staging.path()).map_err(|reason| self.failure(reason))?;
            if let Some(fault) = fault(&download, listing).map_err(in_cache)? {
                return Err(self.failure(format!("{file} came with the wrong {fault}; try again")));
            }
            self.cache
                .add_blob(&download, etag)
                .and_then(|()| self.cache.link(commit, file, etag))
                .map_err(in_cache)?
        };
        self.cache.remember(&self.revision, commit).map_err(in_cache)?;
        Ok(path)
    }

    /// Checks a file that was in the cache already. It may be another program's, so it is never removed.
    fn unspoilt(&self, sha256: Option<&str>, path: PathBuf) -> Result<PathBuf, Error> {
        let io_error = |cause| Error::Io { path: path.clone(), cause };
        if has_hash(&path, sha256).map_err(io_error)? {
            return Ok(path);
        }
        let blob = path.canonicalize().map_err(io_error)?;
        Err(self
            .failure(format!("the cached {} has the wrong SHA-256; delete it and try again", blob.display())))
    }

    fn failure(&self, reason: impl ToString) -> Error {
        Error::Fetch { name: self.name.clone(), reason: reason.to_string() }
    }
}

/// Whether a name is safe as one component of a path or a URL.
fn is_plain(name: &str) -> bool {
    name.chars().any(|c| c != '.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// What is wrong with a download, if anything.
fn fault(download: &Path, listing: &Listing) -> io::Result<Option<&'static str>> {
    let size = download.metadata()?.len();
    if listing.size.is_some_and(|announced| announced != size) {
        return Ok(Some("size"));
    }
    Ok((!has_hash(download, listing.sha256.as_deref())?).then_some("SHA-256"))
}

/// True too if no hash is known.
fn has_hash(path: &Path, sha256: Option<&str>) -> io::Result<bool> {
    let Some(expected) = sha256 else { return Ok(true) };
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 20, File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let read = chunk.len();
        reader.consume(read);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == expected)
}
