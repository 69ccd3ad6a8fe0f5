//! Solutions and marginals in box-drawing characters.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use super::canvas::{Canvas, CanvasPosition};
use super::geometry::Offset;
use super::heat_scale::to_percentage;
use super::picture::Picture;
use super::{graph_text, markup};
use crate::board::{Cell, Lattice};
use crate::family::descriptor::SolutionKind;
use crate::solution::{Heat, Solution};

/// Terminal colours that are legible on both light and dark backgrounds.
const PALETTE: [u8; markup::PALETTE.len()] = [33, 208, 34, 196, 135, 178, 37, 205, 106, 130];
const GREY: Option<u8> = Some(244);
const HEAT_PALETTE: [u8; 6] = [244, 33, 37, 178, 208, 196];

/// The number of columns from one cell to the next, unless its label needs more.
const DEFAULT_PITCH: isize = 4;

impl Picture {
    /// Renders a solution as lines of text, with ANSI colour codes if `colour`.
    ///
    /// Where an edge cannot be drawn, as for a knight's move, a path or cycle has its cells numbered, and any
    /// other solution has such edges listed below it. Polycubes are numbered, layer beside layer, and so
    /// are the sets of a partition of any board but a square grid. A root is `R`, or `r` if a set of cells omits it.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.text(&tours.list(1)?[0], false).starts_with("┌───┐"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn text(&self, solution: &Solution, colour: bool) -> String {
        if let Some(graph) = self.board.graph() {
            return graph_text::format_solution(self, graph, solution);
        }
        let has_regions = matches!(self.solution_kind, SolutionKind::Tiles | SolutionKind::Partition);
        // Choosing colours takes longer than drawing.
        let palette_indices = if colour { self.assign_palette_indices(solution) } else { HashMap::default() };
        if has_regions && self.is_square_grid() {
            let mut canvas = self.draw_outlines(solution);
            self.fill_regions(&mut canvas, &palette_indices);
            for &root in &self.roots {
                canvas.write_text(self.locate_cell(root, DEFAULT_PITCH), "R", None);
            }
            return canvas.render(colour);
        }
        let get_colour = |cell: Cell| palette_indices.get(&cell).map(|&index| PALETTE[index]);
        let has_polycubes = self.sides()[2] > 1 && solution.tiles.iter().any(|tile| tile.len() > 2);
        if has_polycubes || self.solution_kind == SolutionKind::Partition {
            return self.draw_component_numbers(solution, get_colour).render(colour);
        }
        let is_numbered = self.solution_kind == SolutionKind::SinglePath
            && !solution.edges.iter().all(|&edge| self.can_draw(edge));
        let pitch = if is_numbered {
            DEFAULT_PITCH.max(solution.cells.len().ilog10() as isize / 2 * 2 + 2)
        } else {
            DEFAULT_PITCH
        };
        let mut canvas = self.create_canvas(pitch);
        let mut undrawn_edges = String::new();
        for &[a, b] in &solution.edges {
            if self.can_draw([a, b]) {
                self.draw_half_edge(&mut canvas, [a, b], pitch, get_colour(a));
                self.draw_half_edge(&mut canvas, [b, a], pitch, get_colour(b));
            } else if !is_numbered {
                let _ = write!(undrawn_edges, "  {a}-{b}");
            }
        }
        let used_cells = HashSet::from_iter(&solution.cells);
        for (cell, is_open) in self.iter_cells() {
            let position = self.locate_cell(cell, pitch);
            let cell_colour = get_colour(cell);
            if let Some((name, _)) = self.terminals.get(&cell) {
                canvas.write_text(position, name, cell_colour);
            } else if self.roots.contains(&cell) {
                let is_omitted = self.solution_kind == SolutionKind::Vertices && !used_cells.contains(&cell);
                canvas.write_text(position, if is_omitted { "r" } else { "R" }, cell_colour);
            } else if !is_open {
                canvas.write_text(position, "█", GREY);
            } else if !used_cells.contains(&cell) {
                canvas.write_text(position, "·", GREY);
            } else if canvas.count_directions(position) < 2 || self.lattice() != Lattice::Square {
                canvas.write_text(position, "●", cell_colour);
            }
        }
        for (cell, label) in self.iter_labels(solution) {
            canvas.write_text(self.locate_cell(cell, pitch), &label, get_colour(cell));
        }
        if is_numbered {
            for (number, &cell) in (1..).zip(&solution.cells) {
                canvas.write_text(self.locate_cell(cell, pitch), &number.to_string(), get_colour(cell));
            }
        }
        let picture = canvas.render(colour);
        if undrawn_edges.is_empty() { picture } else { format!("{picture}edges not drawn:{undrawn_edges}\n") }
    }

    /// Renders the marginals as percentages: each cell's in brackets, and each edge's between its cells, or else listed below.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.heat_text(&tours.heat()?.unwrap(), false).starts_with("[100]"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn heat_text(&self, heat: &Heat, colour: bool) -> String {
        if let Some(graph) = self.board.graph() {
            return graph_text::format_heat(graph, heat);
        }
        let get_colour =
            |marginal: f64| Some(HEAT_PALETTE[(marginal * (HEAT_PALETTE.len() - 1) as f64).ceil() as usize]);
        let pitch = if heat.edges.is_empty() { 6 } else { 10 };
        let mut canvas = self.create_canvas(pitch);
        for (cell, _) in self.iter_cells().filter(|&(_, is_open)| !is_open) {
            canvas.write_text(self.locate_cell(cell, pitch), "█████", GREY);
        }
        for &(cell, marginal) in &heat.cells {
            let label = format!("[{:>3}]", to_percentage(marginal));
            canvas.write_text(self.locate_cell(cell, pitch), &label, get_colour(marginal));
        }
        let mut undrawn_edges = String::new();
        for &(edge, marginal) in &heat.edges {
            let percentage = to_percentage(marginal);
            // Two diagonals of the king lattice share their midpoint.
            let is_crossed = self.lattice() == Lattice::King && !self.find_edge_offset(edge).contains(&0);
            if self.can_draw(edge) && !is_crossed {
                canvas.write_text(
                    self.locate_midpoint(edge, pitch),
                    &format!("{percentage:>3}"),
                    get_colour(marginal),
                );
            } else {
                let _ = writeln!(undrawn_edges, "{}-{} {percentage}", edge[0], edge[1]);
            }
        }
        canvas.render(colour) + &undrawn_edges
    }

    /// A canvas on which cells are `pitch` columns apart.
    fn create_canvas(&self, pitch: isize) -> Canvas {
        let [rows, cols, layers] = self.sides();
        let [max_row, _] = self.locate_cell((rows - 1, 0).into(), pitch);
        let [_, max_col] = self.locate_cell((0, cols - 1, layers - 1).into(), pitch);
        Canvas::new([max_row, max_col])
    }

    fn locate_cell(&self, cell: Cell, pitch: isize) -> CanvasPosition {
        self.locate_offset_cell(cell, [0, 0], pitch)
    }

    /// The position of the cell at `offset` from `cell`. Layers are side by side.
    fn locate_offset_cell(&self, cell: Cell, offset: Offset, pitch: isize) -> CanvasPosition {
        let row = cell.row as isize + offset[0];
        let col = cell.col as isize + offset[1];
        let canvas_row =
            if self.lattice() == Lattice::Hex { 4 * row - 2 * col.rem_euclid(2) } else { 2 * row };
        [canvas_row, pitch * (col + (cell.layer * (self.sides()[1] + 1)) as isize)]
    }

    /// Halfway from `edge[0]` towards `edge[1]`. Across a periodic boundary, that is just off the board.
    fn locate_midpoint(&self, edge: [Cell; 2], pitch: isize) -> CanvasPosition {
        let from = self.locate_cell(edge[0], pitch);
        let to = self.locate_offset_cell(edge[0], self.find_edge_offset(edge), pitch);
        [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]
    }

    fn can_draw(&self, edge: [Cell; 2]) -> bool {
        self.lattice() != Lattice::Knight && edge[0].layer == edge[1].layer
    }

    /// Draws from `edge[0]` to the midpoint.
    fn draw_half_edge(&self, canvas: &mut Canvas, edge: [Cell; 2], pitch: isize, colour: Option<u8>) {
        let start = self.locate_cell(edge[0], pitch);
        let midpoint = self.locate_midpoint(edge, pitch);
        match (midpoint[0] - start[0]) * (midpoint[1] - start[1]) {
            0 => canvas.draw_line(start, midpoint, colour),
            1.. => canvas.write_text(midpoint, "╲", colour),
            _ => canvas.write_text(midpoint, "╱", colour),
        }
    }

    /// Draws the sides of all cells, except those that an edge of `solution` crosses.
    fn draw_outlines(&self, solution: &Solution) -> Canvas {
        let mut canvas = self.create_canvas(DEFAULT_PITCH);
        for (cell, is_open) in self.iter_cells() {
            let [row, col] = self.locate_cell(cell, DEFAULT_PITCH);
            let corners = [[row - 1, col - 2], [row - 1, col + 2], [row + 1, col + 2], [row + 1, col - 2]];
            for index in 0..4 {
                canvas.draw_line(corners[index], corners[(index + 1) % 4], None);
            }
            if !is_open {
                canvas.write_text([row, col], "███", GREY);
            }
        }
        // An edge that crosses a periodic boundary has a midpoint on each side of the board.
        for edge in solution.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let [row, col] = self.locate_midpoint(edge, DEFAULT_PITCH);
            if edge[0].row == edge[1].row {
                canvas.erase_line([row - 1, col], [row + 1, col]);
            } else {
                canvas.erase_line([row, col - 2], [row, col + 2]);
            }
        }
        canvas
    }

    /// Writes on each cell the number of its component, where an outline cannot show that.
    fn draw_component_numbers(&self, solution: &Solution, get_colour: impl Fn(Cell) -> Option<u8>) -> Canvas {
        let components = self.find_components(solution);
        let label_len = components.len().max(1).ilog10() as isize + if self.roots.is_empty() { 1 } else { 2 };
        let pitch = DEFAULT_PITCH.max(label_len + 1);
        let mut canvas = self.create_canvas(pitch);
        for (cell, _) in self.iter_cells().filter(|&(_, is_open)| !is_open) {
            canvas.write_text(self.locate_cell(cell, pitch), "█", GREY);
        }
        for (number, component) in (1..).zip(&components) {
            for &cell in component {
                let prefix = if self.roots.contains(&cell) { "R" } else { "" };
                canvas.write_text(
                    self.locate_cell(cell, pitch),
                    &format!("{prefix}{number}"),
                    get_colour(cell),
                );
            }
        }
        canvas
    }

    /// Fills each cell of `palette_indices` up to the outlines.
    fn fill_regions(&self, canvas: &mut Canvas, palette_indices: &HashMap<Cell, usize>) {
        for cell in &self.open_cells {
            let Some(&index) = palette_indices.get(cell) else { continue };
            let [row, col] = self.locate_cell(*cell, DEFAULT_PITCH);
            for down in -1..=1 {
                for right in -2..=2 {
                    canvas.fill_if_blank([row + down, col + right], PALETTE[index]);
                }
            }
        }
    }
}
