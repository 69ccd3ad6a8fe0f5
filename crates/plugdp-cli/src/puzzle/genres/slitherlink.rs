//! Slitherlink: one loop along the sides of cells. A number counts the sides of its cell that the loop uses.

use std::str::Chars;

use plugdp::{Board, Cell, Constraint, Place, Problem, Result};

use super::codes::decode_empty_run;
use crate::puzzle::clue::Clue;
use crate::puzzle::genre::{Genre, Layout};
use crate::puzzle::grid::Grid;

pub const GENRE: Genre = Genre {
    name: "slitherlink",
    assumption: None,
    layout: Layout::Corners,
    cell_syntax: "a number from 0 to 4",
    parse_clue,
    has_arrows: false,
    url_names: &["slither", "slitherlink"],
    decode_cells,
    build_problem,
};

fn parse_clue(text: &str) -> Option<Clue> {
    match text {
        "?" => Some(Clue::Unknown),
        _ => text.parse().ok().filter(|&number| number <= 4).map(Clue::Number),
    }
}

fn decode_cells(data: &mut Chars) -> Option<Vec<Clue>> {
    match data.next()? {
        '.' => Some(vec![Clue::Unknown]),
        letter @ 'g'..='z' => Some(decode_empty_run(letter, 'g')),
        digit => {
            // The code is the number, plus 5 for each empty cell that follows it.
            let code = digit.to_digit(15)? as usize;
            Some([vec![Clue::Number(code % 5)], vec![Clue::Empty; code / 5]].concat())
        }
    }
}

fn build_problem(grid: &Grid) -> Result<Problem> {
    let constraints = grid.iter_clues().filter_map(|(cell @ Cell { row, col, .. }, clue)| {
        let &Clue::Number(count) = clue else { return None };
        let [a, b, c, d] = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)].map(Place::from);
        Some(
            Constraint::count([], [[a, b], [b, c], [c, d], [d, a]], count).named(grid.format_clue_name(cell)),
        )
    });
    Ok(plugdp::cycle(Board::new(grid.row_count + 1, grid.col_count + 1)).constraints(constraints))
}
