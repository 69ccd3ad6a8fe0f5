//! The drawings and the components of a problem's solutions.

use plugdp::Cell;
use pyo3::prelude::*;

use crate::convert::CellIndexer;
use crate::results::{Heat, Solution};

#[pyclass(frozen, module = "plugdp._native")]
pub struct Picture {
    pub inner: plugdp::Picture,
    pub indexer: CellIndexer,
}

#[pymethods]
impl Picture {
    fn find_components(&self, solution: &Solution) -> Vec<Vec<usize>> {
        let to_indices =
            |cells: Vec<Cell>| cells.into_iter().map(|cell| self.indexer.to_index(cell)).collect();
        self.inner.find_components(&solution.unpack(self.indexer)).into_iter().map(to_indices).collect()
    }

    /// `format` is `text`, `svg` or `dot`.
    fn draw_solution(&self, solution: &Solution, format: &str) -> String {
        let solution = solution.unpack(self.indexer);
        match format {
            "svg" => self.inner.svg(&[solution]),
            "dot" => self.inner.dot(&[solution]),
            _ => self.inner.text(&solution, false),
        }
    }

    /// `format` is `text`, `svg` or `dot`.
    fn draw_heat(&self, heat: &Heat, format: &str) -> String {
        match format {
            "svg" => self.inner.heat_svg(&heat.inner),
            "dot" => self.inner.heat_dot(&heat.inner),
            _ => self.inner.heat_text(&heat.inner, false),
        }
    }
}
