//! The formats, and the options for reading them.

use plugdp_core::error::{Argument, Cause, Error, Message, Parameter, Result, parse_enum_name};
use plugdp_core::message;

use crate::board::Lattice;
use crate::text::{decode, normalize_text};

/// The kinds of text that describe a board.
///
/// ```
/// # use plugdp::*;
/// let edges = MapFormat { format: Format::Edges, ..MapFormat::default() };
/// assert_eq!(cycle(edges.parse("1 2\n2 3\n3 1\n")?).count()?, 1_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Whichever the text is. An ambiguous text is an error.
    #[default]
    Detect,
    /// A symbol for each cell.
    Map,
    /// A number for each cell, which is its weight. Semicolons, tabs, commas or spaces separate them, and
    /// `#` or an empty field is a blocked cell.
    Grid,
    /// A line of `u v` or `u v weight` for each edge of a graph, spaced or as CSV.
    Edges,
    /// A graph in DIMACS form, which may name the ends and the greatest length of a path.
    Dimacs,
    /// A graph in GraphML.
    GraphMl,
    /// Graphs in graph6 or digraph6, one to a line.
    Graph6,
    /// A graph in GML.
    Gml,
    /// A graph of the PACE challenge: a line such as `p tw VERTICES EDGES`, and a line of `u v` for each edge.
    Pace,
    /// A SteinLib instance, whose terminals are required vertices.
    Stp,
    /// A TSPLIB instance of the Hamiltonian cycle problem.
    Hcp,
    /// Graphs in sparse6, one to a line.
    Sparse6,
    /// A line for each vertex: its name, an optional colon, and its neighbours.
    Adjacency,
}

impl Format {
    /// The formats that can be asked for, with their names.
    pub const NAMES: [(&str, Self); 12] = [
        ("map", Self::Map),
        ("grid", Self::Grid),
        ("edges", Self::Edges),
        ("dimacs", Self::Dimacs),
        ("graphml", Self::GraphMl),
        ("graph6", Self::Graph6),
        ("gml", Self::Gml),
        ("pace", Self::Pace),
        ("stp", Self::Stp),
        ("hcp", Self::Hcp),
        ("sparse6", Self::Sparse6),
        ("adjacency", Self::Adjacency),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, format)| format == self).map_or("detect", |&(name, _)| name)
    }

    /// The option that selects this format, for error messages.
    pub(crate) fn to_argument(self) -> Argument {
        Parameter::Format.with_text(self.name())
    }

    /// The format that a file's extension settles, or else [`Self::Detect`].
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Format::of_path("roads.col".as_ref()), Format::Dimacs);
    /// ```
    pub fn of_path(path: &std::path::Path) -> Self {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "edges" | "edgelist" => Self::Edges,
            "col" | "dimacs" => Self::Dimacs,
            "graphml" => Self::GraphMl,
            "g6" | "d6" => Self::Graph6,
            "s6" => Self::Sparse6,
            "gml" => Self::Gml,
            "stp" => Self::Stp,
            "hcp" => Self::Hcp,
            "adjlist" => Self::Adjacency,
            // PACE, SteinLib and DIMACS all use `.gr`, and each declares itself.
            _ => Self::Detect,
        }
    }
}

impl std::str::FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("format", name, &Self::NAMES)
    }
}

/// What it means when a file lists one pair of vertices more than once.
///
/// ```
/// # use plugdp::*;
/// let format = MapFormat { parallel_edges: Some(ParallelEdges::Merge), ..MapFormat::default() };
/// assert_eq!(format.parse("a b\nb a\n")?.graph().unwrap().edges().len(), 1);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParallelEdges {
    /// Each is an edge of its own.
    Keep,
    /// They are one edge. Their weights must be equal.
    Merge,
}

impl ParallelEdges {
    /// The variants, with their names.
    pub const NAMES: [(&str, Self); 2] = [("keep", Self::Keep), ("merge", Self::Merge)];
}

impl std::str::FromStr for ParallelEdges {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("treatment of parallel edges", name, &Self::NAMES)
    }
}

/// A table with a row for each vertex of a graph: its name or label, and its weight. It may have a header.
///
/// ```
/// # use plugdp::*;
/// let vertex_weights = Some(VertexWeights::read(b"vertex,weight\na,4\nb,3\n")?);
/// let graph = MapFormat { vertex_weights, ..MapFormat::default() }.parse("a b\n")?;
/// assert_eq!(independent(graph).optimum(Goal::Max)?, Some(4.into()));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexWeights {
    pub(super) text: String,
    pub(super) file: String,
}

impl VertexWeights {
    /// Decodes the bytes of a file. The rows are parsed with the graph that they refer to.
    ///
    /// # Errors
    /// If the bytes are not UTF-8 or UTF-16 text of at most [`MapFormat::MAX_BYTES`].
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = normalize_text(&decode(bytes, MapFormat::MAX_BYTES)?).into_owned();
        Ok(Self { text, file: "<vertex weights>".into() })
    }

    /// Names the file in the errors of its rows.
    #[must_use]
    pub fn in_file(self, name: impl Into<String>) -> Self {
        Self { file: name.into(), ..self }
    }
}

