//! `plugdp._native`: thin bindings of the library's types. `python/plugdp` implements the public API on them.

mod board;
mod cache;
mod caller;
mod convert;
mod error;
mod picture;
mod plugs;
mod problem;
mod results;
mod settings;
mod stream;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use plugdp::{Constraint, MapFormat, Part, Tiles};
    use pyo3::prelude::*;

    use super::convert::to_py_counts;
    use super::error::to_py_error;

    #[pymodule_export]
    use super::board::Board;
    #[pymodule_export]
    use super::cache::Cache;
    #[pymodule_export]
    use super::error::{InputError, TooLargeError};
    #[pymodule_export]
    use super::picture::Picture;
    #[pymodule_export]
    use super::plugs::Cell;
    #[pymodule_export]
    use super::problem::Problem;
    #[pymodule_export]
    use super::results::{Heat, Solution};
    #[pymodule_export]
    use super::settings::RunSettings;
    #[pymodule_export]
    use super::stream::Stream;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_FILE_BYTES: usize = MapFormat::MAX_BYTES;
    #[pymodule_export]
    const MAX_TILE_FILE_BYTES: usize = Tiles::MAX_BYTES;

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| plugdp_cli::run(arguments))
    }

    /// The constraints in the `bytes` of a file, as the JSON of a `ProblemSpec`'s list.
    #[pyfunction]
    fn read_constraints(bytes: &[u8], file_name: &str) -> PyResult<String> {
        Constraint::check_file_memory(bytes.len(), None).map_err(to_py_error)?;
        let constraints = Constraint::read_all(bytes, file_name).map_err(to_py_error)?;
        Ok(serde_json::to_string(&constraints).expect("constraints serialize as JSON"))
    }

    /// Combines the partial counts in `files`, each of which is the contents of one file.
    #[pyfunction]
    fn combine(py: Python<'_>, files: Vec<Vec<u8>>) -> PyResult<Bound<'_, PyAny>> {
        let parts = files.iter().map(|bytes| Part::read_all(bytes)).collect::<Result<Vec<_>, _>>();
        let counts = parts.and_then(|parts| plugdp::combine_weighted(&parts.concat()));
        to_py_counts(py, counts.map_err(to_py_error)?)
    }
}
