//! A parsed grid of symbols or numbers, and its conversion to a board.

use plugdp::Board;

pub struct Grid<T> {
    pub rows: usize,
    pub cols: usize,
    /// In row-major order.
    pub values: Vec<T>,
}

impl<T: Copy + PartialEq> Grid<T> {
    fn iter(&self) -> impl Iterator<Item = ((usize, usize), T)> {
        self.values.iter().enumerate().map(|(index, &value)| ((index / self.cols, index % self.cols), value))
    }

    pub fn find_cells(&self, target: T) -> impl Iterator<Item = (usize, usize)> {
        self.iter().filter(move |&(_, value)| value == target).map(|(cell, _)| cell)
    }

    pub fn to_board(&self, blocked_value: T) -> Board {
        self.find_cells(blocked_value).fold(Board::new(self.rows, self.cols), Board::block)
    }
}

impl Grid<i64> {
    pub fn to_weighted_board(&self) -> Board {
        self.iter().fold(Board::new(self.rows, self.cols), |board, (cell, weight)| board.weight(cell, weight))
    }
}
