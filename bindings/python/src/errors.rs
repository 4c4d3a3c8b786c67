//! The library's errors as Python's own exceptions.

use std::io;

use judou::{check, model, punctuator};
use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};

pub fn exception(error: impl Into<check::Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        check::Error::Punctuator(punctuator::Error::Model(error)) => match error {
            // PyO3 picks the subclass of OSError by the kind.
            model::Error::Io { cause, .. } => io::Error::new(cause.kind(), message).into(),
            model::Error::Fetch { .. } => PyOSError::new_err(message),
            model::Error::Run(_) => PyRuntimeError::new_err(message),
            _ => PyValueError::new_err(message),
        },
        _ => PyValueError::new_err(message),
    }
}
