//! The results of the queries for solutions and marginals.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

use crate::board::Cell;
use crate::component_finder::ComponentFinder;
use crate::weight::Weight;

/// One solution.
///
/// ```
/// # use plugdp::*;
/// let solution = path(Board::new(1, 3)).cover().start((0, 2)).list(1)?.remove(0);
/// assert_eq!(solution.cells, [(0, 2), (0, 1), (0, 0)].map(Cell::from));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Solution {
    /// The sum over its cells and edges; on a board without weights, its size.
    pub weight: Weight,
    /// The cells that it uses. Paths and loops come one after another, each in traversal order, and a path
    /// from its start. Otherwise they are in reading order.
    pub cells: Vec<Cell>,
    /// Its edges, in the same order. For a tiling, these join the neighbours within each tile.
    /// For a partition, they join those within each set. A set of cells or a coloring has none.
    pub edges: Vec<[Cell; 2]>,
    /// On a graph, the ID of each edge, which distinguishes parallel edges.
    pub edge_ids: Vec<usize>,
    /// For a tiling, the cells of each tile.
    pub tiles: Vec<Vec<Cell>>,
    /// For a coloring, the color of each of `cells`, from 1. For a custom rule, the
    /// [`label`](crate::rule::Choice::label) of each, unless all are 0.
    pub colors: Vec<u32>,
    pub(crate) finder: SharedFinder,
}

/// The finder of the query that returned a solution. It is no part of the solution's value, so all are equal.
#[derive(Clone, Default)]
pub(crate) struct SharedFinder(pub Option<Arc<ComponentFinder>>);

impl PartialEq for SharedFinder {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SharedFinder {}

impl Hash for SharedFinder {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for SharedFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Solution {
    /// The cells of each of its connected pieces: paths, loops, trees, tiles, or groups of adjacent cells. For `edges`,
    /// `forest` and `partition`, every open cell is in one, possibly alone. In a coloring each cell is alone.
    ///
    /// Paths and loops are in the order of [`Self::cells`]. Other components, and their cells, are in reading order.
    /// It takes time linear in the board. A solution that no query returned has none.
    ///
    /// ```
    /// # use plugdp::*;
    /// let solution = forest(Board::new(1, 3)).require((0, 0)).max_size(1).list(1)?.remove(0);
    /// assert_eq!(solution.components(), [vec![(0, 0).into(), (0, 1).into()], vec![Cell::from((0, 2))]]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn components(&self) -> Vec<Vec<Cell>> {
        self.finder.0.as_ref().map_or_default(|finder| self.collect_components(finder))
    }

    /// Passes each of [`Self::components`] to `visit`, which saves an allocation for each.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut sizes = Vec::new();
    /// tiling(Board::new(2, 2)).list(1)?[0].for_each_component(|cells| sizes.push(cells.len()));
    /// assert_eq!(sizes, [2, 2]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn for_each_component(&self, mut visit: impl FnMut(&[Cell])) {
        if let Some(finder) = &self.finder.0 {
            finder.visit_components(&self.cells, &self.edges, &self.tiles, &mut visit);
        }
    }

    pub(crate) fn collect_components(&self, finder: &ComponentFinder) -> Vec<Vec<Cell>> {
        let mut components = Vec::new();
        finder.visit_components(&self.cells, &self.edges, &self.tiles, &mut |cells| {
            components.push(cells.to_vec())
        });
        components
    }

    /// Each cell that has a color, with that color.
    pub(crate) fn iter_colored_cells(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.cells.iter().copied().zip(self.colors.iter().copied()).filter(|&(_, color)| color != 0)
    }

    /// Its memory as an element of a growing `Vec`.
    pub(crate) fn estimate_bytes(&self) -> usize {
        fn get_heap_bytes<T>(vector: &Vec<T>) -> usize {
            vector.capacity() * size_of::<T>() + 16
        }
        2 * size_of::<Self>()
            + get_heap_bytes(&self.cells)
            + get_heap_bytes(&self.edges)
            + get_heap_bytes(&self.edge_ids)
            + get_heap_bytes(&self.tiles)
            + get_heap_bytes(&self.colors)
            + self.tiles.iter().map(get_heap_bytes).sum::<usize>()
    }
}

/// Whether to minimise or maximise the weight.
///
/// ```
/// # use plugdp::*;
/// assert_eq!(cycle(Board::new(3, 3)).optimum(Goal::Min)?, Some(4.into()));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The solutions of minimum weight.
    Min,
    /// The solutions of maximum weight.
    Max,
}

/// The best solutions.
///
/// ```
/// # use plugdp::*;
/// let longest = cycle(Board::new(3, 3)).best(Goal::Max, 2)?.unwrap();
/// assert_eq!((longest.solutions.len(), longest.ties), (2, 5_u8.into()));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Best {
    /// Distinct, and the best first. There is at least one.
    pub solutions: Vec<Solution>,
    /// The number of solutions with the optimal weight.
    pub ties: BigUint,
    /// A cell whose weight alone is better, but which is no solution because a path or a tree must have an edge.
    pub better_alone: Option<Cell>,
}

/// The marginals: the fraction of all solutions that use each cell and each edge, from 0 to 1.
///
/// With under 2^40 solutions the marginals are exact to a float's precision, and beyond that to 7 digits.
///
/// ```
/// # use plugdp::*;
/// let heat = tiling(Board::new(2, 2)).heat()?.unwrap();
/// assert!(heat.edges.iter().all(|&(_, marginal)| marginal == 0.5));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heat {
    /// Every open cell, in reading order.
    pub cells: Vec<(Cell, f64)>,
    /// Every edge, in reading order or by its ID, unless solutions have no edges.
    pub edges: Vec<([Cell; 2], f64)>,
}

impl Heat {
    pub(crate) fn find_marginal(&self, cell: Cell) -> Option<f64> {
        let index = self.cells.binary_search_by_key(&cell, |&(other, _)| other).ok()?;
        Some(self.cells[index].1)
    }
}