/// How to read a map, a grid of weights or a graph. An option that does not apply to the format is an error.
///
/// A map has a line for each row, and a symbol for each cell. By default `.` is open, `#` is blocked, `o` is required, `S` is the start and `E` or `T` is the end, in
/// either case. Symbols may be separated by spaces, tabs, commas or semicolons. A title or a size may
/// precede the map.
///
/// ```
/// use plugdp::MapFormat;
/// let format = MapFormat { blocked: Some("*".into()), ..MapFormat::default() };
/// let board = format.parse("4 4\n**..\n....\n....\n....\n")?;
/// assert_eq!(plugdp::cycle(board).cover().count()?, 2_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapFormat {
    /// Whether the text is a map, a grid of weights or a graph.
    pub format: Format,
    /// The symbols for an open cell, instead of `.`.
    pub open: Option<String>,
    /// The symbols for a blocked cell, instead of `#`, or the word `none`. In a grid, the value of one.
    pub blocked: Option<String>,
    /// The symbols for a required cell, instead of `o`. In a grid, the value of one.
    pub required: Option<String>,
    /// Whether every other symbol is a terminal that appears twice, as [`links`](crate::links)
    /// needs. Case then matters, and if the symbols are spaced, a terminal may have several characters.
    pub terminals: bool,
    /// Whether cells keep their symbols, for [`plugs`](crate::plugs()). Then every symbol but `#` is an open cell by default.
    pub symbols: bool,
    /// The board's lattice. On a triangle, each row may stop at the diagonal.
    pub lattice: Lattice,
    /// The endpoint columns of a table of edges, by name or by number from 1.
    pub columns: Option<[String; 2]>,
    /// The column, key or attribute that holds the weights or probabilities, or the word `none`. The default is
    /// one of [`Graph::WEIGHT_NAMES`](crate::Graph::WEIGHT_NAMES) and
    /// [`Graph::PROBABILITY_NAMES`](crate::Graph::PROBABILITY_NAMES).
    pub weight: Option<String>,
    /// Whether the first line is a header. It is required when that line could be data too.
    pub header: Option<bool>,
    /// Whether each edge of a graph leads only from its first endpoint to its second. The default is what the file
    /// declares.
    pub directed: Option<bool>,
    /// What repeated edges mean. It is required when the edges are listed from both ends.
    pub parallel_edges: Option<ParallelEdges>,
    /// The weights of a graph's vertices, which replace those of the file.
    pub vertex_weights: Option<VertexWeights>,
    /// The memory limit for reading, in bytes, as in [`Settings::memory`](crate::Settings::memory).
    pub memory: Option<u64>,
}

impl MapFormat {
    /// The maximum size of an input, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    pub(super) fn ignores_weights(&self) -> bool {
        self.weight.as_deref() == Some("none")
    }

    /// Whether a symbol that no option names has a meaning.
    pub(super) fn accepts_any_symbol(&self) -> bool {
        self.terminals || self.symbols
    }

    pub(super) fn has_symbols(&self) -> bool {
        self.symbols || self.open.is_some() || self.blocked.is_some() || self.required.is_some()
    }

    /// Fails if an option is set that `format` cannot honour. `None` stands for a size such as `6x8`.
    pub(super) fn check_applicable(&self, format: Option<Format>) -> Result<()> {
        use Format::{Edges, Gml, GraphMl, Grid, Map};
        let is_one_of = |formats: &[Format]| format.is_some_and(|format| formats.contains(&format));
        let is_cells = is_one_of(&[Map, Grid]);
        let is_graph = format.is_some() && !is_cells;
        let has_lines = is_one_of(&[Map, Grid, Edges]);
        let has_weight_name = self.weight.is_some() && !self.ignores_weights();
        let violations = [
            (Parameter::Format, "a file", self.format != Format::Detect && format.is_none()),
            (Parameter::Open, "a map", self.open.is_some() && format != Some(Map)),
            (Parameter::Blocked, "a map or a grid of weights", self.blocked.is_some() && !is_cells),
            (Parameter::Required, "a map or a grid of weights", self.required.is_some() && !is_cells),
            (Parameter::Columns, "a table of edges", self.columns.is_some() && format != Some(Edges)),
            (
                Parameter::Weight,
                "a table of edges, GraphML or GML",
                has_weight_name && !is_one_of(&[Edges, GraphMl, Gml]),
            ),
            (Parameter::Header, "a table or a map", self.header.is_some() && !has_lines),
            (Parameter::Directed, "a graph", self.directed.is_some() && !is_graph),
            (Parameter::ParallelEdges, "a graph", self.parallel_edges.is_some() && !is_graph),
            (Parameter::VertexWeights, "a graph", self.vertex_weights.is_some() && !is_graph),
        ];
        let Some((parameter, scope, _)) = violations.into_iter().find(|&(.., is_violated)| is_violated)
        else {
            return Ok(());
        };
        let option = match (parameter, self.header, self.directed) {
            (Parameter::Header, Some(is_set), _) | (Parameter::Directed, _, Some(is_set)) => {
                message![parameter.with_flag(is_set)]
            }
            _ => message![parameter],
        };
        let actual =
            format.map_or("is a size".into(), |format| format!("has the format `{}`", format.name()));
        let message =
            message![option, format!(" applies to {scope}, but this input {actual}; remove the option")];
        Err(Error::input(message).with_cause(Cause::InapplicableOption(parameter)))
    }
}

/// The hint for a first line that has two readings.
pub(super) fn header_hint() -> Message {
    message!["add ", Parameter::Header.with_flag(true), " or ", Parameter::Header.with_flag(false)]
}
