//! The definition of a board: cells on a lattice, their features and their weights.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use plugdp_core::cell::Cell;
use plugdp_core::error::{Error, Result};

use super::cell_weights::CellWeights;
use super::graph::{Graph, to_cell};
use super::lattice::{Lattice, Wrap};
use super::place::Place;
use crate::weight::Weight;

/// How a cell differs from a plain open one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Blocked,
    Required,
    Start,
    End,
    /// An endpoint of the pair with this index.
    Terminal(usize),
}

/// The symbol of an open cell, which a plug function can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub character: char,
    /// Whether an option of the map says that it is open or required. Otherwise only a function can give it a meaning.
    pub has_meaning: bool,
}

/// A rectangle or box of cells on a [`Lattice`], or the vertices of a [`Graph`].
///
/// A board is only a description: a query validates it.
///
/// ```
/// use plugdp::{Board, Lattice, Wrap};
/// let torus = Board::new(4, 4).wrap(Wrap::Both);
/// let hexagons = Board::parse("..#\n...\n")?.lattice(Lattice::Hex);
/// let cube: Board = "3x3x3".parse()?;
/// assert_eq!([torus, hexagons, cube].map(|board| board.sides()), [[4, 4, 1], [2, 3, 1], [3, 3, 3]]);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// Rows, columns and layers.
    pub(super) sides: [usize; 3],
    /// Which sides are `n`, for a series. Such a side is 1 in `sides`.
    pub(super) is_variable_side: [bool; 3],
    pub(super) lattice: Lattice,
    pub(super) wrap: Wrap,
    /// Sparse, so that a plain board takes constant memory at any length.
    pub(crate) features: BTreeMap<Cell, Feature>,
    /// The map's name for each pair of terminals.
    pub(crate) pair_names: Vec<String>,
    pub(crate) cell_weights: CellWeights,
    /// A map omits those that are `.`.
    pub(crate) symbols: BTreeMap<Cell, Symbol>,
    /// Each key is in ascending order.
    edge_weights: BTreeMap<[Cell; 2], Weight>,
    /// If there is one, its edges replace the lattice.
    graph: Option<Arc<Graph>>,
}

impl Board {
    /// The maximum number of cells, blocked ones included, except for counting a plain strip.
    pub const MAX_CELLS: usize = 4_000_000;

    /// The maximum number of lines in a plain strip.
    pub const MAX_LENGTH: usize = 10_usize.saturating_pow(18);

    /// The memory of one feature or weight, in a B-tree that may be half empty.
    pub(crate) const BYTES_PER_ENTRY: usize = 128;

