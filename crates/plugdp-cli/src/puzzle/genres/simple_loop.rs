//! Simple Loop: one loop through every cell that is not blocked.

use super::codes::take_packed_cells;
use crate::puzzle::clue::Clue;
use crate::puzzle::genre::{Genre, Layout};

pub const GENRE: Genre = Genre {
    name: "simple-loop",
    assumption: None,
    layout: Layout::Centres,
    cell_syntax: "`#` for a blocked cell",
    parse_clue: |text| matches!(text, "#" | "x" | "X" | "*" | "■" | "█").then_some(Clue::Blocked),
    has_arrows: false,
    url_names: &["simpleloop"],
    decode_cells: |data| take_packed_cells(data, &[Clue::Empty, Clue::Blocked], 5),
    build_problem: |grid| Ok(plugdp::cycle(grid.build_board(|clue| *clue == Clue::Blocked)).cover()),
};
