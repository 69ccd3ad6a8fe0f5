//! Sets of tiles, and their placements on a board.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::isometry::{Isometry, Point, subtract_points};
use super::lattice::Lattice;
use super::vertex_index::{VertexIndex, iter_coordinates};

/// The cells of a polyomino or polycube, in reading order, with its first row, column and layer at 0.
pub type Shape = Vec<Point>;

/// The shapes that a tiling may use, each any number of times. Equal shapes count once, and two sets are equal if
/// their shapes are, whatever their names.
///
/// ```
/// use plugdp::{Board, Tiles};
/// let named: Tiles = "domino,2x2".parse()?;
/// let drawn = Tiles::parse("##\n\n##\n##\n")?;
/// assert_eq!(named, drawn);
/// assert_eq!(plugdp::tiling(Board::new(2, 3)).tiles(drawn).count()?, 5_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Tiles {
    shapes: BTreeSet<Shape>,
    /// The shapes that a drawing gives each lowercase name.
    pub(crate) shapes_by_name: BTreeMap<String, Vec<Shape>>,
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        self.shapes == other.shapes
    }
}

impl Tiles {
    /// The maximum size of a file of drawn shapes, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;

    /// The maximum number of cells in one tile.
    pub const MAX_CELLS: usize = 100;

    /// The maximum number of shapes in a set.
    pub const MAX_SHAPES: usize = 2000;

    pub(crate) fn from_shapes(shapes: impl IntoIterator<Item = Shape>) -> Result<Self> {
        let shapes: BTreeSet<Shape> = shapes.into_iter().map(normalize_shape).collect();
        if shapes.len() > Self::MAX_SHAPES {
            return Err(Error::too_large(format!(
                "too large: a set may have {} shapes, and this has {}; remove some",
                Self::MAX_SHAPES,
                shapes.len()
            )));
        }
        Ok(Self::from_normalized_shapes(shapes))
    }

    fn from_normalized_shapes(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self { shapes: shapes.into_iter().collect(), shapes_by_name: BTreeMap::new() }
    }

    /// The set with the shapes and the names of all `sets`.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tiles = Tiles::union(["domino".parse()?, Tiles::parse("##\n##\n")?])?;
    /// assert_eq!(tiles, "domino,2x2".parse()?);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no set, or there are too many shapes.
    pub fn union(sets: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut shapes = Vec::new();
        let mut shapes_by_name = BTreeMap::<_, Vec<_>>::new();
        for set in sets {
            shapes.extend(set.shapes);
            for (name, named_shapes) in set.shapes_by_name {
                shapes_by_name.entry(name).or_default().extend(named_shapes);
            }
        }
        if shapes.is_empty() {
            let error = Error::input("the set of tiles is empty; give a name or a drawing");
            return Err(error.with_cause(Cause::InvalidValue(Parameter::Tiles)));
        }
        Ok(Self { shapes_by_name, ..Self::from_shapes(shapes)? })
    }

    /// A set for each distinct shape. Unless `is_fixed`, the orientations of a shape are not distinct.
    pub(crate) fn split_by_shape(&self, is_fixed: bool) -> impl Iterator<Item = Self> {
        let shapes = BTreeSet::from_iter(self.shapes.iter().map(|shape| canonicalize_shape(shape, is_fixed)));
        shapes.into_iter().map(|shape| Self::from_normalized_shapes([shape]))
    }

    /// The set of those `shapes` that are in this set, if any is. Unless `is_fixed`, their orientation may differ.
    pub(crate) fn intersect(&self, shapes: &[Shape], is_fixed: bool) -> Option<Self> {
        let canonicalize = |shape| canonicalize_shape(shape, is_fixed);
        let own_shapes = BTreeSet::from_iter(self.shapes.iter().map(canonicalize));
        let common_shapes = shapes.iter().map(canonicalize).filter(|shape| own_shapes.contains(shape));
        Some(Self::from_normalized_shapes(common_shapes)).filter(|tiles| !tiles.shapes.is_empty())
    }

