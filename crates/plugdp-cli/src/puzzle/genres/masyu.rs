//! Masyu: one loop through every pearl. It goes straight through a white pearl, and turns in the cell before or after.
//! It turns on a black pearl, and goes straight through the cells before and after.

use plugdp::{Cell, Constraint, Place, Problem, Result};

use super::codes::take_packed_cells;
use crate::puzzle::clue::{Clue, Direction};
use crate::puzzle::genre::{Genre, Layout};
use crate::puzzle::grid::Grid;

pub const GENRE: Genre = Genre {
    name: "masyu",
    assumption: None,
    layout: Layout::Centres,
    cell_syntax: "`w` for a white pearl, `b` for a black pearl",
    parse_clue,
    has_arrows: false,
    url_names: &["mashu", "masyu", "pearl"],
    decode_cells: |data| take_packed_cells(data, &[Clue::Empty, Clue::WhitePearl, Clue::BlackPearl], 3),
    build_problem,
};

fn parse_clue(text: &str) -> Option<Clue> {
    match text {
        "w" | "W" | "o" | "O" | "○" | "⚪" => Some(Clue::WhitePearl),
        "b" | "B" | "*" | "●" | "⚫" => Some(Clue::BlackPearl),
        _ => None,
    }
}

fn build_problem(grid: &Grid) -> Result<Problem> {
    let pearls = grid.iter_clues().filter(|&(_, clue)| *clue != Clue::Empty);
    let constraints = pearls.map(|(cell, _)| build_pearl_constraint(grid, cell));
    Ok(plugdp::cycle(grid.build_board(|_| false)).constraints(constraints))
}

/// A table on the first two edges in each direction from `pearl`.
fn build_pearl_constraint(grid: &Grid, pearl: Cell) -> Constraint {
    let mut edges = Vec::new();
    let arms = Direction::ALL.map(|direction| {
        let cells = Vec::from_iter([pearl].into_iter().chain(grid.iter_ray(pearl, direction).take(2)));
        let first_index = edges.len();
        edges.extend(cells.array_windows().map(|edge: &[Cell; 2]| edge.map(Place::from)));
        first_index..edges.len()
    });
    let rows = (0..1_usize << edges.len()).map(|bits| format!("{bits:0width$b}", width = edges.len()));
    let allowed_rows = Vec::from_iter(rows.filter(|row| {
        let measure_arm =
            |arm| row.get(arm).map_or(0, |digits: &str| digits.find('0').unwrap_or(digits.len()));
        is_allowed(grid.get_clue(pearl), arms.clone().map(measure_arm))
    }));
    let name = grid.format_clue_name(pearl);
    if edges.is_empty() {
        return Constraint::count([pearl.into()], [], 1).named(name);
    }
    Constraint::allowed([], edges, allowed_rows).named(name)
}

/// `arm_lens` has the number of straight edges from `pearl`, up to 2, in each of [`Direction::ALL`].
fn is_allowed(pearl: &Clue, arm_lens: [usize; 4]) -> bool {
    match (pearl, arm_lens) {
        (Clue::WhitePearl, [a, b, 0, 0] | [0, 0, a, b]) => a.min(b) == 1,
        (Clue::BlackPearl, [2, 0, a, b] | [0, 2, a, b]) => matches!([a, b], [2, 0] | [0, 2]),
        _ => false,
    }
}
