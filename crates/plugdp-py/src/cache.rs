//! The cache that several problems can share.

use pyo3::prelude::*;

#[pyclass(frozen, module = "plugdp._native")]
#[derive(Default)]
pub struct Cache(pub plugdp::Cache);

#[pymethods]
impl Cache {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}