    /// An open board on the square lattice.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).count()?, 13_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn new(rows: usize, cols: usize) -> Self {
        Self::cuboid(rows, cols, 1)
    }

    /// An open box, in which a cell has up to six neighbours.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(tiling(Board::cuboid(2, 2, 2)).count()?, 9_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn cuboid(rows: usize, cols: usize, layers: usize) -> Self {
        Self {
            sides: [rows, cols, layers],
            is_variable_side: [false; 3],
            lattice: Lattice::default(),
            wrap: Wrap::default(),
            features: BTreeMap::new(),
            pair_names: Vec::new(),
            cell_weights: CellWeights::default(),
            symbols: BTreeMap::new(),
            edge_weights: BTreeMap::new(),
            graph: None,
        }
    }

    /// The same cells on another lattice.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(2, 2).lattice(Lattice::King)).count()?, 7_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn lattice(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    /// The same cells with periodic boundaries.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(1, 5).wrap(Wrap::Cols)).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The same board with one more cell blocked.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3).block((1, 1))).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn block(mut self, cell: impl Into<Cell>) -> Self {
        let cell = cell.into();
        self.features.insert(cell, Feature::Blocked);
        self.cell_weights.to_mut().remove(&cell);
        self.symbols.remove(&cell);
        self
    }

    /// The same board with a symbol on an open cell, which only [`plugs`](crate::plugs()) can read.
    ///
    /// ```
    /// # use plugdp::*;
    /// let format = MapFormat { symbols: true, ..MapFormat::default() };
    /// assert_eq!(format.parse(".x\n")?, Board::new(1, 2).symbol((0, 1), 'x'));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn symbol(mut self, cell: impl Into<Cell>, character: char) -> Self {
        self.symbols.insert(cell.into(), Symbol { character, has_meaning: character == '.' });
        self
    }

    /// The same board with a weight on an open cell. Once any cell or edge has a weight, the default weight is 0.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::new(1, 2).weight((0, 1), 7);
    /// assert_eq!(independent(board).optimum(Goal::Max)?, Some(7.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn weight(mut self, cell: impl Into<Cell>, weight: impl Into<Weight>) -> Self {
        self.cell_weights.to_mut().insert(cell.into(), weight.into());
        self
    }

    /// The same board with a weight on the edge between two neighbours.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::new(2, 2).edge_weight((0, 0), (0, 1), 5);
    /// assert_eq!(tiling(board).optimum(Goal::Max)?, Some(5.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn edge_weight(mut self, a: impl Into<Cell>, b: impl Into<Cell>, weight: impl Into<Weight>) -> Self {
        let mut endpoints: [Cell; 2] = [a.into(), b.into()];
        endpoints.sort_unstable();
        self.edge_weights.insert(endpoints, weight.into());
        self
    }

    /// Rows, columns and layers.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Board::new(2, 3).sides(), [2, 3, 1]);
    /// ```
    pub fn sides(&self) -> [usize; 3] {
        self.sides
    }

    /// The graph that the board was converted from, if any.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Board::parse("a b\nb c\n")?.graph().unwrap().edges().len(), 2);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_deref()
    }

    /// Parses `text` as a vertex's name on a graph, and otherwise as a [`Place`].
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Board::new(3, 3).place("1,2")?, (1, 2).into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `text` names no vertex, or is not a cell.
    pub fn place(&self, text: &str) -> Result<Place> {
        self.graph().map_or_else(|| text.parse(), |graph| graph.vertex(text).map(Place::At))
    }

    /// Sets the file `name` for the errors in weights and probabilities, which are parsed only by a query.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::parse("a b 2\nb c 1\n")?.in_file("net.csv");
    /// assert!(connected(board).reliability(None).unwrap_err().to_string().starts_with("net.csv:1:5"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    #[must_use]
    pub fn in_file(mut self, name: impl Into<String>) -> Self {
        if let Some(graph) = &mut self.graph {
            Arc::make_mut(graph).set_file(&name.into());
        }
        self
    }

    pub(crate) fn has_cell_weights(&self) -> bool {
        !self.cell_weights.is_empty()
            || self.graph().is_some_and(|graph| !graph.vertex_attributes.weights.is_empty())
    }

    pub(crate) fn has_edge_weights(&self) -> bool {
        !self.edge_weights.is_empty()
            || self.graph().is_some_and(|graph| !graph.edge_attributes.weights.is_empty())
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.has_cell_weights() || self.has_edge_weights()
    }

    /// The number of cells, blocked ones included. It saturates.
    pub(crate) fn cell_count(&self) -> usize {
        self.sides.into_iter().fold(1, usize::saturating_mul)
    }

    pub(crate) fn wrap_mode(&self) -> Wrap {
        self.wrap
    }

    pub(crate) fn lattice_kind(&self) -> Lattice {
        self.lattice
    }

    pub(crate) fn cell_weights(&self) -> &CellWeights {
        &self.cell_weights
    }

    pub(crate) fn edge_weights(&self) -> &BTreeMap<[Cell; 2], Weight> {
        &self.edge_weights
    }

    /// The map's symbol for a pair of terminals, or else its number from 1.
    pub(crate) fn format_pair_name(&self, pair_index: usize) -> String {
        self.pair_names.get(pair_index).cloned().unwrap_or_else(|| (pair_index + 1).to_string())
    }

    /// An upper bound on the heap memory.
    pub(crate) fn estimate_bytes(&self) -> usize {
        let entry_count = self.features.len() + self.symbols.len() + self.edge_weights.len();
        Self::BYTES_PER_ENTRY * entry_count
            + self.cell_weights.estimate_bytes(Self::BYTES_PER_ENTRY)
            + self.graph().map_or(0, Graph::allocated_bytes)
    }

    /// The pairs of terminals drawn on the map.
    pub(crate) fn terminal_pairs(&self) -> Vec<[Cell; 2]> {
        let mut terminals = Vec::new();
        for (&cell, &feature) in &self.features {
            if let Feature::Terminal(pair_index) = feature {
                terminals.push((pair_index, cell));
            }
        }
        terminals.sort_unstable();
        let (pairs, _) = terminals.as_chunks::<2>();
        pairs.iter().map(|pair| pair.map(|(_, cell)| cell)).collect()
    }

    /// The cells that have `feature`, in reading order.
    pub(crate) fn cells_with_feature(&self, feature: Feature) -> impl Iterator<Item = Cell> {
        self.features.iter().filter(move |&(_, &other)| other == feature).map(|(&cell, _)| cell)
    }
}

impl From<Graph> for Board {
    fn from(graph: Graph) -> Self {
        let mut board = Self::new(graph.vertex_count(), 1);
        board
            .features
            .extend(graph.required_vertices.iter().map(|&vertex| (to_cell(vertex), Feature::Required)));
        Self { graph: Some(Arc::new(graph)), ..board }
    }
}

/// Parses a size: `RxC`, or `RxCxL` for a box. For a [series](crate::Problem::series), a side may be `n`.
impl FromStr for Board {
    type Err = Error;

    fn from_str(size: &str) -> Result<Self> {
        let syntax_error =
            || Error::input(format!("`{size}` is not a size; write rows x columns, such as 6x8"));
        let sides = Vec::from_iter(size.split(['x', 'X', '×']).map(str::trim));
        if !(2..=3).contains(&sides.len()) {
            return Err(syntax_error());
        }
        let mut board = Self::new(1, 1);
        for (axis, side) in sides.into_iter().enumerate() {
            if side.eq_ignore_ascii_case("n") {
                board.is_variable_side[axis] = true;
            } else if !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit()) {
                // A side that overflows is still a size. A query rejects it as too large.
                board.sides[axis] = side.parse().unwrap_or(usize::MAX);
            } else {
                return Err(syntax_error());
            }
        }
        Ok(board)
    }
}
