//! The extension module `judou._engine`. The package beside this folder gives it its Python manners.

mod engine;
mod errors;
mod records;
mod threads;

#[pyo3::pymodule(gil_used = true)]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::engine::{Engine, Model};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `judou` command, and returns its exit status.
    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| judou::cli::run(arguments))
    }
}
