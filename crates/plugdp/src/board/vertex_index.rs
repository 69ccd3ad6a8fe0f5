//! Maps the open cells of a board to vertices, and lists the edges between them.

use std::str::FromStr;

use plugdp_core::cell::Cell;
use plugdp_core::error::{Error, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::probability::Probability;

use super::definition::{Board, Feature};
use super::graph::{Attributes, NumberColumn};
use super::lattice::{Lattice, Wrap};
use super::place::Place;
use super::validation::Coordinates;
use crate::weight::Weight;

const NO_VERTEX: Vertex = Vertex::MAX;

/// A valid board, with its open cells numbered in reading order.
pub struct VertexIndex<'a> {
    pub(super) board: &'a Board,
    /// The vertex of every cell, in reading order, or `NO_VERTEX`.
    vertices: Vec<Vertex>,
    vertex_count: usize,
}

impl<'a> VertexIndex<'a> {
    pub fn new(board: &'a Board) -> Result<Self> {
        board.validate()?;
        if board.cell_count() > Board::MAX_CELLS {
            return Err(cell_limit_error());
        }
        let mut index = Self { board, vertices: vec![0; board.sides.iter().product()], vertex_count: 0 };
        for cell in board.cells_with_feature(Feature::Blocked) {
            let cell_index = index.to_cell_index(board.to_checked_coordinates(cell, "the blocked cell")?);
            index.vertices[cell_index] = NO_VERTEX;
        }
        for ([row, col, _], vertex) in iter_coordinates(board.sides).zip(&mut index.vertices) {
            if *vertex == NO_VERTEX || (board.lattice == Lattice::Triangle && col > row) {
                *vertex = NO_VERTEX;
            } else {
                *vertex = index.vertex_count as Vertex;
                index.vertex_count += 1;
            }
        }
        Ok(index)
    }

    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    pub(super) fn sides(&self) -> Coordinates {
        self.board.sides
    }

    /// Whether the first and last cells along `axis` are joined by an extra edge.
    pub(super) fn is_periodic(&self, axis: usize) -> bool {
        let is_wrapped = matches!((self.board.wrap, axis), (Wrap::Cols, 1) | (Wrap::Both, 0 | 1));
        is_wrapped && self.board.sides[axis] >= 3
    }

    fn to_cell_index(&self, [row, col, layer]: Coordinates) -> usize {
        (row * self.board.sides[1] + col) * self.board.sides[2] + layer
    }

    pub(super) fn find_vertex(&self, coordinates: Coordinates) -> Option<Vertex> {
        Some(self.vertices[self.to_cell_index(coordinates)]).filter(|&vertex| vertex != NO_VERTEX)
    }

    /// The name of `vertex` in messages. It takes linear time.
    pub fn format_vertex(&self, vertex: Vertex) -> String {
        let cell = self
            .cells()
            .nth(vertex as usize)
            .unwrap_or_else(|| panic!("vertex = {vertex} is not below vertex_count = {}", self.vertex_count));
        self.board.graph().map_or_else(|| cell.to_string(), |graph| format!("`{}`", graph.name(cell)))
    }

