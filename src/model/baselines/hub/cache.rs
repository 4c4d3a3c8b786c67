//! One repository's folder in the cache. Files are added to it, and never removed.
//!
//! `refs/REVISION` holds a commit, and `snapshots/COMMIT/FILE` links to `blobs/ETAG`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// A model's weights are the last of its files to be fetched, so a snapshot that has them is whole.
const WEIGHTS: [&str; 2] = ["model.safetensors", "pytorch_model.bin"];

pub struct Cache(PathBuf);

impl Cache {
    pub fn new(root: &Path, owner: &str, model: &str) -> Self {
        Self(root.join(format!("models--{owner}--{model}")))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// A revision that the cache does not know may be a commit itself.
    pub fn commit_of(&self, revision: &str) -> String {
        fs::read_to_string(self.0.join("refs").join(revision)).as_deref().unwrap_or(revision).trim().into()
    }

    /// Moves `revision` to `commit` once that is whole, so that a broken update leaves the old model in use.
    pub fn remember(&self, revision: &str, commit: &str) -> io::Result<()> {
        if self.commit_of(revision) == commit || !self.has_model(commit) {
            return Ok(());
        }
        fs::write(with_folder(self.0.join("refs").join(revision))?, commit)
    }

    pub fn has_model(&self, commit: &str) -> bool {
        WEIGHTS.iter().any(|file| self.find(commit, file).is_some())
    }

    pub fn find(&self, commit: &str, file: &str) -> Option<PathBuf> {
        Some(self.pointer(commit, file)).filter(|path| path.is_file())
    }

    pub fn has_blob(&self, etag: &str) -> bool {
        self.blob(etag).is_file()
    }

    /// A folder to download into, on the same disk as the blobs.
    pub fn staging(&self) -> io::Result<TempDir> {
        fs::create_dir_all(self.0.join("blobs"))?;
        TempDir::with_suffix_in(".incomplete", self.0.join("blobs"))
    }

    pub fn add_blob(&self, download: &Path, etag: &str) -> io::Result<()> {
        fs::rename(download, self.blob(etag))
    }

    /// Gives a blob its name in a snapshot.
    pub fn link(&self, commit: &str, file: &str, etag: &str) -> io::Result<PathBuf> {
        let pointer = with_folder(self.pointer(commit, file))?;
        #[cfg(unix)]
        let linked = std::os::unix::fs::symlink(Path::new("../../blobs").join(etag), &pointer);
        // Windows lets few users make symbolic links.
        #[cfg(not(unix))]
        let linked = fs::copy(self.blob(etag), &pointer).map(drop);
        match linked {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(pointer),
        }
    }

    fn pointer(&self, commit: &str, file: &str) -> PathBuf {
        self.0.join("snapshots").join(commit).join(file)
    }

    fn blob(&self, etag: &str) -> PathBuf {
        self.0.join("blobs").join(etag)
    }
}

/// The hash in the name of the blob that `pointer` links to. A blob may link on, to a name that is no SHA-256.
pub fn sha256_of(pointer: &Path) -> Option<String> {
    let blob = fs::read_link(pointer).ok()?;
    blob.strip_prefix("../../blobs").ok()?.to_str().filter(|name| is_sha256(name)).map(String::from)
}

/// The ETag of a large file is its SHA-256; that of a small one is shorter.
pub fn is_sha256(etag: &str) -> bool {
    etag.len() == 64 && etag.chars().all(|c| c.is_ascii_hexdigit())
}

fn with_folder(file: PathBuf) -> io::Result<PathBuf> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(file)
}
