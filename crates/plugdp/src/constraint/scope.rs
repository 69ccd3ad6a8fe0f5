//! The scopes of [`Problem::each`](crate::Problem::each).

use std::fmt;
use std::str::FromStr;

use plugdp_core::constraint::CountRange;
use plugdp_core::error::{Cause, Error, Parameter, Result};

/// What [`Problem::each`](crate::Problem::each) counts, and where.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("2x3".parse(), Ok(Scope::Window(2, 3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The used edges of each open cell.
    Degree,
    /// The used edges of each unit face of the lattice whose cells are all open.
    Face,
    /// The used cells among each open cell and its neighbours.
    Neighborhood,
    /// The used cells in each window of this many rows and columns that has an open cell.
    Window(usize, usize),
    /// The used cells in each row that has an open cell.
    Row,
    /// The used cells in each column that has an open cell.
    Col,
    /// For `tiling`: the tiles of each shape.
    Tile,
}

impl Scope {
    const NAMES: [(&str, Self); 6] = [
        ("degree", Self::Degree),
        ("face", Self::Face),
        ("neighborhood", Self::Neighborhood),
        ("row", Self::Row),
        ("col", Self::Col),
        ("tile", Self::Tile),
    ];

    /// The most lines along `axis` between two cells of one constraint, in units of the longest edge. It is `None` if a
    /// constraint spans the board.
    pub(crate) fn get_span(self, axis: usize) -> Option<usize> {
        match (self, axis) {
            (Self::Row, 1) | (Self::Col, 0) | (Self::Tile, _) => None,
            (Self::Window(len, _), 0) | (Self::Window(_, len), 1) => Some(len),
            _ => Some(3),
        }
    }
}

impl FromStr for Scope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let name = name.replace("neighbourhood", "neighborhood").replace("column", "col");
        let named_scope =
            Self::NAMES.iter().find(|(candidate, _)| *candidate == name).map(|&(_, scope)| scope);
        let parse_side = |side: &str| side.parse().ok().filter(|&side| side > 0);
        let parse_window = || {
            name.split_once('x')
                .and_then(|(rows, cols)| Some(Self::Window(parse_side(rows)?, parse_side(cols)?)))
        };
        named_scope.or_else(parse_window).ok_or_else(|| {
            let names = Self::NAMES.map(|(name, _)| name).join(", ");
            Error::input(format!("unknown scope `{text}`; use one of {names}, or a window such as 2x2"))
        })
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Window(row_count, col_count) => write!(f, "{row_count}x{col_count}"),
            _ => {
                f.write_str(Self::NAMES.iter().find(|(_, scope)| scope == self).map_or("", |(name, _)| name))
            }
        }
    }
}

/// Parses `SCOPE=RANGE`.
pub fn parse_each(text: &str) -> Result<(Scope, CountRange)> {
    let parse = || {
        let (scope, range) = text.split_once('=').ok_or_else(|| {
            Error::input(format!("`{text}` has no range; write SCOPE=RANGE, such as degree=..3"))
        })?;
        Ok((scope.parse()?, range.parse()?))
    };
    parse().map_err(|error: Error| error.with_cause(Cause::InvalidValue(Parameter::Each)))
}
