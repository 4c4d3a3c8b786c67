//! The library's calls, each on a whole batch.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use judou::Punctuator;
use judou::check::{self, Checker};
use judou::punctuator::{self, Settings};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;
use serde_json::{Map, Value};

use crate::errors::exception;
use crate::records;
use crate::threads::{self, Threads};

/// An opened model, which engines can share.
#[pyclass(frozen, module = "judou._engine")]
pub struct Model(Arc<dyn judou::model::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, name: String, lm: Option<String>) -> PyResult<Self> {
        let load = move |_| judou::model::load_rescored(&name, lm.as_deref());
        threads::run(py, None, load)?.map(Self).map_err(|error| exception(punctuator::Error::from(error)))
    }
}

/// A model with its options.
#[pyclass(frozen, module = "judou._engine")]
pub struct Engine {
    punctuator: Punctuator,
    threads: Threads,
}

#[pymethods]
impl Engine {
    /// `settings` is a JSON object.
    #[new]
    fn new(model: &Model, settings: &str, threads: Threads) -> PyResult<Self> {
        let settings = read_settings(settings).map_err(PyValueError::new_err)?;
        let punctuator = Punctuator::new(model.0.clone()).with_settings(&settings).map_err(exception)?;
        Ok(Self { punctuator, threads })
    }

    fn punctuate(&self, py: Python, texts: Vec<String>) -> PyResult<Vec<String>> {
        self.run(py, move |punctuator| Ok(punctuator.punctuate_batch(&texts)?))
    }

    fn sentences(&self, py: Python, texts: Vec<String>) -> PyResult<Vec<Vec<String>>> {
        self.run(py, move |punctuator| Ok(punctuator.sentences_batch(&texts)?))
    }

    fn annotate(&self, py: Python, texts: Vec<String>) -> PyResult<Vec<records::Annotated>> {
        self.run(py, move |punctuator| {
            Ok(punctuator.annotate_batch(&texts)?.into_iter().map(records::annotated).collect())
        })
    }

    fn check(
        &self,
        py: Python,
        texts: Vec<String>,
        threshold: Option<f32>,
    ) -> PyResult<Vec<Vec<records::Finding>>> {
        self.run(py, move |punctuator| {
            let findings = checker(punctuator, threshold)?.check_batch(&texts)?;
            Ok(findings.into_iter().map(|each| each.into_iter().map(records::finding).collect()).collect())
        })
    }

    fn fix(&self, py: Python, texts: Vec<String>, threshold: Option<f32>) -> PyResult<Vec<String>> {
        self.run(py, move |punctuator| {
            let checker = checker(punctuator, threshold)?;
            texts.par_iter().map(|text| Ok(checker.fix(text)?.text)).collect()
        })
    }

    fn compare(
        &self,
        py: Python,
        text: String,
        other: String,
        threshold: Option<f32>,
    ) -> PyResult<Vec<records::Difference>> {
        self.run(py, move |punctuator| {
            let comparison = checker(punctuator, threshold)?.compare(&text, &other)?;
            Ok(comparison.differences.into_iter().map(records::difference).collect())
        })
    }

    /// The index of the first text that cannot be read. The model is not run.
    fn first_unreadable(&self, py: Python, texts: Vec<String>) -> PyResult<Option<usize>> {
        self.run(py, move |punctuator| {
            let reader = punctuator.with_cancel(Arc::new(AtomicBool::new(true)));
            Ok(texts
                .iter()
                .position(|text| matches!(reader.punctuate(text), Err(punctuator::Error::Read(_)))))
        })
    }
}

impl Engine {
    fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(Punctuator) -> Result<T, check::Error> + Send + 'static,
    ) -> PyResult<T> {
        let punctuator = self.punctuator.clone();
        threads::run(py, self.threads, |cancel| work(punctuator.with_cancel(cancel)))?.map_err(exception)
    }
}

fn checker(punctuator: Punctuator, threshold: Option<f32>) -> Result<Checker, check::Error> {
    threshold.into_iter().try_fold(Checker::new(punctuator), Checker::with_threshold)
}

fn read_settings(json: &str) -> Result<Settings, String> {
    let options: Map<String, Value> = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let read = |options| serde_json::from_value::<Settings>(Value::Object(options));
    // serde names a bad value but not its option, so each is tried alone.
    for (name, value) in &options {
        read(Map::from_iter([(name.clone(), value.clone())])).map_err(|error| format!("{name}: {error}"))?;
    }
    read(options).map_err(|error| error.to_string())
}
