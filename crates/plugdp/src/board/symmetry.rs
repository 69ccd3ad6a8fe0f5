//! The rotations and reflections of a board's lattice that map its open cells to themselves.
//!
//! The lattice is embedded in the cubic lattice, where each such symmetry is an [`Isometry`] and a translation. A wrapped
//! board is the quotient of a periodic set of points, so its symmetries include the shifts along a periodic axis.

use plugdp_core::graph::Vertex;

use super::isometry::{Isometry, Point, add_points, subtract_points};
use super::lattice::Lattice;
use super::permutation::Permutation;
use super::vertex_index::VertexIndex;

impl Lattice {
    /// The point of a cell. Lattices with sixfold symmetry lie in the plane `x + y + z = 0`, except that the odd
    /// columns of a honeycomb lie in the next plane.
    fn embed_cell(self, [row, col, layer]: Point) -> Point {
        match self {
            Self::Square | Self::King | Self::Knight => [row, col, layer],
            Self::Triangular | Self::Triangle => [row, -col, col - row],
            Self::Hex => Self::Triangular.embed_cell([row + col.div_euclid(2), col, 0]),
            Self::Honeycomb => [row + col - col.div_euclid(2), -col.div_euclid(2), -row],
        }
    }

    /// The inverse of [`Self::embed_cell`].
    fn find_cell(self, point @ [x, y, z]: Point) -> Option<Point> {
        let cell = match self {
            Self::Square | Self::King | Self::Knight => point,
            Self::Triangular | Self::Triangle => [x, -y, 0],
            Self::Hex => [x - (-y).div_euclid(2), -y, 0],
            Self::Honeycomb => [-z, x - y + z, 0],
        };
        (self.embed_cell(cell) == point).then_some(cell)
    }
}

/// The vertices of a board as points of the cubic lattice.
pub struct Embedding<'a> {
    index: &'a VertexIndex<'a>,
    /// The point of each vertex.
    points: Vec<Point>,
    /// The translation once around each periodic axis.
    periods: Vec<Point>,
}

impl<'a> Embedding<'a> {
    /// The board of `index` must not be a graph.
    pub fn new(index: &'a VertexIndex<'a>) -> Self {
        let embed_cell = |cell: [usize; 3]| index.board.lattice.embed_cell(cell.map(usize::cast_signed));
        let [row_count, col_count, _] = index.sides();
        let periods = [[row_count, 0, 0], [0, col_count, 0]].into_iter().enumerate();
        Self {
            index,
            points: index.cells().map(|cell| embed_cell([cell.row, cell.col, cell.layer])).collect(),
            periods: periods
                .filter(|&(axis, _)| index.is_periodic(axis))
                .map(|(_, cell)| embed_cell(cell))
                .collect(),
        }
    }

    /// Each symmetry, perhaps several times: isometries that differ only off the board give one permutation.
    pub fn list_symmetries(&self) -> impl Iterator<Item = Permutation> {
        Isometry::list_all().flat_map(move |isometry| {
            self.points.iter().filter_map(move |&target| self.find_symmetry(isometry, target))
        })
    }

    /// The symmetry that consists of `isometry` and a translation, and maps vertex 0 to `target`.
    fn find_symmetry(&self, isometry: Isometry, target: Point) -> Option<Permutation> {
        let find_image = |offset: Point| self.find_vertex(add_points(target, isometry.apply(offset)));
        // An isometry that preserves the periods is well defined and injective on the wrapped board.
        if self.periods.iter().any(|&period| find_image(period) != self.find_vertex(target)) {
            return None;
        }
        // The last vertex is far from the first, so it rejects most candidates.
        let images =
            self.points.iter().rev().map(|&point| find_image(subtract_points(point, self.points[0])));
        let mut images: Vec<Vertex> = images.collect::<Option<_>>()?;
        images.reverse();
        Some(Permutation(images))
    }

    fn find_vertex(&self, point: Point) -> Option<Vertex> {
        self.index.find_neighbour([0; 3], self.index.board.lattice.find_cell(point)?)
    }
}