    /// The cell of each vertex.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        iter_coordinates(self.board.sides)
            .filter(|&coordinates| self.find_vertex(coordinates).is_some())
            .map(|[row, col, layer]| Cell { row, col, layer })
    }

    /// As [`Self::cells`], in one allocation.
    pub fn list_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.vertex_count);
        self.cells().for_each(|cell| cells.push(cell));
        cells
    }

    /// An upper bound on the number of edges.
    pub fn max_edge_count(&self) -> usize {
        if let Some(graph) = self.board.graph() {
            return graph.edges().len();
        }
        let Board { lattice, sides, .. } = self.board;
        let fits_board = |offset: &&[isize; 3]| (0..3).all(|axis| offset[axis].unsigned_abs() < sides[axis]);
        // The offsets of an even and an odd column, which two cells have between them.
        let offset_count = lattice.offsets(0).iter().chain(lattice.offsets(1)).filter(fits_board).count();
        offset_count * self.vertex_count / 2
    }

    /// Whether the coordinates embed the board in the plane without crossing edges.
    pub fn is_planar_embedding(&self) -> bool {
        let has_crossings = matches!(self.board.lattice, Lattice::King | Lattice::Knight);
        !has_crossings
            && self.board.graph().is_none()
            && self.board.wrap == Wrap::None
            && self.board.sides[2] == 1
    }

    /// Whether the board is one layer of the square lattice, as polyominoes require.
    pub fn is_square_grid(&self) -> bool {
        self.board.lattice == Lattice::Square && self.board.sides[2] == 1 && self.board.graph().is_none()
    }

    /// The vertex at `place`. `description` names `place` in an error.
    pub fn resolve_vertex(&self, place: Place, description: &str) -> Result<Vertex> {
        let cell = self.board.resolve_place(place, description)?;
        self.find_vertex(self.board.to_checked_coordinates(cell, description)?).ok_or_else(|| {
            Error::input(match self.board.features.get(&cell) {
                Some(Feature::Blocked) => format!("{description} {cell} is blocked; choose an open cell"),
                _ => format!(
                    "{description} {cell} is outside the triangle; choose a cell whose column is at most its row"
                ),
            })
        })
    }

    /// The vertex at each of `places`, in order.
    pub fn resolve_vertices(&self, places: &[Place], description: &str) -> Result<Vec<Vertex>> {
        places.iter().map(|&place| self.resolve_vertex(place, description)).collect()
    }

    /// The distinct vertices at `places`, in ascending order.
    pub fn resolve_vertex_set(&self, places: &[Place], description: &str) -> Result<Vec<Vertex>> {
        let mut vertices = self.resolve_vertices(places, description)?;
        vertices.sort_unstable();
        vertices.dedup();
        Ok(vertices)
    }

    /// The vertex at `offset` from `coordinates`, across periodic boundaries too.
    #[inline]
    pub(super) fn find_neighbour(&self, mut coordinates: Coordinates, offset: [isize; 3]) -> Option<Vertex> {
        for (axis, side) in self.board.sides.into_iter().enumerate() {
            let shifted = coordinates[axis] as isize + offset[axis];
            let shifted = if self.is_periodic(axis) { shifted.rem_euclid(side as isize) } else { shifted };
            coordinates[axis] = usize::try_from(shifted).ok().filter(|&shifted| shifted < side)?;
        }
        self.find_vertex(coordinates)
    }

    /// The ID and the endpoints of each edge of a graph, except self-loops and edges at blocked vertices.
    pub fn graph_edges(&self) -> impl Iterator<Item = (usize, [Vertex; 2])> {
        self.graph_arcs().map(|(id, [a, b])| (id, [a.min(b), a.max(b)]))
    }

    /// As [`Self::graph_edges`], with the endpoints in the order that the graph has.
    pub fn graph_arcs(&self) -> impl Iterator<Item = (usize, [Vertex; 2])> {
        let edges = self.board.graph().into_iter().flat_map(|graph| graph.edges().enumerate());
        edges.filter_map(|(id, endpoints)| {
            let a = self.find_vertex([endpoints[0].row, 0, 0])?;
            let b = self.find_vertex([endpoints[1].row, 0, 0])?;
            (a != b).then_some((id, [a, b]))
        })
    }

    /// Each edge, lower endpoint first: a board's in ascending order, and a graph's by their IDs.
    pub fn edges(&self) -> Vec<[Vertex; 2]> {
        if self.board.graph().is_some() {
            return self.graph_edges().map(|(_, endpoints)| endpoints).collect();
        }
        let mut edges = Vec::with_capacity(self.max_edge_count());
        // `for_each` is much faster than a loop on a flattened iterator.
        iter_coordinates(self.board.sides).for_each(|coordinates| {
            let Some(vertex) = self.find_vertex(coordinates) else { return };
            for &offset in self.board.lattice.offsets(coordinates[1]) {
                if let Some(other) = self.find_neighbour(coordinates, offset) {
                    edges.push([vertex.min(other), vertex.max(other)]);
                }
            }
        });
        // Along a short periodic axis, two of a knight's offsets reach the same cell.
        edges.sort();
        edges.dedup();
        edges
    }

    /// The cells of each edge: a board's in ascending order, and all of a graph's by their IDs.
    pub fn list_cell_edges(&self) -> Vec<[Cell; 2]> {
        if let Some(graph) = self.board.graph() {
            return graph.edges().collect();
        }
        let cells = self.list_cells();
        self.edges().into_iter().map(|edge| edge.map(|vertex| cells[vertex as usize])).collect()
    }

    /// The weight of each of [`Self::edges`], if the board is a graph with edge weights.
    pub fn parse_edge_weights(&self) -> Result<Option<Vec<Weight>>> {
        self.parse_edge_column(|attributes| &attributes.weights)
    }

    /// The probability of each of [`Self::edges`], if the board is a graph with edge probabilities.
    pub fn parse_edge_probabilities(&self) -> Result<Option<Vec<Probability>>> {
        self.parse_edge_column(Attributes::probability_column)
    }

    /// The entries of unusable edges are validated too.
    fn parse_edge_column<T: FromStr<Err = Error> + Copy>(
        &self,
        select_column: fn(&Attributes) -> &NumberColumn,
    ) -> Result<Option<Vec<T>>> {
        let Some(graph) = self.board.graph() else { return Ok(None) };
        let column = select_column(&graph.edge_attributes);
        if column.is_empty() {
            return Ok(None);
        }
        let values_by_id: Vec<T> = graph.parse_edge_column(column)?;
        Ok(Some(self.graph_edges().map(|(id, _)| values_by_id[id]).collect()))
    }
}

/// All coordinates below `sides`, the last one changing fastest.
pub(super) fn iter_coordinates(sides: Coordinates) -> impl Iterator<Item = Coordinates> {
    (0..sides[0]).flat_map(move |a| (0..sides[1]).flat_map(move |b| (0..sides[2]).map(move |c| [a, b, c])))
}

pub fn cell_limit_error() -> Error {
    Error::too_large(format!(
        "too large: the limit is {} cells, except to count a plain, narrow strip without sizes; use a smaller board",
        Board::MAX_CELLS
    ))
}
