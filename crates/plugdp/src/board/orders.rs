//! The candidate orders of a board: line by line along each axis, or diagonal by diagonal, from each corner.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use plugdp_core::cell::Cell;
use plugdp_core::graph::Vertex;
use plugdp_core::plan::Order;

use super::vertex_index::{VertexIndex, iter_coordinates};

/// Shorter lines are merged, so that a thin board is not swept one or two cells at a time.
const MIN_LINE_LENGTH: u32 = 8;

/// The numbers of final lines that may be swept along diagonals. More would make the diagonals too long.
const DIAGONAL_LINE_COUNTS: RangeInclusive<usize> = 2..=5;

/// On a longer board, diagonal final lines save less time than it takes to evaluate the orders.
const MAX_SIDE_FOR_DIAGONALS: usize = 64;

/// The values of [`Traversal::is_reversed`] that start from the four corners.
const REVERSALS: [[bool; 3]; 4] =
    [[false, false, false], [false, true, false], [true, false, false], [true, true, false]];

/// A traversal of the cells, line by line.
#[derive(Clone, Copy)]
struct Traversal {
    /// The axes, from the one that changes slowest.
    axes: [usize; 3],
    /// Whether each of `axes` is traversed in descending order.
    is_reversed: [bool; 3],
}

impl Traversal {
    /// Converts between the coordinate along `axes[level]` and its rank in the traversal, in either direction.
    fn reflect(self, level: usize, value: usize, sides: [usize; 3]) -> usize {
        if self.is_reversed[level] { sides[self.axes[level]] - 1 - value } else { value }
    }
}

