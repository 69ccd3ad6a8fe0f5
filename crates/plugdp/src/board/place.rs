//! References to cells, by coordinates or by corner.

use std::str::FromStr;

use plugdp_core::cell::Cell;
use plugdp_core::error::{Error, Result};

/// A cell, given by its coordinates or as a corner of the board that it is used on.
///
/// ```
/// use plugdp::Place;
/// assert_eq!("2,3".parse(), Ok(Place::from((2, 3))));
/// assert_eq!("top-left".parse(), Ok(Place::TopLeft));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The cell at these coordinates.
    At(Cell),
    /// The first cell of the first row.
    TopLeft,
    /// The last cell of the first row.
    TopRight,
    /// The first cell of the last row.
    BottomLeft,
    /// The last cell of the last row.
    BottomRight,
}

impl<C: Into<Cell>> From<C> for Place {
    fn from(cell: C) -> Self {
        Self::At(cell.into())
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let coordinates =
            text.trim().trim_matches(['(', ')', '[', ']']).split(',').map(|number| number.trim().parse());
        match (coordinates.collect::<Result<Vec<usize>, _>>().as_deref(), &*text.trim().to_lowercase()) {
            (Ok(&[row, col]), _) => Ok((row, col).into()),
            (Ok(&[row, col, layer]), _) => Ok((row, col, layer).into()),
            (_, "top-left") => Ok(Self::TopLeft),
            (_, "top-right") => Ok(Self::TopRight),
            (_, "bottom-left") => Ok(Self::BottomLeft),
            (_, "bottom-right") => Ok(Self::BottomRight),
            _ => Err(Error::input(format!(
                "`{text}` is not a cell; write row,col counted from 0, such as 2,3, or one of \
                 top-left, top-right, bottom-left and bottom-right"
            ))),
        }
    }
}
