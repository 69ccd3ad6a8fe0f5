//! A problem and its queries.

use std::ops::ControlFlow;

use plugdp::{Cell, CountQuery, Family, Goal, Lattice, ProblemSpec, Share, Statistic, Weight, Wrap};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::board::Board;
use crate::cache::Cache;
use crate::convert::{CellIndexer, Counts, Int, to_py_counts, to_py_forecast, to_py_int};
use crate::error::{InputError, parse_argument, to_py_error};
use crate::picture::Picture;
use crate::plugs::attach_function;
use crate::results::{Heat, Solution};
use crate::settings::RunSettings;
use crate::stream::Stream;

/// A cell's row, column and layer.
type Coordinates = (usize, usize, usize);

/// The indices of an edge's endpoints, and a number as decimal text.
type EdgeText = (usize, usize, String);

/// Any count on a flat square board of this many cells takes milliseconds.
const MAX_INLINE_CELL_COUNT: usize = 64;

#[pyclass(frozen, module = "plugdp._native")]
pub struct Problem {
    inner: plugdp::Problem,
    indexer: CellIndexer,
    /// Whether a count or an optimum is faster than spawning a thread.
    runs_inline: bool,
}

impl Problem {
    fn run_query<T: Send + 'static>(
        &self,
        py: Python,
        settings: &RunSettings,
        query: impl FnOnce(plugdp::Problem) -> plugdp::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if self.runs_inline && !settings.has_checkpoint() && !settings.has_device() {
            settings.run_inline(py, &self.inner, query)
        } else {
            settings.run_on_thread(py, &self.inner, query)
        }
    }
}

fn is_small_square_board(board: &plugdp::Board) -> bool {
    let [row_count, col_count, layer_count] = board.sides();
    board.graph().is_none()
        && layer_count == 1
        && row_count.saturating_mul(col_count) <= MAX_INLINE_CELL_COUNT
        && *board == board.clone().lattice(Lattice::Square).wrap(Wrap::None)
}

fn parse_statistics(names: Vec<String>) -> PyResult<Vec<Statistic>> {
    names.iter().map(|name| parse_argument(name)).collect()
}

fn to_goal(is_max: bool) -> Goal {
    if is_max { Goal::Max } else { Goal::Min }
}

