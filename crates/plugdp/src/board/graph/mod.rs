//! General graphs, which are boards with edges of their own.

mod attributes;
mod names;

use std::str::FromStr;

use plugdp_core::cell::Cell;
use plugdp_core::error::{Error, Result};
use plugdp_core::graph::Vertex;

pub(crate) use attributes::{Attributes, NumberColumn};
use names::NameTable;

use crate::text::to_nfc;
use crate::weight::Weight;

/// A graph with named vertices, undirected by default. Parallel edges are distinct, and no solution uses a self-loop.
///
/// It converts to a [`Board`](crate::Board) of one column, whose cells are the vertices in insertion
/// order. So a solution's cells are vertices, which [`Self::name`] names.
///
/// ```
/// use plugdp::Graph;
/// let graph = Graph::from_edges([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")]);
/// let paths = plugdp::path(graph.clone().into()).start(graph.vertex("a")?).end(graph.vertex("d")?);
/// assert_eq!(paths.count()?, 2_u8.into());
/// let shortest = paths.best(plugdp::Goal::Min, 1)?.unwrap().solutions.remove(0);
/// assert_eq!(shortest.cells.iter().map(|&cell| graph.name(cell)).collect::<Vec<_>>(), ["a", "c", "d"]);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub(crate) names: NameTable,
    /// A second name for some vertices, not necessarily unique.
    pub(crate) labels: Vec<(Vertex, String)>,
    /// Whether the names are serial numbers that the file's writer assigned, so that a label has equal precedence.
    pub(crate) has_generated_names: bool,
    pub(crate) edges: Vec<[Vertex; 2]>,
    pub(crate) is_directed: bool,
    pub(crate) edge_attributes: Attributes,
    pub(crate) vertex_attributes: Attributes,
    /// The weight of a vertex that has none, when others have one.
    pub(crate) default_vertex_weight: Weight,
    /// The bits of each vertex's coordinates, or empty.
    pub(crate) points: Vec<[u64; 2]>,
    pub(crate) required_vertices: Vec<Vertex>,
    /// The endpoints and the maximum length of the paths that the file specifies.
    pub(crate) terminals: Option<[Cell; 2]>,
    pub(crate) max_path_length: Option<usize>,
}

impl Graph {
    /// The maximum number of edges. Vertices are limited as [cells are](crate::Board::MAX_CELLS).
    pub const MAX_EDGES: usize = 16_000_000;

    /// The names of a column, key or attribute that holds weights, in every format. Letter case and a unit in
    /// brackets are ignored. The first two have precedence; two of the others together are ambiguous.
    pub const WEIGHT_NAMES: [&str; 8] = ["weight", "w", "cost", "length", "distance", "dist", "km", "miles"];

    /// As [`Self::WEIGHT_NAMES`], for the probability that an edge works.
    pub const PROBABILITY_NAMES: [&str; 4] = ["probability", "prob", "p", "reliability"];

