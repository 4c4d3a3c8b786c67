//! Finding the texts in folders.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::Error;
use super::form::Form;

/// What [`find_files`] found.
#[derive(Debug, Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    /// Hidden files and folders, READMEs, licences and files of unknown type.
    pub passed_over: usize,
    /// Paths that are missing or cannot be listed.
    pub errors: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundFile {
    pub path: PathBuf,
    /// The path below the folder that was given, or the name of a file that was given itself.
    pub relative: PathBuf,
    /// The index of the given path that led here.
    pub root: usize,
    pub bytes: u64,
}

/// The files that `paths` name and the texts in the folders that they name, each folder sorted.
pub fn find_files(paths: &[PathBuf]) -> Found {
    let mut found = Found::default();
    for (root, given) in paths.iter().enumerate() {
        let mut walk = WalkDir::new(given).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(given).to_owned();
                    let cause = error
                        .into_io_error()
                        .unwrap_or_else(|| io::Error::other("links to a folder above it"));
                    found.errors.push(Error::Io(cause).in_file(&path));
                    continue;
                }
            };
            let (kind, was_given) = (entry.file_type(), entry.depth() == 0);
            let is_hidden = !was_given && entry.file_name().as_encoded_bytes().starts_with(b".");
            if kind.is_dir() {
                if is_hidden {
                    found.passed_over += 1;
                    walk.skip_current_dir();
                }
            } else if was_given || (!is_hidden && kind.is_file() && is_text(entry.path())) {
                let below = entry.path().strip_prefix(given).ok().filter(|_| !was_given);
                found.files.push(FoundFile {
                    relative: below.unwrap_or(Path::new(entry.file_name())).to_owned(),
                    bytes: entry.metadata().map_or(0, |metadata| metadata.len()),
                    path: entry.into_path(),
                    root,
                });
            } else {
                found.passed_over += 1;
            }
        }
    }
    found
}

fn is_text(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_notice = ["readme", "license", "licence", "copying"].iter().any(|notice| name.starts_with(notice));
    // Word keeps a lock file beside each document that is open.
    !is_notice && !name.starts_with("~$") && Form::of_path(path).is_some()
}
