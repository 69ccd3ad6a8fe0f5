//! A plug function that is written in Python, and the cell that it receives.

use std::sync::{Arc, Mutex, MutexGuard};

use plugdp::{
    CellAttributes, Error, PlugCell, PlugFunction, PlugIds, PlugMove, PlugOptions, PlugValue, Reply, Side,
    Weight,
};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use crate::caller::run_on_caller;
use crate::error::{parse_argument, to_py_error};

/// Reaching the calling thread costs as much as tens of calls.
const MAX_BATCH_LEN: usize = 256;

/// A move's plugs, its weight as decimal text, its label, and its increments.
type EncodedMove = (PlugIds, Option<String>, Option<String>, Vec<(String, u32)>);

/// The cell for which a plug function is called. It also unpacks, indexes, hashes and equals as the tuple `(row, col)`.
///
/// `has_right` and the like say whether there is an open cell on that side.
/// Cells share a call if they agree in all that it reads.
#[pyclass(frozen, module = "plugdp")]
pub struct Cell {
    inner: Mutex<PlugCell>,
    adapter: Arc<Adapter>,
}

impl Cell {
    fn lock(&self) -> MutexGuard<'_, PlugCell> {
        self.inner.lock().expect("reading a cell does not panic")
    }

    fn to_tuple<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [self.row(), self.col()])
    }
}

#[pymethods]
impl Cell {
    #[getter]
    fn row(&self) -> usize {
        self.lock().row()
    }

    #[getter]
    fn col(&self) -> usize {
        self.lock().col()
    }

    /// Its character on a map, or else `"."`.
    #[getter]
    fn symbol(&self) -> char {
        self.lock().symbol()
    }

    /// Its number in a grid of weights, or else 0.
    #[getter]
    fn weight(&self, py: Python) -> PyResult<Py<PyAny>> {
        let text = self.lock().weight().to_string();
        self.adapter.object.call_method1(py, "decode_weight", (text,))
    }

    #[getter]
    fn has_left(&self) -> bool {
        self.lock().has_neighbour(Side::Left)
    }

    #[getter]
    fn has_right(&self) -> bool {
        self.lock().has_neighbour(Side::Right)
    }

    #[getter]
    fn has_up(&self) -> bool {
        self.lock().has_neighbour(Side::Up)
    }

    #[getter]
    fn has_down(&self) -> bool {
        self.lock().has_neighbour(Side::Down)
    }

    #[getter]
    fn has_up_left(&self) -> bool {
        self.lock().has_neighbour(Side::UpLeft)
    }

    #[getter]
    fn has_up_right(&self) -> bool {
        self.lock().has_neighbour(Side::UpRight)
    }

    #[getter]
    fn has_down_left(&self) -> bool {
        self.lock().has_neighbour(Side::DownLeft)
    }

    #[getter]
    fn has_down_right(&self) -> bool {
        self.lock().has_neighbour(Side::DownRight)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.to_tuple(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.to_tuple(index.py())?.into_any().get_item(index)
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        self.to_tuple(other.py())?.eq(other)
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.to_tuple(py)?.hash()
    }

    fn __repr__(&self) -> String {
        format!("({}, {})", self.row(), self.col())
    }
}

/// A `plugdp._plugs.FunctionAdapter`.
struct Adapter {
    object: Py<PyAny>,
    /// A copy of its descriptions of plugs, which a worker thread can read.
    plugs: Mutex<Vec<PlugValue>>,
}

impl Adapter {
    fn lock_plugs(&self) -> MutexGuard<'_, Vec<PlugValue>> {
        self.plugs.lock().expect("copying plugs does not panic")
    }

    fn copy_new_plugs(&self, py: Python) -> PyResult<()> {
        let first_id = self.lock_plugs().len();
        let descriptions: Vec<(String, bool)> =
            self.object.call_method1(py, "describe_plugs", (first_id,))?.extract(py)?;
        let mut plugs = self.lock_plugs();
        // Another thread may have copied some meanwhile.
        let new_descriptions = descriptions.into_iter().skip(plugs.len() - first_id);
        plugs.extend(new_descriptions.map(|(text, is_edge)| PlugValue { text, is_edge }));
        Ok(())
    }

