//! Converts numbers, forecasts and cells between the library and Python.

use std::collections::BTreeMap;

use plugdp::{BigInt, Cell, Combined, Decimal, Forecast};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt, PyTuple};

/// A Python `int`.
pub type Int<'py> = Bound<'py, PyAny>;

/// A count, a `dict` of them by size, or a `list` of rows, each with the decimal text of its values and its count.
pub type Counts<'py> = Bound<'py, PyAny>;

/// Converts `number` through bytes, because Python limits the decimal digits that it parses.
pub fn to_py_int(py: Python<'_>, number: impl Into<BigInt>) -> PyResult<Int<'_>> {
    let number: BigInt = number.into();
    if let Ok(small_number) = i64::try_from(&number) {
        return Ok(PyInt::new(py, small_number).into_any());
    }
    let bytes = PyBytes::new(py, &number.to_signed_bytes_le());
    let keywords = [("signed", true)].into_py_dict(py)?;
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&keywords))
}

/// An `int`, or a `Decimal` if `count` has a fraction.
fn to_py_count(py: Python<'_>, count: Decimal) -> PyResult<Bound<'_, PyAny>> {
    if count.scale() == 0 {
        return to_py_int(py, count.significand().clone());
    }
    py.import("decimal")?.call_method1("Decimal", (count.to_string(),))
}

pub fn to_py_counts(py: Python<'_>, counts: Combined<Decimal>) -> PyResult<Counts<'_>> {
    match counts {
        Combined::Count(count) => to_py_count(py, count),
        Combined::BySize(counts) => {
            let entries = counts.into_iter().map(|(size, count)| Ok((size, to_py_count(py, count)?)));
            entries.collect::<PyResult<BTreeMap<_, _>>>()?.into_bound_py_any(py)
        }
        Combined::By { counts, .. } => {
            let rows = counts.into_iter().map(|(values, count)| {
                Ok((Vec::from_iter(values.iter().map(ToString::to_string)), to_py_count(py, count)?))
            });
            rows.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}

/// The fields of Python's `Forecast` in order, and apart from them the last, since a tuple converts at most 12.
pub fn to_py_forecast<'py>(py: Python<'py>, forecast: &Forecast) -> PyResult<Bound<'py, PyTuple>> {
    let fields = (
        forecast.width,
        forecast.states,
        forecast.memory_bytes,
        forecast.seconds,
        forecast.basis.to_string(),
        forecast.residue_bits,
        forecast.passes,
        forecast.fits,
        forecast.to_string(),
        forecast.device_memory_bytes,
        forecast.residues_per_sweep,
        forecast.joins,
    );
    (fields, forecast.solver).into_pyobject(py)
}

/// Converts between cells and their row-major indices. On a graph, that is the vertex index.
#[derive(Clone, Copy)]
pub struct CellIndexer {
    sides: [usize; 3],
}

impl CellIndexer {
    pub fn new(board: &plugdp::Board) -> Self {
        Self { sides: board.sides() }
    }

    pub fn to_index(self, cell: Cell) -> usize {
        cell.to_row_major_index(self.sides)
    }

    pub fn to_cell(self, index: usize) -> Cell {
        let [_, col_count, layer_count] = self.sides;
        let planar_index = index / layer_count;
        (planar_index / col_count, planar_index % col_count, index % layer_count).into()
    }
}
