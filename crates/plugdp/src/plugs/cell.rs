//! What a plug function can know about a cell, and the record of what it reads.

use crate::board::{Board, Cell, Side, VertexIndex};
use crate::weight::Weight;

/// The attributes of a cell. A set of attributes is a mask of the associated constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "they are those of `PlugCell`")]
pub struct CellAttributes {
    pub row: usize,
    pub col: usize,
    pub symbol: char,
    pub weight: Weight,
    /// Bit `side` is set if there is an open cell beyond that side.
    pub open_sides: u8,
}

impl CellAttributes {
    /// The attributes of [`Self::open_sides`], which have the same bits in a set.
    pub(super) const SIDES: u16 = 0xff;
    pub(super) const ROW: u16 = 1 << 8;
    pub(super) const COL: u16 = 1 << 9;
    pub(super) const SYMBOL: u16 = 1 << 10;
    pub(super) const WEIGHT: u16 = 1 << 11;

    pub(super) fn new(board: &Board, vertex_index: &VertexIndex, sides: &[Side], cell: Cell) -> Self {
        let open_sides = sides.iter().filter(|&&side| vertex_index.find_adjacent(cell, side).is_some());
        Self {
            row: cell.row,
            col: cell.col,
            symbol: board.symbols.get(&cell).map_or('.', |symbol| symbol.character),
            weight: board.cell_weights().get(cell).unwrap_or_default(),
            open_sides: open_sides.map(|&side| 1 << side as u8).sum(),
        }
    }

    pub(super) fn is_open(&self, side: Side) -> bool {
        self.open_sides >> side as u8 & 1 == 1
    }

    /// A copy in which the attributes outside the set `attributes` have their defaults.
    pub(super) fn project(&self, attributes: u16) -> Self {
        fn select<T: Default>(value: T, bit: u16) -> T {
            if bit == 0 { T::default() } else { value }
        }
        Self {
            row: select(self.row, attributes & Self::ROW),
            col: select(self.col, attributes & Self::COL),
            symbol: select(self.symbol, attributes & Self::SYMBOL),
            weight: select(self.weight, attributes & Self::WEIGHT),
            open_sides: self.open_sides & attributes as u8,
        }
    }

    pub(super) fn to_cell(self) -> Cell {
        (self.row, self.col).into()
    }
}

/// The cell for which a plug function is called. Cells share a call if they agree in all that it reads.
///
/// [`plugs`](crate::plugs()) has an example.
#[derive(Debug)]
pub struct PlugCell {
    attributes: CellAttributes,
    read_attributes: std::cell::Cell<u16>,
}

impl PlugCell {
    #[doc(hidden)]
    pub fn new(attributes: CellAttributes) -> Self {
        Self { attributes, read_attributes: 0.into() }
    }

    /// The set of the attributes that have been read.
    #[doc(hidden)]
    pub fn get_read_attributes(&self) -> u16 {
        self.read_attributes.get()
    }

    fn read(&self, attribute: u16) -> &CellAttributes {
        self.read_attributes.update(|attributes| attributes | attribute);
        &self.attributes
    }

    /// The row, from 0.
    pub fn row(&self) -> usize {
        self.read(CellAttributes::ROW).row
    }

    /// The column, from 0.
    pub fn col(&self) -> usize {
        self.read(CellAttributes::COL).col
    }

    /// The [symbol](Board::symbol), which is `.` by default.
    pub fn symbol(&self) -> char {
        self.read(CellAttributes::SYMBOL).symbol
    }

    /// The [weight](Board::weight), which is 0 by default.
    pub fn weight(&self) -> Weight {
        self.read(CellAttributes::WEIGHT).weight
    }

    /// Whether there is an open cell beyond `side`, so that a plug other than 0 can pass.
    pub fn has_neighbour(&self, side: Side) -> bool {
        self.read(1 << side as u16).is_open(side)
    }
}
