//! Files that appear whole or not at all, and cells that stay text.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// The temporary names of the files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process, and leaves no unfinished file behind.
#[cfg(feature = "cli")]
pub fn abandon(status: i32) -> ! {
    // The lock is held to the end, so that no other thread begins a file.
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    std::process::exit(status)
}

/// Takes a name off the list of unfinished files when it is dropped.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// A file that takes its name on [`commit`](Self::commit), and vanishes if dropped before.
pub struct AtomicFile {
    file: NamedTempFile,
    path: PathBuf,
    _listed: Listed,
}

impl AtomicFile {
    /// Starts the file, and makes the folders above it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut unfinished = unfinished();
        // Opened as any new file is, so that it gets the user's usual permissions.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        unfinished.push(file.path().into());
        Ok(Self { _listed: Listed(file.path().into()), file, path: path.into() })
    }

    /// Gives the file its name, in place of any file that has it.
    pub fn commit(self) -> io::Result<()> {
        self.file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    /// Gives the file its name unless that is taken. False if it is, by a file with other contents.
    pub fn commit_unless_taken(self) -> io::Result<bool> {
        match File::open(&self.path) {
            Ok(earlier) => have_same_bytes(earlier, File::open(self.file.path())?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.commit().map(|()| true),
            Err(error) => Err(error),
        }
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

fn have_same_bytes(a: File, b: File) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(a), BufReader::new(b));
    loop {
        let (next_a, next_b) = (a.fill_buf()?, b.fill_buf()?);
        let length = next_a.len().min(next_b.len());
        if length == 0 || next_a[..length] != next_b[..length] {
            return Ok(next_a.is_empty() && next_b.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

/// Replaces `path` in one step, after the bytes have reached the disk.
#[cfg(feature = "eval")]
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
