//! Boards and graphs.

use plugdp::{Format, Graph, MapFormat, VertexWeights};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{parse_argument, to_py_error};

/// The attributes of `plugdp._parse.ParseArguments`.
#[derive(FromPyObject)]
struct ParseArguments {
    file: Option<String>,
    format: Option<String>,
    open: Option<String>,
    blocked: Option<String>,
    required: Option<String>,
    columns: Option<[String; 2]>,
    weight: Option<String>,
    header: Option<bool>,
    directed: Option<bool>,
    parallel_edges: Option<String>,
    /// The name and the contents of a table.
    vertex_weights: Option<(String, Vec<u8>)>,
    lattice: String,
    terminals: bool,
    symbols: bool,
}

impl ParseArguments {
    fn to_map_format(&self) -> PyResult<MapFormat> {
        let extension_format = Format::of_path(self.file.as_deref().unwrap_or_default().as_ref());
        let read_vertex_weights = |(file, data): &(String, Vec<u8>)| match VertexWeights::read(data) {
            Ok(weights) => Ok(weights.in_file(file)),
            Err(error) => Err(to_py_error(error.in_file(file))),
        };
        Ok(MapFormat {
            format: self.format.as_deref().map_or(Ok(extension_format), parse_argument)?,
            open: self.open.clone(),
            blocked: self.blocked.clone(),
            required: self.required.clone(),
            terminals: self.terminals,
            symbols: self.symbols,
            lattice: parse_argument(&self.lattice)?,
            columns: self.columns.clone(),
            weight: self.weight.clone(),
            header: self.header,
            directed: self.directed,
            parallel_edges: self.parallel_edges.as_deref().map(parse_argument).transpose()?,
            vertex_weights: self.vertex_weights.as_ref().map(read_vertex_weights).transpose()?,
            memory: plugdp_cli::query_slurm_memory_limit(),
        })
    }

    /// Adds the file name to a parsed board, or to its error.
    fn attach_file(&self, result: plugdp::Result<plugdp::Board>) -> PyResult<Board> {
        let board = result.map_err(|error| self.convert_error(error))?;
        Ok(Board(match &self.file {
            Some(file) => board.in_file(file),
            None => board,
        }))
    }

    fn convert_error(&self, error: plugdp::Error) -> PyErr {
        to_py_error(match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        })
    }
}

#[pyclass(frozen, module = "plugdp._native")]
pub struct Board(pub plugdp::Board);

#[pymethods]
impl Board {
    /// Returns `None` if `text` is not a size.
    #[staticmethod]
    fn parse_size(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    /// Parses the single board in `data`.
    #[staticmethod]
    fn read(py: Python, data: &[u8], arguments: ParseArguments) -> PyResult<Self> {
        let format = arguments.to_map_format()?;
        arguments.attach_file(py.detach(|| format.read(data)))
    }

    /// Parses every board in `data`. An item is a board, or the exception that parsing it raised.
    #[staticmethod]
    fn read_all(py: Python, data: &[u8], arguments: ParseArguments) -> PyResult<Vec<Py<PyAny>>> {
        let format = arguments.to_map_format()?;
        let results = py.detach(|| format.read_all(data).map(Vec::from_iter));
        let to_object = |result| match arguments.attach_file(result) {
            Ok(board) => board.into_py_any(py),
            Err(error) => error.into_py_any(py),
        };
        results.map_err(|error| arguments.convert_error(error))?.into_iter().map(to_object).collect()
    }

    /// Builds a graph. Each vertex and edge has an optional weight, as decimal text.
    #[staticmethod]
    fn from_graph(
        vertices: Vec<(String, Option<String>)>,
        edges: Vec<(String, String, Option<String>)>,
        parallel_edges: Option<&str>,
        is_directed: bool,
    ) -> PyResult<Self> {
        let mut graph = Graph::default().directed(is_directed);
        for (name, weight) in vertices {
            match weight {
                Some(weight) => graph.add_weighted_vertex(&name, weight),
                None => graph.add_vertex(&name),
            };
        }
        for (u, v, weight) in edges {
            match weight {
                Some(weight) => graph.add_weighted_edge(&u, &v, weight),
                None => graph.add_edge(&u, &v),
            };
        }
        let parallel_edges = parallel_edges.map(parse_argument).transpose()?;
        let format = MapFormat { parallel_edges, ..MapFormat::default() };
        format.apply_parallel_edges(&mut graph).map_err(to_py_error)?;
        Ok(Self(graph.into()))
    }

    fn with_topology(&self, lattice: &str, wrap: &str) -> PyResult<Self> {
        Ok(Self(self.0.clone().lattice(parse_argument(lattice)?).wrap(parse_argument(wrap)?)))
    }

    #[getter]
    fn sides(&self) -> [usize; 3] {
        self.0.sides()
    }

    /// The vertex names, or `None` if the board is not a graph.
    #[getter]
    fn vertex_names(&self) -> Option<Vec<&str>> {
        let graph = self.0.graph()?;
        let [vertex_count, ..] = self.0.sides();
        Some((0..vertex_count).map(|vertex| graph.name((vertex, 0).into())).collect())
    }
}
