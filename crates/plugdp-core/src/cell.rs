//! The coordinates of a cell.

use std::fmt;

/// A cell's coordinates, from 0. Cells sort in row-major order.
///
/// ```
/// # use plugdp::*;
/// assert_eq!(Cell::from((2, 3)), Cell { row: 2, col: 3, layer: 0 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row index, from the top.
    pub row: usize,
    /// The column index, from the left.
    pub col: usize,
    /// The third coordinate, which is 0 on a two-dimensional board.
    pub layer: usize,
}

impl Cell {
    /// The index of the cell among those of a board with these numbers of rows, columns and layers.
    #[doc(hidden)]
    #[inline]
    pub fn to_row_major_index(self, [_, col_count, layer_count]: [usize; 3]) -> usize {
        (self.row * col_count + self.col) * layer_count + self.layer
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col, layer: 0 }
    }
}

impl From<(usize, usize, usize)> for Cell {
    fn from((row, col, layer): (usize, usize, usize)) -> Self {
        Self { row, col, layer }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)?;
        if self.layer > 0 { write!(f, ",{}", self.layer) } else { Ok(()) }
    }
}
