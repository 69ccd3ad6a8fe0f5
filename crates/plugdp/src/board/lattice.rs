//! The adjacency of cells: lattices and periodic boundaries.

use std::str::FromStr;

use plugdp_core::error::{Error, Result, parse_enum_name};

/// The neighbours of the cell `(r, c)`. Each relation also holds in reverse.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("hex".parse(), Ok(Lattice::Hex));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lattice {
    /// `(r, c+1)` and `(r+1, c)`; in a box, the next layer too.
    #[default]
    Square,
    /// Hexagonal cells in columns, the odd columns half a cell higher: six neighbours.
    Hex,
    /// As `Square`, and `(r+1, c+1)`: six neighbours.
    Triangular,
    /// The cells of `Triangular` with `c <= r`, on a board with equal sides.
    Triangle,
    /// `(r, c+1)`, and for odd `c` also `(r+1, c-1)`: three neighbours.
    Honeycomb,
    /// A chess king's moves.
    King,
    /// A chess knight's moves.
    Knight,
}

impl Lattice {
    /// Every lattice, with its name.
    pub const NAMES: [(&str, Self); 7] = [
        ("square", Self::Square),
        ("hex", Self::Hex),
        ("triangular", Self::Triangular),
        ("triangle", Self::Triangle),
        ("honeycomb", Self::Honeycomb),
        ("king", Self::King),
        ("knight", Self::Knight),
    ];

    /// The row, column and layer offsets from a cell in column `col` to its neighbours, one for each edge.
    pub(crate) fn offsets(self, col: usize) -> &'static [[isize; 3]] {
        match (self, col % 2) {
            (Self::Square, _) => &[[0, 1, 0], [1, 0, 0], [0, 0, 1]],
            (Self::Hex, 0) => &[[0, 1, 0], [1, 0, 0], [1, 1, 0], [1, -1, 0]],
            (Self::Hex, _) => &[[0, 1, 0], [1, 0, 0]],
            (Self::Triangular | Self::Triangle, _) => &[[0, 1, 0], [1, 0, 0], [1, 1, 0]],
            (Self::Honeycomb, 0) => &[[0, 1, 0]],
            (Self::Honeycomb, _) => &[[0, 1, 0], [1, -1, 0]],
            (Self::King, _) => &[[0, 1, 0], [1, 0, 0], [1, 1, 0], [1, -1, 0]],
            (Self::Knight, _) => &[[1, 2, 0], [1, -2, 0], [2, 1, 0], [2, -1, 0]],
        }
    }
}

impl FromStr for Lattice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("lattice", name, &Self::NAMES)
    }
}

/// Which boundaries of a board are periodic. Wrapping a side shorter than 3 adds no edge.
///
/// ```
/// # use plugdp::*;
/// assert_eq!(cycle(Board::new(3, 3).wrap(Wrap::Both)).cover().count()?, 48_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// No periodic boundary.
    #[default]
    None,
    /// The last column is adjacent to the first: a cylinder.
    Cols,
    /// The last row is adjacent to the first as well: a torus.
    Both,
}

impl Wrap {
    /// Every wrap, with its name.
    pub const NAMES: [(&str, Self); 3] = [("none", Self::None), ("cols", Self::Cols), ("both", Self::Both)];
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("wrap", name, &Self::NAMES)
    }
}