#[pymethods]
impl Problem {
    /// `spec_json` is a serialized [`ProblemSpec`]. The family `plugs` has a `FunctionAdapter`.
    #[new]
    fn new(
        family: &str,
        board: &Board,
        spec_json: &str,
        cache: Option<&Cache>,
        adapter: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let spec: ProblemSpec = serde_json::from_str(spec_json).map_err(|error| {
            InputError::new_err(format!("the options {spec_json} are not valid: {error}"))
        })?;
        let board = &board.0;
        let runs_inline = spec.tiles.is_none()
            && spec.min_weight.is_none()
            && spec.max_weight.is_none()
            && is_small_square_board(board);
        let family = if adapter.is_some() { Family::Plugs } else { parse_argument(family)? };
        let mut inner = plugdp::Problem::from_spec(family, board.clone(), spec).map_err(to_py_error)?;
        let runs_inline = runs_inline && !inner.has_factors() && adapter.is_none();
        if let Some(adapter) = adapter {
            inner = attach_function(inner, adapter)?;
        }
        if let Some(cache) = cache {
            inner = inner.cache(&cache.0);
        }
        Ok(Self { inner, indexer: CellIndexer::new(board), runs_inline })
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        settings: &RunSettings,
        by_size: bool,
        statistics: Vec<String>,
        modulus: Option<u64>,
        up_to_symmetry: bool,
    ) -> PyResult<Counts<'py>> {
        let query = CountQuery { by_size, statistics: parse_statistics(statistics)?, modulus };
        let is_table = !query.statistics.is_empty();
        let count = move |problem: plugdp::Problem| {
            if up_to_symmetry {
                problem.up_to_symmetry()?.run_count(&query)
            } else {
                problem.run_count(&query)
            }
        };
        let counts = if is_table {
            settings.run_on_thread(py, &self.inner, count)
        } else {
            self.run_query(py, settings, count)
        };
        to_py_counts(py, counts?)
    }

    fn count_part(
        &self,
        py: Python,
        settings: &RunSettings,
        part_spec: &str,
        residue_bits: u32,
        by_size: bool,
        statistics: Vec<String>,
    ) -> PyResult<String> {
        let statistics = parse_statistics(statistics)?;
        let part_spec = Share { residue_bits, by_size, ..parse_argument(part_spec)? };
        settings.run_on_thread(py, &self.inner, move |problem| {
            problem.count_part_by(&statistics, part_spec).map(|part| part.to_string())
        })
    }

    fn plan<'py>(
        &self,
        py: Python<'py>,
        settings: &RunSettings,
        modulus: Option<u64>,
        statistics: Vec<String>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let statistics = parse_statistics(statistics)?;
        let forecast =
            settings.run_on_thread(py, &self.inner, move |problem| problem.plan_by(&statistics, modulus))?;
        to_py_forecast(py, &forecast)
    }

    fn optimum(&self, py: Python, settings: &RunSettings, is_max: bool) -> PyResult<Option<String>> {
        let weight = self.run_query(py, settings, move |problem| problem.optimum(to_goal(is_max)))?;
        Ok(weight.map(|weight| weight.to_string()))
    }

    /// The `top` solutions and the number of ties. Each is packed on arrival, to a sixth of its size.
    fn best<'py>(
        &self,
        py: Python<'py>,
        settings: &RunSettings,
        is_max: bool,
        top: usize,
    ) -> PyResult<Option<(Vec<Solution>, Int<'py>)>> {
        let indexer = self.indexer;
        let (solutions, best) = settings.run_on_thread(py, &self.inner, move |problem| {
            let mut solutions = Vec::new();
            let best = problem.best_each(to_goal(is_max), top, |solution, _| {
                solutions.push(Solution::pack(&solution, indexer));
                ControlFlow::Continue(())
            })?;
            Ok((solutions, best))
        })?;
        best.map(|best| Ok((solutions, to_py_int(py, best.ties)?))).transpose()
    }

    /// The solution with these cells, edges, tiles and colors, if there is one.
    fn find_solution(
        &self,
        py: Python,
        settings: &RunSettings,
        cells: Vec<Coordinates>,
        edges: Vec<[Coordinates; 2]>,
        tiles: Vec<Vec<Coordinates>>,
        original: &Solution,
    ) -> PyResult<Option<Solution>> {
        let to_cells = |cells: Vec<Coordinates>| cells.into_iter().map(Cell::from).collect();
        // The cells of `original` are in the coordinates of its own problem.
        let mut candidate = original.copy_without_cells();
        candidate.cells = to_cells(cells);
        candidate.edges = edges.into_iter().map(|edge| edge.map(Cell::from)).collect();
        candidate.tiles = tiles.into_iter().map(to_cells).collect();
        let solution = self.run_query(py, settings, move |problem| problem.find_solution(&candidate))?;
        Ok(solution.map(|solution| Solution::pack(&solution, self.indexer)))
    }

    /// The weights of the cells and of the edges of `solution`. A list is empty if that kind has no weights.
    fn collect_weights(&self, solution: &Solution) -> PyResult<(Vec<String>, Vec<String>)> {
        let solution = solution.unpack(self.indexer);
        let board = self.inner.board();
        let to_texts = |weights: plugdp::Result<Vec<Weight>>| {
            weights.map(|weights| weights.iter().map(Weight::to_string).collect()).map_err(to_py_error)
        };
        Ok((
            to_texts(board.collect_cell_weights(&solution))?,
            to_texts(board.collect_edge_weights(&solution))?,
        ))
    }

    fn sample(&self, py: Python, settings: &RunSettings, count: usize, seed: u64) -> PyResult<Stream> {
        Stream::start(py, settings, &self.inner, usize::MAX, move |problem, visit| {
            problem.sample_each(count, seed, visit)
        })
    }

    fn iter_solutions(&self, py: Python, settings: &RunSettings, limit: Option<usize>) -> PyResult<Stream> {
        Stream::start(py, settings, &self.inner, limit.unwrap_or(usize::MAX), |problem, visit| {
            problem.list_each(visit)
        })
    }

    fn heat(&self, py: Python, settings: &RunSettings) -> PyResult<Option<Heat>> {
        let heat = settings.run_on_thread(py, &self.inner, |problem| problem.heat())?;
        Ok(heat.map(|heat| Heat::new(heat, self.indexer)))
    }

    fn series<'py>(
        &self,
        py: Python<'py>,
        settings: &RunSettings,
        statistics: Vec<String>,
        terms: usize,
        modulus: Option<u64>,
    ) -> PyResult<Vec<Counts<'py>>> {
        let statistics = parse_statistics(statistics)?;
        let worker = settings.spawn_worker(py, &self.inner, move |problem, sender| {
            problem.run_series(&statistics, terms, modulus, &mut |_, counts| sender.send(counts))
        })?;
        let mut series = Vec::new();
        while let Some(counts) = worker.receive(py)? {
            series.push(to_py_counts(py, counts)?);
        }
        Ok(series)
    }

    /// The coefficients, the first `n`, the generating function and the equation.
    fn recurrence<'py>(
        &self,
        py: Python<'py>,
        settings: &RunSettings,
    ) -> PyResult<(Vec<Int<'py>>, usize, String, String)> {
        let recurrence = settings.run_on_thread(py, &self.inner, |problem| problem.recurrence())?;
        let coefficients = recurrence
            .coefficients
            .iter()
            .map(|number| to_py_int(py, number.clone()))
            .collect::<PyResult<_>>()?;
        Ok((coefficients, recurrence.valid_from, recurrence.generating_function(), recurrence.to_string()))
    }

    /// The probabilities of connection and of a cut, as decimal text, because they may underflow an `f64`.
    fn reliability(&self, py: Python, settings: &RunSettings, p: Option<&str>) -> PyResult<(String, String)> {
        let p = p.map(parse_argument).transpose()?;
        let reliability = self.run_query(py, settings, move |problem| problem.reliability(p))?;
        Ok((reliability.connected_wide.to_string(), reliability.cut_wide.to_string()))
    }

    /// As [`Self::reliability`], and then the endpoints and the importance of each edge.
    fn importance(
        &self,
        py: Python,
        settings: &RunSettings,
        p: Option<&str>,
    ) -> PyResult<(String, String, Vec<EdgeText>)> {
        let p = p.map(parse_argument).transpose()?;
        let plugdp::Importance { reliability, edges, .. } =
            settings.run_on_thread(py, &self.inner, move |problem| problem.importance(p))?;
        let to_index = |cell| self.indexer.to_index(cell);
        let edges =
            edges.iter().map(|&([a, b], importance)| (to_index(a), to_index(b), importance.to_string()));
        Ok((reliability.connected_wide.to_string(), reliability.cut_wide.to_string(), edges.collect()))
    }

    fn order(&self, py: Python, settings: &RunSettings) -> PyResult<Vec<usize>> {
        let cells = settings.run_on_thread(py, &self.inner, |problem| problem.order())?;
        Ok(cells.into_iter().map(|cell| self.indexer.to_index(cell)).collect())
    }

    fn trace(&self, py: Python, settings: &RunSettings) -> PyResult<String> {
        settings.run_on_thread(py, &self.inner, |problem| problem.trace().map(|trace| trace.to_string()))
    }

    fn obstacle(&self, py: Python) -> PyResult<Option<String>> {
        self.run_query(py, &RunSettings::default(), |problem| problem.obstacle())
    }

    fn list_labels(&self, py: Python) -> PyResult<Vec<String>> {
        self.run_query(py, &RunSettings::default(), |problem| problem.labels())
    }

    fn build_picture(&self, py: Python) -> PyResult<Picture> {
        let inner = self.run_query(py, &RunSettings::default(), |problem| problem.picture())?;
        Ok(Picture { inner, indexer: self.indexer })
    }
}
