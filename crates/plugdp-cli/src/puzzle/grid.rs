//! The clues of one puzzle.

use std::iter::successors;

use plugdp::{Board, Cell, Error, Result};

use super::clue::{Clue, Direction};
use super::token::Token;

pub struct Grid<'a> {
    pub row_count: usize,
    pub col_count: usize,
    /// Each clue with its source, in reading order.
    pub cells: Vec<(Clue, Token<'a>)>,
}

impl Grid<'_> {
    pub const MAX_SIDE: usize = 300;

    /// Fails at `token` unless a grid may have `side` rows or columns.
    pub fn check_side(side: usize, token: Token) -> Result<usize> {
        if (1..=Self::MAX_SIDE).contains(&side) {
            return Ok(side);
        }
        Err(token.make_error(format!(
            "a puzzle has from 1 to {} rows and columns, and this has {side}",
            Self::MAX_SIDE
        )))
    }

    /// Each cell with its clue, in reading order.
    pub fn iter_clues(&self) -> impl Iterator<Item = (Cell, &Clue)> {
        let to_cell = |index: usize| (index / self.col_count, index % self.col_count).into();
        self.cells.iter().enumerate().map(move |(index, (clue, _))| (to_cell(index), clue))
    }

    pub fn get_clue(&self, cell: Cell) -> &Clue {
        &self.cells[cell.row * self.col_count + cell.col].0
    }

    /// An input error at the source of `cell`.
    pub fn make_error(&self, cell: Cell, message: String) -> Error {
        self.cells[cell.row * self.col_count + cell.col].1.make_error(message)
    }

    /// The name of a clue in the reason for a contradiction.
    pub fn format_clue_name(&self, cell: Cell) -> String {
        format!("the clue {} at {cell}", self.get_clue(cell))
    }

    /// The cells after `cell` in `direction`, up to the border.
    pub fn iter_ray(&self, cell: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
        let find_next = move |&Cell { row, col, .. }: &Cell| {
            let (row, col) = match direction {
                Direction::Up => (row.checked_sub(1)?, col),
                Direction::Down => (row + 1, col),
                Direction::Left => (row, col.checked_sub(1)?),
                Direction::Right => (row, col + 1),
            };
            (row < self.row_count && col < self.col_count).then(|| (row, col).into())
        };
        successors(Some(cell), find_next).skip(1)
    }

    /// The board of this size, on which the cells whose clue satisfies `is_blocked` are blocked.
    pub fn build_board(&self, is_blocked: impl Fn(&Clue) -> bool) -> Board {
        let blocked_cells = self.iter_clues().filter(|(_, clue)| is_blocked(clue)).map(|(cell, _)| cell);
        blocked_cells.fold(Board::new(self.row_count, self.col_count), Board::block)
    }
}