    /// The graph of these edges, each given as two names.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Graph::from_edges([(1, 2), (2, 3), (3, 1)]).into()).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn from_edges<N: ToString>(edges: impl IntoIterator<Item = (N, N)>) -> Self {
        let mut graph = Self::default();
        for (a, b) in edges {
            graph.add_edge(&a.to_string(), &b.to_string());
        }
        graph
    }

    /// Sets whether each edge leads only from its first endpoint to its second.
    ///
    /// ```
    /// # use plugdp::*;
    /// let graph = Graph::from_edges([(1, 2), (2, 3), (1, 3)]).directed(true);
    /// assert_eq!(cycle(graph.into()).count()?, 0_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn directed(self, is_directed: bool) -> Self {
        Self { is_directed, ..self }
    }

    /// Whether the edges are directed.
    ///
    /// ```
    /// assert!(plugdp::Board::parse("a -> b\n")?.graph().unwrap().is_directed());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// Adds a vertex, unless there is one of this name, and returns it.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut graph = Graph::default();
    /// assert_eq!(graph.add_vertex("a"), graph.add_vertex("a"));
    /// ```
    pub fn add_vertex(&mut self, name: &str) -> Cell {
        to_cell(self.names.intern(name))
    }

    /// Adds an edge, and its endpoints if they are new. Returns the edge's ID, which is its index.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut graph = Graph::default();
    /// assert_eq!([graph.add_edge("a", "b"), graph.add_edge("a", "b")], [0, 1]);
    /// ```
    pub fn add_edge(&mut self, a: &str, b: &str) -> usize {
        let endpoints = [a, b].map(|name| self.names.intern(name));
        self.edges.push(endpoints);
        self.edges.len() - 1
    }

    /// Adds an edge with a weight, which for [reliability](crate::Problem::reliability) is its probability.
    /// `weight` is any number that displays in decimal. Once any edge has a weight, all must.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut graph = Graph::default();
    /// graph.add_weighted_edge("a", "b", 0.75);
    /// assert_eq!(connected(graph.into()).reliability(None)?.connected, 0.75);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn add_weighted_edge(&mut self, a: &str, b: &str, weight: impl ToString) -> usize {
        let edge = self.add_edge(a, b);
        self.edge_attributes.weights.set(edge, &weight.to_string(), None);
        edge
    }

    /// As [`Self::add_vertex`], and gives the vertex a weight. The others then weigh 0.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut graph = Graph::default();
    /// graph.add_weighted_vertex("a", 3);
    /// assert_eq!(region(graph.into()).optimum(Goal::Max)?, Some(3.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn add_weighted_vertex(&mut self, name: &str, weight: impl ToString) -> Cell {
        let vertex = self.add_vertex(name);
        self.vertex_attributes.weights.set(vertex.row, &weight.to_string(), None);
        vertex
    }

    /// The vertex with this name, or else the only one with this label. Unicode composition is ignored, and a
    /// prefix `id:` or `label:` selects one of the two.
    ///
    /// ```
    /// # use plugdp::*;
    /// let graph = Graph::from_edges([("a", "b")]);
    /// assert!(graph.vertex("b").is_ok() && graph.vertex("c").is_err());
    /// ```
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn vertex(&self, name: &str) -> Result<Cell> {
        let normalized = to_nfc(name);
        let mut matches = Vec::from_iter(self.names.find(name).or_else(|| self.names.find(&normalized)));
        if matches.is_empty() || self.has_generated_names {
            matches.extend(self.find_by_label(&normalized));
            matches.sort_unstable();
            matches.dedup();
        }
        if matches.is_empty() {
            matches.extend(normalized.strip_prefix("id:").and_then(|id| self.names.find(id)));
            matches.extend(
                normalized.strip_prefix("label:").into_iter().flat_map(|label| self.find_by_label(label)),
            );
        }
        match matches[..] {
            [vertex] => Ok(to_cell(vertex)),
            [] => {
                let folded = name.trim().to_lowercase();
                let labels = self.labels.iter().map(|(_, label)| label.as_str());
                let similar = self.names.iter().chain(labels).find(|other| other.to_lowercase() == folded);
                let example =
                    similar.or(self.names.iter().next()).map_or_default(|name| format!(", such as `{name}`"));
                Err(Error::input(format!(
                    "the graph has no vertex `{name}`; name one as its edges do{example}"
                )))
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|vertex| self.names.get(vertex as usize));
                Err(Error::input(format!(
                    "`{name}` is the id or the label of {} vertices; select one, such as `id:{first}` or `id:{second}`",
                    matches.len()
                )))
            }
        }
    }

    fn find_by_label(&self, label: &str) -> impl Iterator<Item = Vertex> {
        self.labels.iter().filter(move |(_, other)| other == label).map(|&(vertex, _)| vertex)
    }

    /// The name of a vertex.
    ///
    /// ```
    /// # use plugdp::*;
    /// let graph = Graph::from_edges([("a", "b")]);
    /// assert_eq!(graph.name(graph.vertex("b")?), "b");
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the graph has no such vertex.
    pub fn name(&self, vertex: Cell) -> &str {
        self.names.get(vertex.row)
    }

    /// The endpoints of each edge, by its ID.
    ///
    /// ```
    /// # use plugdp::*;
    /// let graph = Graph::from_edges([("a", "b")]);
    /// assert!(graph.edges().eq([[graph.vertex("a")?, graph.vertex("b")?]]));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn edges(&self) -> impl ExactSizeIterator<Item = [Cell; 2]> {
        self.edges.iter().map(|endpoints| endpoints.map(to_cell))
    }

    /// Whether any edge or vertex has a weight. If none has, a solution weighs its size.
    ///
    /// ```
    /// assert!(!plugdp::Graph::from_edges([("a", "b")]).is_weighted());
    /// ```
    pub fn is_weighted(&self) -> bool {
        !self.vertex_attributes.weights.is_empty() || !self.edge_attributes.weights.is_empty()
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = [f64; 2]> {
        self.points.iter().map(|point| point.map(f64::from_bits))
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.names.allocated_bytes()
            + self.labels.iter().map(|(_, label)| size_of::<(Vertex, String)>() + label.len()).sum::<usize>()
            + size_of::<[Vertex; 2]>() * self.edges.capacity()
            + size_of::<[u64; 2]>() * self.points.capacity()
            + self.edge_attributes.allocated_bytes()
            + self.vertex_attributes.allocated_bytes()
    }

    /// Names `file` in the errors of every column that has no file yet.
    pub(crate) fn set_file(&mut self, file: &str) {
        for attributes in [&mut self.edge_attributes, &mut self.vertex_attributes] {
            for column in [&mut attributes.weights, &mut attributes.probabilities] {
                column.file.get_or_insert_with(|| file.into());
            }
        }
    }

    pub(crate) fn vertex_weight(&self, vertex: usize, default: Option<Weight>) -> Result<Weight> {
        Ok(self.vertex_attributes.weights.parse(vertex)?.or(default).unwrap_or(self.default_vertex_weight))
    }

    /// Parses the entry of every edge in `column`.
    pub(crate) fn parse_edge_column<T: FromStr<Err = Error>>(&self, column: &NumberColumn) -> Result<Vec<T>> {
        let parse_entry = |edge: usize| {
            column.parse(edge)?.ok_or_else(|| {
                let [a, b] = self.edges[edge].map(|endpoint| self.names.get(endpoint as usize));
                let message = format!("the edge from `{a}` to `{b}` has no weight; weigh all edges or none");
                column.locate_error(edge, Error::input(message))
            })
        };
        (0..self.edges.len()).map(parse_entry).collect()
    }
}

/// A graph is a board of one column.
pub(crate) fn to_cell(vertex: Vertex) -> Cell {
    (vertex as usize, 0).into()
}
