//! Which files a command reads, and where it writes them.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use same_file::Handle;

use crate::document::{self, Form, Found, FoundFile};
use crate::output;

/// The exit status of a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
pub struct OutArgs {
    /// Write a file for each input into this folder, mirroring the tree
    #[arg(long, value_name = "DIR", requires = "paths")]
    pub out: Option<PathBuf>,
    /// Replace files in that folder that differ from the new output
    #[arg(long, requires = "out")]
    pub overwrite: bool,
}

/// The texts that `paths` name, without what this run or an earlier one into `out` has written.
pub fn find_inputs(paths: &[PathBuf], out: Option<&Path>) -> anyhow::Result<Found> {
    let mut found = document::find_files(paths);
    let (stdout, out) = (redirected(Handle::stdout()), out.map(resolve).transpose()?);
    let stderr = redirected(Handle::stderr());
    let roots = paths.iter().map(|path| resolve(path)).collect::<anyhow::Result<Vec<_>>>()?;
    for file in std::mem::take(&mut found.files) {
        let is = |stream: &Option<Handle>| stream.is_some() && Handle::from_path(&file.path).ok() == *stream;
        let root = &roots[file.root];
        let is_walked = root.is_dir();
        let is_ours = file.path.is_file() && (is(&stdout) || is(&stderr));
        ensure!(!is_ours || is_walked, "{} is both an input and the output", file.path.display());
        let is_earlier = |out: &PathBuf| {
            is_walked && !root.starts_with(out) && resolve(&file.path).is_ok_and(|real| real.starts_with(out))
        };
        if is_ours || out.as_ref().is_some_and(is_earlier) {
            found.passed_over += 1;
        } else {
            found.files.push(file);
        }
    }
    Ok(found)
}

/// Refuses to read standard input from the file that the output is added to.
pub fn check_streams() -> anyhow::Result<()> {
    let stdin = redirected(Handle::stdin());
    ensure!(stdin.is_none() || stdin != redirected(Handle::stdout()), "the input is also the output");
    Ok(())
}

/// Refuses to print a zip where it could not be opened again.
pub fn check_printable(files: &[FoundFile]) -> anyhow::Result<()> {
    let is_zip = |file: &&FoundFile| Form::of_path(&file.path).is_some_and(Form::is_container);
    match files.iter().find(is_zip) {
        Some(zip) if files.len() > 1 || io::stdout().is_terminal() => {
            bail!("{} needs an output file of its own; name a folder with --out", zip.path.display())
        }
        _ => Ok(()),
    }
}

/// The stream, if it is a plain file.
fn redirected(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

impl OutArgs {
    /// With `--out`, the output of each of `files`, which were found under `roots`. None is an input.
    pub fn plan(
        &self,
        files: &[FoundFile],
        roots: &[PathBuf],
        extension: Option<&str>,
    ) -> anyhow::Result<Option<Vec<PathBuf>>> {
        let Some(out) = &self.out else { return Ok(None) };
        ensure!(!out.exists() || out.is_dir(), "--out takes a folder, and {} is a file", out.display());
        // This fails where Ctrl-C is ignored or handled already, and then nothing is cut short by it.
        ctrlc::try_set_handler(|| output::abandon(INTERRUPTED)).ok();
        let roots = roots.iter().map(|path| resolve(path)).collect::<anyhow::Result<Vec<_>>>()?;
        let inputs = files.iter().map(|file| resolve(&file.path)).collect::<anyhow::Result<HashSet<_>>>()?;
        let mut taken = HashMap::new();
        let output_of = |file: &FoundFile| {
            // Several folders keep their names, so that their trees stay apart.
            let root = &roots[file.root];
            let folder = root.file_name().filter(|_| roots.len() > 1 && root.is_dir());
            let mut output = out.join(folder.unwrap_or_default()).join(&file.relative);
            if let Some(extension) = extension {
                output.add_extension(extension);
            }
            let (real, shown) = (resolve(&output)?, output.display());
            if inputs.contains(&real) {
                bail!("{shown} is an input and would be overwritten; choose another folder for --out");
            }
            if let Some(other) = taken.insert(real, file.path.clone()) {
                bail!("{} and {} would both be written to {shown}", other.display(), file.path.display());
            }
            Ok(output)
        };
        files.iter().map(output_of).collect::<anyhow::Result<_>>().map(Some)
    }
}

/// The path with its links followed, as far as it exists.
fn resolve(path: &Path) -> anyhow::Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let mut real = PathBuf::new();
    for part in
        std::path::absolute(path).with_context(|| format!("cannot use the path {path:?}"))?.components()
    {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