    fn call(self: &Arc<Self>, py: Python, attributes: CellAttributes, plugs: &[u32]) -> PyResult<Reply> {
        py.check_signals()?;
        let cell =
            Bound::new(py, Cell { inner: Mutex::new(PlugCell::new(attributes)), adapter: self.clone() })?;
        let encoded_moves: Vec<EncodedMove> =
            self.object.call_method1(py, "list_moves", (&cell, plugs, Reply::MAX_MOVES + 1))?.extract(py)?;
        let read_attributes = cell.get().lock().get_read_attributes();
        let moves = encoded_moves.into_iter().map(decode_move).collect::<plugdp::Result<_>>();
        let moves =
            moves.map_err(|error| to_py_error(error.in_file(format!("cell {}", cell.get().__repr__()))))?;
        Ok(Reply { read_attributes, moves })
    }
}

fn decode_move((plugs, weight, label, increments): EncodedMove) -> plugdp::Result<PlugMove<u32, 3>> {
    let mut plug_move = PlugMove::new(plugs);
    if let Some(weight) = weight {
        plug_move = plug_move.weight(Weight::from_str_exact(&weight)?);
    }
    if let Some(label) = label {
        plug_move = plug_move.label(label);
    }
    Ok(increments.into_iter().fold(plug_move, |plug_move, (name, amount)| plug_move.increment(name, amount)))
}

struct PythonFunction(Arc<Adapter>);

impl PlugFunction for PythonFunction {
    fn find_arity(&self) -> Option<usize> {
        None
    }

    fn max_batch_len(&self) -> usize {
        MAX_BATCH_LEN
    }

    fn call(
        &self,
        &cell: &CellAttributes,
        arity: usize,
        inputs: &[PlugIds],
        is_speculative: bool,
    ) -> plugdp::Result<Vec<Reply>> {
        let adapter = self.0.clone();
        let inputs = inputs.to_vec();
        run_on_caller(move |py| {
            let mut replies = Vec::new();
            let mut move_count = 0;
            for input in inputs {
                let reply = match adapter.call(py, cell, &input[..arity]) {
                    Err(error) if is_speculative && error.is_instance_of::<PyException>(py) => {
                        return Ok(Err(Error::input(format!(
                            "the function raised `{error}` for plugs that other lines of a strip send; make it accept them, \
                             or shorten the board"
                        ))));
                    }
                    reply => reply?,
                };
                move_count += replies.push_mut(reply).moves.len();
                // The library checks its limits between batches.
                if move_count > MAX_BATCH_LEN {
                    break;
                }
            }
            adapter.copy_new_plugs(py)?;
            Ok(Ok(replies))
        })?
    }

    fn describe_plug(&self, id: u32) -> PlugValue {
        self.0.lock_plugs()[id as usize].clone()
    }
}

/// Gives `problem` the function and the options of a `FunctionAdapter`.
pub fn attach_function(problem: plugdp::Problem, object: &Bound<PyAny>) -> PyResult<plugdp::Problem> {
    let (connectivity, counters, values): (Option<String>, Vec<(String, String)>, _) =
        object.call_method0("encode_options")?.extract()?;
    let parse_counter = |(name, range): (String, String)| Ok((name, parse_argument(&range)?));
    let options = PlugOptions {
        connectivity: connectivity.as_deref().map(parse_argument).transpose()?,
        counters: counters.into_iter().map(parse_counter).collect::<PyResult<_>>()?,
        values,
    };
    let adapter = Adapter { object: object.clone().unbind(), plugs: Mutex::default() };
    adapter.copy_new_plugs(object.py())?;
    Ok(problem.plug_function(Box::new(PythonFunction(Arc::new(adapter))), options))
}
