//! Writing the texts that `--fix` has mended.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::inputs::Input;
use crate::output::AtomicFile;
use crate::proofread::check::Review;
use crate::punctuator;

/// Writes each text to its own file, or else to standard output after the last.
pub struct Writer {
    overwrite: bool,
    ends_line: bool,
}

impl Writer {
    pub fn new(overwrite: bool) -> Self {
        Self { overwrite, ends_line: true }
    }

    pub fn write(&mut self, input: &Input, review: &Review) -> anyhow::Result<()> {
        let bytes = input.document.pack(review.fixed_source()).with_context(|| input.name.clone())?;
        match &input.output {
            Some(path) => self.save(&bytes, path),
            None => Ok(self.print(&bytes)?),
        }
    }

    fn save(&self, bytes: &[u8], path: &Path) -> anyhow::Result<()> {
        let write = || {
            let mut file = AtomicFile::create(path)?;
            file.write_all(bytes)?;
            if self.overwrite { file.commit().map(|()| true) } else { file.commit_unless_taken() }
        };
        let is_written =
            write().map_err(|cause| punctuator::Error::WriteFile { path: path.into(), cause })?;
        ensure!(is_written, punctuator::Error::Differs { path: path.into() });
        Ok(())
    }

    fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        if !self.ends_line {
            writeln!(stdout)?;
        }
        self.ends_line = bytes.last().is_none_or(|&last| last == b'\n');
        stdout.write_all(bytes)?;
        stdout.flush()
    }
}