impl VertexIndex<'_> {
    /// The line orders, those with the shortest lines first.
    pub fn line_orders(&self) -> impl Iterator<Item = Order> {
        self.list_traversals().map(|traversal| self.build_order(traversal))
    }

    /// The orders of a flat board along diagonals. Only the longest diagonals have the full frontier width, but every
    /// frontier vertex has two eliminated neighbours.
    ///
    /// A *band* of `band_width` adjacent diagonals is swept together, row by row.
    pub fn diagonal_orders(&self, band_width: usize) -> impl Iterator<Item = Order> {
        let traversals = self.list_traversals().filter(|_| self.sides()[2] == 1);
        traversals
            .take(REVERSALS.len())
            .map(move |traversal| self.build_diagonal_order(traversal, band_width))
    }

    /// The line orders of a small flat board, with their final lines swept together along diagonals. The frontier
    /// is briefly wider, but then shrinks at every diagonal, which prunes the states that cannot be completed.
    pub fn diagonal_tail_orders(&self) -> impl Iterator<Item = Order> {
        let [rows, cols, layers] = self.sides();
        let is_eligible = layers == 1 && rows.max(cols) <= MAX_SIDE_FOR_DIAGONALS;
        self.list_traversals().filter(move |_| is_eligible).flat_map(move |traversal| {
            DIAGONAL_LINE_COUNTS.map(move |line_count| self.build_diagonal_tail_order(traversal, line_count))
        })
    }

    /// The line orders that ascend along `axis`.
    pub fn line_orders_along(&self, axis: usize) -> Vec<Order> {
        let [first, second] = [[1, 2], [0, 2], [0, 1]][axis];
        let mut permutations = vec![[axis, first, second]];
        if self.sides()[2] > 1 {
            permutations.push([axis, second, first]);
        }
        let traversals = permutations.into_iter().flat_map(|axes| {
            [false, true]
                .map(|is_minor_reversed| Traversal { axes, is_reversed: [false, is_minor_reversed, false] })
        });
        traversals.map(|traversal| self.build_order(traversal)).collect()
    }

    fn list_traversals(&self) -> impl Iterator<Item = Traversal> {
        let sides = self.sides();
        let mut permutations = vec![[0, 1, 2], [1, 0, 2]];
        if sides[2] > 1 {
            permutations.extend([[0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]]);
        }
        permutations.sort_by_key(|&[major, ..]| Reverse(sides[major]));
        permutations
            .into_iter()
            .flat_map(move |axes| REVERSALS.map(|is_reversed| Traversal { axes, is_reversed }))
    }

    fn build_order(&self, traversal: Traversal) -> Order {
        let sides = traversal.axes.map(|axis| self.sides()[axis]);
        let mut vertices = Vec::new();
        let mut frontier_keys = vec![0; self.vertex_count()];
        let mut line_starts: Vec<u32> = Vec::new();
        for ranks @ [major, minor, depth] in iter_coordinates(sides) {
            let position = vertices.len() as u32;
            if minor + depth == 0
                && line_starts.last().is_none_or(|&start| position - start >= MIN_LINE_LENGTH)
            {
                line_starts.push(position);
            }
            let mut coordinates = [0; 3];
            for (level, rank) in ranks.into_iter().enumerate() {
                coordinates[traversal.axes[level]] = traversal.reflect(level, rank, self.sides());
            }
            let Some(vertex) = self.find_vertex(coordinates) else { continue };
            vertices.push(vertex);

            // Of two cells with one index in their lines, the later one lies on the swept side of the frontier.
            let index_in_line = (minor * sides[2] + depth) as i64;
            let key = (index_in_line + 1) * sides[0] as i64 - major as i64;
            // Along a periodic axis, the last line is on the frontier throughout, in the opposite orientation.
            let is_wrapped_line = self.is_periodic(traversal.axes[0]) && major + 1 == sides[0];
            frontier_keys[vertex as usize] = if is_wrapped_line { -key } else { key };
        }
        Order { vertices, frontier_sort_keys: frontier_keys, line_starts }
    }

    /// The rank of each cell of a flat board along the first two axes of `traversal`.
    fn list_ranks(&self, traversal: Traversal) -> Vec<[usize; 2]> {
        let get_ranks = |cell: Cell| {
            [0, 1].map(|level| {
                traversal.reflect(level, [cell.row, cell.col][traversal.axes[level]], self.sides())
            })
        };
        self.cells().map(get_ranks).collect()
    }

    fn build_diagonal_order(&self, traversal: Traversal, band_width: usize) -> Order {
        let ranks = self.list_ranks(traversal);
        // The first diagonal of full length is in the middle of its band, which is then no wider than that diagonal.
        let full_diagonal = self.sides()[traversal.axes[1]].saturating_sub(1);
        let offset = band_width + band_width / 2 - full_diagonal % band_width;
        let get_band =
            |&vertex: &Vertex| (ranks[vertex as usize][0] + ranks[vertex as usize][1] + offset) / band_width;
        let mut order = self.build_order(traversal);
        order.vertices.sort_by_key(get_band);
        order.line_starts.clear();
        let mut position = 0;
        for band in order.vertices.chunk_by(|a, b| get_band(a) == get_band(b)) {
            if order.line_starts.last().is_none_or(|&start| position - start >= MIN_LINE_LENGTH) {
                order.line_starts.push(position);
            }
            position += band.len() as u32;
        }
        // The frontier is cyclic, so it may begin at the next vertex to be eliminated. All steps then have their sites at
        // the same ranks, and share their index maps.
        order.frontier_sort_keys = order.positions().into_iter().map(i64::from).collect();
        order
    }

    /// As [`Self::build_order`], with the last `line_count` lines sorted by diagonal.
    fn build_diagonal_tail_order(&self, traversal: Traversal, line_count: usize) -> Order {
        let mut order = self.build_order(traversal);
        let ranks = self.list_ranks(traversal);
        let get_rank = |level: usize, vertex: Vertex| ranks[vertex as usize][level];
        let major_side = self.sides()[traversal.axes[0]];
        let tail_start =
            order.vertices.partition_point(|&vertex| get_rank(0, vertex) + line_count < major_side);
        order.vertices[tail_start..].sort_by_key(|&vertex| get_rank(0, vertex) + get_rank(1, vertex));
        order.line_starts.retain(|&start| start as usize <= tail_start);
        order
    }
}
