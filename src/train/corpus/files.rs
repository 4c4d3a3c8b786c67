//! Listing the files to read, each with its book.

use std::path::{Path, PathBuf};
use std::slice;

use super::{Error, Genre, Options, Summary, books, periods};
use crate::document;

/// One file of a source.
pub struct File {
    pub path: PathBuf,
    /// The components of its path, from the source's own name on.
    pub parts: Vec<String>,
    /// An index into the paths given.
    pub source: usize,
    pub book: String,
    /// The rest is filled in by reading.
    pub genre: Genre,
    pub is_vernacular: bool,
    /// Its book shows lost lines or missing stops.
    pub is_careless: bool,
}

impl File {
    /// Whether it was named itself, and not found in a folder.
    pub fn was_given(&self) -> bool {
        self.parts.len() == 1
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part == name) || self.path.file_stem().is_some_and(|stem| stem == name)
    }

    pub fn is_named(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.has_name(name))
    }
}

/// The last component of `path`, even where it is spelt `.`.
pub fn source_name(path: &Path) -> String {
    let path = path.file_name().map_or_else(|| path.canonicalize().unwrap_or_default(), PathBuf::from);
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The files that `options` asks for, with each book's files together.
pub fn list(paths: &[PathBuf], options: &Options, summary: &mut Summary) -> Result<Vec<File>, Error> {
    let mut files = Vec::new();
    for (source, root) in paths.iter().enumerate() {
        let (name, found) = (source_name(root), document::find_files(slice::from_ref(root)));
        if found.files.is_empty() {
            found.errors.into_iter().try_for_each(Err)?;
        } else {
            summary.unreadable.extend(found.errors.iter().map(ToString::to_string));
        }
        let books = books::name_books(&name, &found.files, &options.shelves);
        for (file, book) in found.files.into_iter().zip(books) {
            let below = file.relative.iter().filter(|_| file.path != *root);
            let parts =
                [name.clone()].into_iter().chain(below.map(|part| part.to_string_lossy().into())).collect();
            files.push(File {
                path: file.path,
                parts,
                source,
                book,
                genre: Genre::Prose,
                is_vernacular: false,
                is_careless: false,
            });
        }
    }

    let by_name = options.weights.keys().filter(|key| !super::is_kind_of_text(key));
    let names = options
        .hold_out
        .iter()
        .chain(&options.skip)
        .chain(&options.only)
        .chain(&options.shelves)
        .chain(by_name);
    summary.unmatched = names.filter(|name| !files.iter().any(|file| file.has_name(name))).cloned().collect();

    let recent = options
        .since
        .as_ref()
        .map(|since| periods::names_since(options.periods.as_deref(), since))
        .transpose()?;
    let found = files.len();
    files.retain(|file| {
        !file.is_named(&options.skip)
            && (options.only.is_empty() || file.is_named(&options.only))
            && recent.as_ref().is_none_or(|names| file.is_named(names))
    });
    (summary.files, summary.files_skipped) = (files.len(), found - files.len());
    // Of equal copies the first is kept, and one in a subfolder is more often the stray.
    files.sort_by(|a, b| (a.source, &a.book, a.parts.len()).cmp(&(b.source, &b.book, b.parts.len())));
    Ok(files)
}
