//! All that differs between two kinds of puzzle.

use std::str::Chars;

use plugdp::{Problem, Result};

use super::clue::Clue;
use super::grid::Grid;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Lines join the corners of cells.
    Corners,
    /// Lines join the centres of cells.
    Centres,
    /// As `Centres`, and each empty cell without a line is shaded.
    ShadedCentres,
}

pub struct Genre {
    pub name: &'static str,
    /// The rules that it adds to those of the published puzzle: as a command, and in words.
    pub assumption: Option<(&'static str, &'static str)>,
    pub layout: Layout,
    /// The cells that a file may have besides empty ones, for errors.
    pub cell_syntax: &'static str,
    /// Parses a cell of a file, unless it is empty.
    pub parse_clue: fn(&str) -> Option<Clue>,
    /// Whether a number and the next character are one cell, even in a row without separators.
    pub has_arrows: bool,
    /// Its names in a URL.
    pub url_names: &'static [&'static str],
    /// Consumes one code of a URL's data, and returns its cells. `None` means that it is invalid or incomplete.
    pub decode_cells: fn(&mut Chars) -> Option<Vec<Clue>>,
    pub build_problem: fn(&Grid) -> Result<Problem>,
}
