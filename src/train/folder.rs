//! A run's folder: the job, the last checkpoint, the log, and in the end the model.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Job, Obstacle};
use crate::eval::svg;
use crate::model::Info;
use crate::model::checkpoint::{self, Checkpoint, Writer};
use crate::output::write_durably;

const JOB: &str = "job.json";
const STATE: &str = "resume.safetensors";
const LOG: &str = "log.csv";
const CURVE: &str = "curve.svg";
const LOCK: &str = ".lock";
pub(super) const SWEEP: [&str; 2] = ["lambda.csv", "lambda.svg"];
/// A fine-tuned model that was no better than its base.
pub const REJECTED: &str = "rejected.safetensors";
/// Goes up whenever the same job and state would no longer lead to the same model.
const TRAINER_VERSION: u32 = 2;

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

/// The content of `job.json`.
#[derive(Serialize, Deserialize)]
struct JobFile<J> {
    #[serde(default)]
    trainer_version: u32,
    /// While this is set, a model in the folder is an earlier run's.
    #[serde(default)]
    unfinished: bool,
    #[serde(flatten)]
    job: J,
}

/// What to do about an earlier run in the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// Refuse to go on if there is one.
    New,
    Overwrite,
    Resume,
}

pub struct Folder {
    path: PathBuf,
    start: Start,
    /// Keeps a second run out. The system releases it however the process ends.
    lock: Option<File>,
}

impl Folder {
    /// Checks that a run can start at `path`. Nothing there changes before [`begin`](Self::begin).
    pub fn open(path: &Path, start: Start) -> Result<Self, Error> {
        let mut folder = Self { path: path.into(), start, lock: None };
        if path.exists() && !path.is_dir() {
            return Err(Error::io(path)(ErrorKind::NotADirectory.into()));
        }
        if path.join(LOCK).exists() {
            folder.lock()?;
        }
        folder.check_start()?;
        Ok(folder)
    }

    fn lock(&mut self) -> Result<(), Error> {
        let path = &self.path;
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK)));
        let lock = self.lock.insert(lock.map_err(Error::io(path))?);
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy(path.into())),
            // Some network file systems have no locks, which is no reason not to train.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
        }
    }

    fn check_start(&self) -> Result<(), Error> {
        if self.start == Start::Overwrite {
            return Ok(());
        }
        let has_state = self.path.join(STATE).exists();
        let is_under_way = has_state || self.job_file()?.is_some_and(|file| file.unfinished);
        match (self.start, self.model().exists()) {
            (Start::New, has_model) if has_state || (is_under_way && has_model) => {
                Err(Error::Unfinished(self.path.clone()))
            }
            (Start::New, true) => Err(Error::Finished(self.path.clone())),
            (Start::Resume, true) if !is_under_way => Err(self.cannot_resume(Obstacle::Finished)),
            _ => Ok(()),
        }
    }

    fn job_file(&self) -> Result<Option<JobFile<serde_json::Value>>, Error> {
        let path = self.path.join(JOB);
        let json = path.exists().then(|| fs::read(&path)).transpose().map_err(Error::io(&path))?;
        json.map(|json| serde_json::from_slice(&json)).transpose().map_err(|cause| self.bad_job(cause))
    }

    fn bad_job(&self, cause: serde_json::Error) -> Error {
        Error::Io { path: self.path.join(JOB), cause: cause.into() }
    }

    /// The job to resume, if the run got as far as saving it.
    pub fn saved_job(&self) -> Result<Option<Job>, Error> {
        let file = if self.start == Start::Resume { self.job_file()? } else { None };
        let job = file.map(|file| match file.trainer_version {
            TRAINER_VERSION => serde_json::from_value(file.job).map_err(|cause| self.bad_job(cause)),
            _ => Err(self.cannot_resume(Obstacle::OtherVersion)),
        });
        job.transpose()
    }

    /// Takes the folder for `job`. An earlier model stays until the new one replaces it.
    pub(super) fn begin(&mut self, job: &Job) -> Result<(), Error> {
        if self.lock.is_none() {
            self.lock()?;
            self.check_start()?;
        }
        if self.start != Start::Resume {
            [STATE, LOG, CURVE, REJECTED].into_iter().chain(SWEEP).try_for_each(|name| self.remove(name))?;
        }
        self.save_job(job, true)
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(checkpoint::FILE_NAME)
    }

    pub fn cannot_resume(&self, obstacle: Obstacle) -> Error {
        Error::Resume { folder: self.path.clone(), obstacle }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path.join(name);
        write_durably(&path, bytes).map_err(Error::io(&path))
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        if path.exists() { fs::remove_file(&path).map_err(Error::io(&path)) } else { Ok(()) }
    }

    fn save_job(&self, job: &Job, unfinished: bool) -> Result<(), Error> {
        let file = JobFile { trainer_version: TRAINER_VERSION, unfinished, job };
        self.write(JOB, &serde_json::to_vec_pretty(&file).map_err(|cause| self.bad_job(cause))?)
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
        self.write(LOG, &table.into_inner().expect("memory takes any write"))?;

        let curve = |value: fn(&LogRow) -> Option<f64>| -> Vec<(f64, f64)> {
            log.iter().filter_map(|row| Some((row.step as f64, value(row)?))).collect()
        };
        let (f1, loss) = (curve(|row| row.development_f1), curve(|row| Some(100.0 * row.loss)));
        let series = [("development break F1", f1), ("loss × 100", loss)];
        let chart = svg::line_chart("Learning curve", "step", "", &series);
        self.write(CURVE, chart.as_bytes())
    }

    pub(super) fn finish(&self, job: &Job, model: &[u8]) -> Result<(), Error> {
        self.write(checkpoint::FILE_NAME, model)?;
        self.save_job(job, false)?;
        self.remove(STATE)
    }
}