    /// The distinct areas of the tiles, ascending.
    pub(crate) fn areas(&self) -> Vec<usize> {
        self.shapes.iter().map(Vec::len).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The maximum difference between two cells of a tile along one axis.
    pub(crate) fn max_span(&self) -> usize {
        self.shapes.iter().flatten().flatten().max().map_or(0, |&offset| offset as usize)
    }

    /// The orientations of the shapes that fit a board on the square lattice.
    fn list_fitting_orientations(&self, index: &VertexIndex, is_fixed: bool) -> BTreeSet<Shape> {
        let fits_board = |cell: &Point| {
            (0..3).all(|axis| index.is_periodic(axis) || (cell[axis] as usize) < index.sides()[axis])
        };
        let orientations = self.shapes.iter().flat_map(|shape| list_orientations(shape, is_fixed));
        orientations.filter(|shape| shape.iter().all(fits_board)).collect()
    }

    /// Whether the placements are listed as the board's edges and cells, which needs no geometry.
    fn are_placed_on_edges(&self, index: &VertexIndex, is_fixed: bool) -> bool {
        !index.is_square_grid() && !is_fixed && self.shapes.iter().all(|shape| shape.len() <= 2)
    }

    /// An upper bound on the total area of all placements. Fails if the tiles require the square lattice and `index`
    /// is not on it.
    pub(crate) fn bound_placement_area(&self, index: &VertexIndex, is_fixed: bool) -> Result<usize> {
        if self.are_placed_on_edges(index, is_fixed) {
            return Ok(2 * index.max_edge_count() + index.vertex_count());
        }
        if index.board.lattice != Lattice::Square || index.board.graph().is_some() {
            let cause = if is_fixed {
                Cause::InapplicableOption(Parameter::Fixed)
            } else {
                Cause::InvalidValue(Parameter::Tiles)
            };
            let message = message![
                "this board's cells are not squares or cubes, so it takes only dominoes and single cells, ",
                "free to turn; use ",
                Parameter::Tiles.with_text("domino"),
                " without ",
                Parameter::Fixed,
                ", or the square lattice"
            ];
            return Err(Error::input(message).with_cause(cause));
        }
        let total_area: usize = self.list_fitting_orientations(index, is_fixed).iter().map(Vec::len).sum();
        Ok(total_area.saturating_mul(index.vertex_count()))
    }

    /// Calls `visit` with each distinct set of vertices that one tile can cover, in ascending order.
    pub(crate) fn visit_placements(
        &self,
        index: &VertexIndex,
        is_fixed: bool,
        mut visit: impl FnMut(&[Vertex]),
    ) {
        if !self.are_placed_on_edges(index, is_fixed) {
            return self.visit_grid_placements(index, is_fixed, visit);
        }
        let areas = self.areas();
        if areas.contains(&2) {
            for edge in index.edges() {
                visit(&edge);
            }
        }
        if areas.contains(&1) {
            for vertex in 0..index.vertex_count() as Vertex {
                visit(&[vertex]);
            }
        }
    }

    fn visit_grid_placements(&self, index: &VertexIndex, is_fixed: bool, mut visit: impl FnMut(&[Vertex])) {
        let shapes = self.list_fitting_orientations(index, is_fixed);
        let max_area = self.areas().last().copied().unwrap_or(0);
        // Along a short periodic axis, a tile can overlap itself, and two placements can cover the same cells.
        let may_repeat = (0..2).any(|axis| index.is_periodic(axis) && index.sides()[axis] <= 2 * max_area);
        let mut visited = HashSet::default();
        let mut vertices = Vec::new();
        for origin in iter_coordinates(index.sides()) {
            for shape in &shapes {
                vertices.clear();
                vertices.extend(shape.iter().map_while(|&offset| index.find_neighbour(origin, offset)));
                vertices.sort_unstable();
                vertices.dedup();
                if vertices.len() == shape.len() && (!may_repeat || visited.insert(vertices.clone())) {
                    visit(&vertices);
                }
            }
        }
    }
}

impl Default for Tiles {
    /// Dominoes.
    fn default() -> Self {
        Self::from_normalized_shapes([vec![[0, 0, 0], [0, 1, 0]]])
    }
}

fn normalize_shape(mut shape: Shape) -> Shape {
    let corner = [0, 1, 2].map(|axis| shape.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    for cell in &mut shape {
        *cell = subtract_points(*cell, corner);
    }
    shape.sort_unstable();
    shape
}

/// The rotations of `shape` in space, or with `is_fixed` only itself. A rotation can turn a flat shape over, but never
/// gives the mirror image of a chiral polycube.
fn list_orientations(shape: &Shape, is_fixed: bool) -> impl Iterator<Item = Shape> {
    let rotations =
        Isometry::list_all().filter(Isometry::is_rotation).take(if is_fixed { 1 } else { usize::MAX });
    rotations.map(|rotation| normalize_shape(shape.iter().map(|&cell| rotation.apply(cell)).collect()))
}

fn canonicalize_shape(shape: &Shape, is_fixed: bool) -> Shape {
    list_orientations(shape, is_fixed).min().expect("the identity is a rotation")
}
