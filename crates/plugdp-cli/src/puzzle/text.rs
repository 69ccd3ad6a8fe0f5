//! Draws a puzzle and its solutions with box-drawing characters.

use plugdp::Cell;
use unicode_width::UnicodeWidthStr;

use super::clue::Clue;
use super::genre::Layout;
use super::outcome::{Diagram, Outcome};

/// The fewest columns between two vertices. Two lines separate them, so this makes a cell about square.
const MIN_PITCH: usize = 4;

/// The symbols of the edges that only one diagram has.
const HORIZONTAL_DIFFERENCE: &str = "═";
const VERTICAL_DIFFERENCE: &str = "║";

pub fn render_text(outcome: &Outcome, use_colour: bool) -> String {
    let diagrams = Vec::from_iter(outcome.diagrams.iter().map(|diagram| render_diagram(outcome, diagram)));
    let legend = if diagrams.len() > 1 { "; double lines are where these two differ" } else { "" };
    let mut text = format!("{}\n{}{legend}\n", diagrams.join("\n"), outcome.format_verdict());
    if use_colour {
        for symbol in [HORIZONTAL_DIFFERENCE, VERTICAL_DIFFERENCE] {
            text = text.replace(symbol, &format!("\x1b[1;31m{symbol}\x1b[0m"));
        }
    }
    text
}

fn render_diagram(outcome: &Outcome, diagram: &Diagram) -> String {
    let Outcome { grid, genre, .. } = outcome;
    let has_corners = genre.layout == Layout::Corners;
    let pitch = grid.iter_clues().map(|(_, clue)| clue.to_string().width() + 2).fold(MIN_PITCH, usize::max);
    let find_clue = |cell: Cell| {
        let is_inside = cell.row < grid.row_count && cell.col < grid.col_count;
        is_inside.then(|| grid.get_clue(cell)).filter(|&clue| *clue != Clue::Empty).map(Clue::to_string)
    };
    let mut lines = Vec::new();
    for row in 0..grid.row_count + usize::from(has_corners) {
        let mut vertex_line = String::new();
        let mut gap_line = String::new();
        for col in 0..grid.col_count + usize::from(has_corners) {
            let cell = Cell::from((row, col));
            let select_symbol = |neighbour: (usize, usize), common, difference| {
                let style = diagram.edges.get(&[cell, neighbour.into()]);
                style.map_or(" ", |style| if style.is_difference { difference } else { common })
            };
            let (vertex_clue, face_clue) =
                if has_corners { (None, find_clue(cell)) } else { (find_clue(cell), None) };
            let vertex = vertex_clue.unwrap_or_else(|| select_vertex_symbol(diagram, cell).into());
            vertex_line += &vertex;
            vertex_line +=
                &select_symbol((row, col + 1), "─", HORIZONTAL_DIFFERENCE).repeat(pitch - vertex.width());
            gap_line += select_symbol((row + 1, col), "│", VERTICAL_DIFFERENCE);
            gap_line += &format!("{:^1$}", face_clue.unwrap_or_default(), pitch - 1);
        }
        lines.extend([vertex_line, gap_line]);
    }
    lines.pop();
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn select_vertex_symbol(diagram: &Diagram, cell @ Cell { row, col, .. }: Cell) -> char {
    // A coordinate that wraps is in no edge.
    let neighbours = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    let has_edge = |other: Cell| diagram.edges.contains_key(&[cell.min(other), cell.max(other)]);
    match neighbours.map(Cell::from).map(has_edge) {
        [true, true, _, _] => '│',
        [_, _, true, true] => '─',
        [true, _, true, _] => '┘',
        [true, _, _, true] => '└',
        [_, true, true, _] => '┐',
        [_, true, _, true] => '┌',
        _ if diagram.shaded_cells.contains(&cell) => '■',
        _ => '·',
    }
}
