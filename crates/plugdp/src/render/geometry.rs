//! The positions of cells and edges in the plane.

use std::f64::consts::TAU;

use super::markup::Point;
use super::picture::Picture;
use crate::board::{Cell, Lattice, Wrap};

/// A difference in rows and in columns.
pub type Offset = [isize; 2];

/// The height of an equilateral triangle of side 1.
const TRIANGLE_HEIGHT: f64 = 0.866_025_403_784_438_6;

impl Picture {
    pub(super) fn compute_centre(&self, cell: Cell) -> Point {
        self.compute_offset_centre(cell, [0, 0])
    }

    /// The centre of the cell at `offset` from `cell`, which may be off the board. A box is in cabinet projection.
    pub(super) fn compute_offset_centre(&self, cell: Cell, offset: Offset) -> Point {
        if self.board.graph().is_some() {
            return self.vertex_points[cell.row];
        }
        let row = (cell.row as isize + offset[0]) as f64;
        let col = (cell.col as isize + offset[1]) as f64;
        let parity = col.rem_euclid(2.0);
        match self.lattice() {
            Lattice::Hex => [TRIANGLE_HEIGHT * col, row - parity / 2.0],
            Lattice::Triangular | Lattice::Triangle => [col - row / 2.0, TRIANGLE_HEIGHT * row],
            Lattice::Honeycomb => [TRIANGLE_HEIGHT * (col + row), 1.5 * row + parity / 2.0],
            _ if self.sides()[2] > 1 => {
                let spacing = 0.6 * self.sides()[2] as f64 + 0.6;
                [spacing * col + 0.6 * cell.layer as f64, spacing * row - 0.42 * cell.layer as f64]
            }
            _ => [col, row],
        }
    }

    /// Whether cells are drawn as polygons that tile the plane, rather than as points.
    pub(super) fn has_polygon_cells(&self) -> bool {
        matches!(self.lattice(), Lattice::Hex | Lattice::Square | Lattice::King | Lattice::Knight)
            && self.sides()[2] == 1
    }

    /// The corners of the polygon of `cell`. It requires [`Self::has_polygon_cells`].
    pub(super) fn compute_corners(&self, cell: Cell) -> impl Iterator<Item = Point> {
        let (corner_count, radius, rotation) = match self.lattice() {
            Lattice::Hex => (6, 0.5 / TRIANGLE_HEIGHT, 0.0),
            _ => (4, 0.5_f64.sqrt(), 0.125),
        };
        let [x, y] = self.compute_centre(cell);
        (0..corner_count).map(move |corner| {
            let angle = TAU * (rotation + f64::from(corner) / f64::from(corner_count));
            [x + radius * angle.cos(), y + radius * angle.sin()]
        })
    }

    /// The lattice offset from the first endpoint of an edge to the second. If the edge crosses a periodic
    /// boundary, the offset leads off the board.
    pub(super) fn find_edge_offset(&self, [from, to]: [Cell; 2]) -> Offset {
        let difference = subtract_cells(to, from);
        if self.board.wrap_mode() == Wrap::None || from.layer != to.layer {
            return difference;
        }
        let is_lattice_offset = |&[down, right]: &Offset| {
            self.lattice().offsets(from.col).contains(&[down, right, 0])
                || self.lattice().offsets(to.col).contains(&[-down, -right, 0])
        };
        let [rows, cols, _] = self.sides().map(|side| side as isize);
        let mut periodic_images = [0, -rows, rows]
            .into_iter()
            .flat_map(|down| [0, -cols, cols].map(|right| [difference[0] + down, difference[1] + right]));
        periodic_images.find(is_lattice_offset).unwrap_or(difference)
    }

    /// An edge as one segment, or as two that leave the board if it crosses a periodic boundary.
    pub(super) fn compute_segments(&self, [a, b]: [Cell; 2]) -> Vec<[Point; 2]> {
        let offset = self.find_edge_offset([a, b]);
        if offset == subtract_cells(b, a) {
            return vec![[self.compute_centre(a), self.compute_centre(b)]];
        }
        let compute_half_edge = |cell, offset| {
            let from = self.compute_centre(cell);
            let to = self.compute_offset_centre(cell, offset);
            [from, [0, 1].map(|axis| from[axis] + 0.6 * (to[axis] - from[axis]))]
        };
        vec![compute_half_edge(a, offset), compute_half_edge(b, [-offset[0], -offset[1]])]
    }

    /// The minimum and maximum coordinates, with a margin for labels and for edges that leave the board.
    pub(super) fn compute_bounding_box(&self) -> [Point; 2] {
        let margin =
            if self.lattice() == Lattice::Knight || self.board.graph().is_some() { 1.4 } else { 0.85 };
        if self.sides()[0] == 0 {
            return [[-margin; 2], [margin; 2]];
        }
        let mut min = [f64::MAX; 2];
        let mut max = [f64::MIN; 2];
        for (cell, _) in self.iter_cells() {
            for (axis, coordinate) in self.compute_centre(cell).into_iter().enumerate() {
                min[axis] = min[axis].min(coordinate - margin);
                max[axis] = max[axis].max(coordinate + margin);
            }
        }
        [min, max]
    }
}

fn subtract_cells(to: Cell, from: Cell) -> Offset {
    [to.row as isize - from.row as isize, to.col as isize - from.col as isize]
}
