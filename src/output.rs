//! Files that appear whole or not at all, and cells that stay text.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that takes its name on [`commit`](Self::commit), and vanishes if dropped before.
pub struct AtomicFile {
    file: NamedTempFile,
    path: PathBuf,
}

impl AtomicFile {
    /// Starts the file, and makes the folders above it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Opened as any new file is, so that it gets the user's usual permissions.
        let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Replaces `path` in one step, after the bytes have reached the disk.
pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut output = AtomicFile::create(path)?;
    output.write_all(bytes)?;
    output.file.as_file().sync_all()?;
    output.commit()
}

/// A cell that a spreadsheet will not take for a formula.
pub(crate) fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
