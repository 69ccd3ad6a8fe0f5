//! The sides of square and hexagonal cells, through which plugs pass.

use plugdp_core::cell::Cell;
use plugdp_core::graph::Vertex;

use super::lattice::Lattice;
use super::vertex_index::VertexIndex;

/// A side of a cell. A square has the first four, and a hexagon has `Up`, `Down` and the last four.
///
/// ```
/// assert_eq!(plugdp::Side::UpLeft.opposite(), plugdp::Side::DownRight);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the directions")]
pub enum Side {
    Left,
    Right,
    Up,
    Down,
    UpLeft,
    DownRight,
    UpRight,
    DownLeft,
}

impl Side {
    /// Every side, in the order of the discriminants, which pairs opposite sides.
    pub(crate) const ALL: [Self; 8] = {
        use Side::*;
        [Left, Right, Up, Down, UpLeft, DownRight, UpRight, DownLeft]
    };

    /// The same side, as the neighbour has it. [`Side`] has an example.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The row and column offsets of the neighbour, for a cell in column `col`. Odd columns of hexagons are higher.
    fn get_offset(self, col: usize) -> [isize; 2] {
        let upper_row = -((col % 2) as isize);
        match self {
            Self::Left => [0, -1],
            Self::Right => [0, 1],
            Self::Up => [-1, 0],
            Self::Down => [1, 0],
            Self::UpLeft => [upper_row, -1],
            Self::UpRight => [upper_row, 1],
            Self::DownLeft => [upper_row + 1, -1],
            Self::DownRight => [upper_row + 1, 1],
        }
    }
}

impl Lattice {
    /// The sides through which plugs enter a cell, and then as many through which they leave it.
    pub(crate) fn list_sides(self) -> Option<&'static [Side]> {
        use Side::*;
        match self {
            Self::Square => Some(&[Left, Up, Right, Down]),
            Self::Hex => Some(&[UpLeft, Up, UpRight, DownLeft, Down, DownRight]),
            _ => None,
        }
    }
}

impl VertexIndex<'_> {
    /// The open cell beyond `side` of `cell`, if there is one.
    pub fn find_adjacent(&self, cell: Cell, side: Side) -> Option<Vertex> {
        let [row_offset, col_offset] = side.get_offset(cell.col);
        self.find_neighbour([cell.row, cell.col, 0], [row_offset, col_offset, 0])
    }

    /// Whether plugs can pass through `side` of every cell of a line, and return to the first.
    pub fn wraps_through(&self, side: Side) -> bool {
        self.is_periodic(usize::from(!matches!(side, Side::Up | Side::Down)))
    }
}
