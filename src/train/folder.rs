//! A run's folder: the job, the last checkpoint, the log, and in the end the model.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Job};
use crate::eval::svg;
use crate::model::Info;
use crate::model::checkpoint::{self, Checkpoint, Writer};
use crate::output::write_durably;

const JOB: &str = "job.json";
const STATE: &str = "resume.safetensors";
const LOCK: &str = ".lock";

/// A line of `log.csv`. Loss and speed are means since the line before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogRow {
    pub step: u64,
    pub seconds: f64,
    pub characters: u64,
    pub loss: f64,
    pub development_f1: Option<f64>,
    pub characters_per_second: f64,
}

pub struct Folder {
    path: PathBuf,
    /// Keeps a second run out. The system releases it however the process ends.
    _lock: File,
}

impl Folder {
    /// A folder for a new run. An earlier model stays until the new one replaces it.
    pub fn create(path: &Path, overwrite: bool) -> Result<Self, Error> {
        let folder = Self::lock(path)?;
        let state = path.join(STATE);
        match (overwrite, state.exists(), folder.model().exists()) {
            (false, true, _) => return Err(Error::Unfinished(path.into())),
            (false, _, true) => return Err(Error::Finished(path.into())),
            (true, true, _) => fs::remove_file(&state).map_err(Error::io(&state))?,
            _ => {}
        }
        Ok(folder)
    }

    /// The folder of an interrupted run, with its job if it got as far as saving that.
    pub fn resume(path: &Path) -> Result<(Self, Option<Job>), Error> {
        let folder = Self::lock(path)?;
        if folder.model().exists() && !path.join(STATE).exists() {
            return Err(folder.cannot_resume("the run is finished"));
        }
        let file = path.join(JOB);
        let json = file.exists().then(|| fs::read(&file)).transpose().map_err(Error::io(&file))?;
        let job = json.map(|json| serde_json::from_slice(&json)).transpose();
        let job = job.map_err(|error| folder.cannot_resume(format!("{JOB}: {error}")))?;
        Ok((folder, job))
    }

    fn lock(path: &Path) -> Result<Self, Error> {
        let lock =
            fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK))).map_err(Error::io(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy(path.into())),
            // Some network file systems have no locks, which is no reason not to train.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path: path.into(), _lock: lock }),
        }
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(checkpoint::FILE_NAME)
    }

    pub fn cannot_resume(&self, reason: impl ToString) -> Error {
        Error::Resume { folder: self.path.clone(), reason: reason.to_string() }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path.join(name);
        write_durably(&path, bytes).map_err(Error::io(&path))
    }

    pub(super) fn save_job(&self, job: &Job) -> Result<(), Error> {
        let json = serde_json::to_vec_pretty(job).map_err(|error| Error::Config(error.to_string()))?;
        self.write(JOB, &json)
    }

    pub(super) fn save_state<'a>(
        &self,
        progress: &impl Serialize,
        tensors: impl Iterator<Item = &'a mut Vec<f32>>,
    ) -> Result<(), Error> {
        let mut writer = Writer::default();
        tensors
            .enumerate()
            .for_each(|(index, values)| writer.add(&index.to_string(), &[values.len()], values));
        let config = serde_json::to_value(progress).expect("progress is plain values");
        self.write(STATE, &writer.finish(&Info { kind: "unfinished run".into(), config, ..Info::default() }))
    }

    /// The progress at the last checkpoint, if there is one, and a way to its tensors.
    pub(super) fn load_state<P: DeserializeOwned>(&self) -> Result<Option<(P, Checkpoint)>, Error> {
        let path = self.path.join(STATE);
        let load = || Checkpoint::open(&path).and_then(|checkpoint| Ok((checkpoint.config()?, checkpoint)));
        Ok(path.exists().then(load).transpose()?)
    }

    pub(super) fn save_log(&self, log: &[LogRow]) -> Result<(), Error> {
        let mut table = csv::Writer::from_writer(Vec::new());
        log.iter().for_each(|row| table.serialize(row).expect("a row of numbers, written to memory"));
        self.write("log.csv", &table.into_inner().expect("memory takes any write"))?;

        let curve = |value: fn(&LogRow) -> Option<f64>| -> Vec<(f64, f64)> {
            log.iter().filter_map(|row| Some((row.step as f64, value(row)?))).collect()
        };
        let (f1, loss) = (curve(|row| row.development_f1), curve(|row| Some(100.0 * row.loss)));
        let series = [("development break F1", f1), ("loss × 100", loss)];
        let chart = svg::line_chart("Learning curve", "step", "", &series);
        self.write("curve.svg", chart.as_bytes())
    }

    pub(super) fn finish(&self, model: &[u8]) -> Result<(), Error> {
        self.write(checkpoint::FILE_NAME, model)?;
        let state = self.path.join(STATE);
        if state.exists() { fs::remove_file(&state).map_err(Error::io(&state)) } else { Ok(()) }
    }
}
