//! Solutions in SVG, and the board beneath them.

use foldhash::{HashMap, HashSet};

use super::markup::{
    BACKGROUND_COLOUR, BLOCKED_COLOUR, GRID_COLOUR, PALETTE, Point, Stroke, TEXT_COLOUR, WHITE,
    format_cell_label, format_circle, format_document, format_label, format_segments, format_square,
};
use super::picture::Picture;
use crate::board::{Cell, Lattice};
use crate::family::descriptor::{CellMarker, SolutionKind};
use crate::solution::Solution;

const CAPTION_HEIGHT: f64 = 0.7;

/// The ratio of width to height that a document of many solutions approximates.
const TARGET_ASPECT_RATIO: f64 = 3.0;

/// The side of a tile's cell, which leaves a gap between tiles.
const TILE_CELL_SIDE: f64 = 0.86;

impl Picture {
    /// Renders solutions side by side, as an SVG document. On a board with weights, each has its weight below it.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.svg(&tours.list(1)?).starts_with("<svg"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn svg(&self, solutions: &[Solution]) -> String {
        let has_captions = self.board.is_weighted();
        let [min, max] = self.compute_bounding_box();
        let width = max[0] - min[0];
        let height = max[1] - min[1] + if has_captions { CAPTION_HEIGHT } else { 0.0 };
        let panel_count = solutions.len().max(1);
        let ideal_column_count =
            (panel_count as f64 * TARGET_ASPECT_RATIO * height / width).sqrt().ceil() as usize;
        let row_count = panel_count.div_ceil(ideal_column_count.clamp(1, panel_count));
        let column_count = panel_count.div_ceil(row_count);

        let mut body = String::new();
        for (index, solution) in solutions.iter().enumerate() {
            let x = (index % column_count) as f64 * width - min[0];
            let y = (index / column_count) as f64 * height - min[1];
            body += &format!("<g transform=\"translate({x:.3} {y:.3})\">\n{}", self.draw_solution(solution));
            if has_captions {
                let centre = [(min[0] + max[0]) / 2.0, max[1] + 0.1];
                body += &format_label(centre, 0.45, TEXT_COLOUR, &solution.weight.to_string());
            }
            body += "</g>\n";
        }
        format_document([column_count as f64 * width, row_count as f64 * height], &body)
    }

    fn draw_solution(&self, solution: &Solution) -> String {
        if let Some(graph) = self.board.graph() {
            let colours = self.assign_colours(solution);
            let get_stroke = |id| colours.edges.get(&id).map(|&colour| Stroke::new(colour, 0.13));
            let get_fill = |cell| colours.cells.get(&cell).map(|&colour| colour.into());
            return self.draw_graph(graph, get_stroke, get_fill) + &self.draw_color_labels(solution, 0.22);
        }
        let palette_indices = self.assign_palette_indices(solution);
        let mut body = self.draw_background(|cell| match palette_indices.get(&cell) {
            Some(&index) if self.fills_cells() => PALETTE[index].into(),
            _ => BACKGROUND_COLOUR.into(),
        });
        body += &if self.solution_kind == SolutionKind::Partition && self.fills_cells() {
            self.draw_borders(solution)
        } else {
            self.draw_solution_edges(solution, &palette_indices)
        };
        body += &if self.has_square_tiles() {
            self.draw_tile_cells(solution, &palette_indices)
        } else {
            self.draw_markers(solution, &palette_indices)
        };
        body += &self.draw_color_labels(solution, 0.4);
        if solution.colors.is_empty() { body + &self.draw_labels(&palette_indices) } else { body }
    }

    /// Whether the polygon of each cell of a solution is filled. The sets of a knight's partition are scattered, so
    /// their edges are drawn instead.
    fn fills_cells(&self) -> bool {
        let is_scattered = self.solution_kind == SolutionKind::Partition && self.lattice() == Lattice::Knight;
        self.cell_marker == CellMarker::Fill && self.has_polygon_cells() && !is_scattered
    }

    fn draw_solution_edges(&self, solution: &Solution, palette_indices: &HashMap<Cell, usize>) -> String {
        let line_cap = if self.has_square_tiles() { "butt" } else { "round" };
        let mut body = String::new();
        for (index, colour) in PALETTE.into_iter().enumerate() {
            let edges = Vec::from_iter(
                solution.edges.iter().copied().filter(|edge| palette_indices[&edge[0]] == index),
            );
            body += &self.draw_edges(&edges, Stroke::new(colour, self.edge_width()), line_cap);
        }
        body
    }

    /// The sides of all open cells, except those that an edge of `solution` crosses.
    fn draw_borders(&self, solution: &Solution) -> String {
        // A side is identified by its midpoint. Square cells have theirs at multiples of 1/2 and hexagons at multiples
        // of 1/4 and √3/4, so a rounding error cannot change the key.
        let to_key =
            |[a, b]: [Point; 2]| [0, 1].map(|axis| (a[axis].midpoint(b[axis]) * 4.0 + 0.001).floor() as i64);
        let half_edges = solution.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let mut omitted_sides = HashSet::from_iter(half_edges.map(|edge| {
            to_key(
                [[0, 0], self.find_edge_offset(edge)]
                    .map(|offset| self.compute_offset_centre(edge[0], offset)),
            )
        }));
        let sides = self.open_cells.iter().flat_map(|&cell| {
            let corners = Vec::from_iter(self.compute_corners(cell));
            (0..corners.len()).map(move |index| [corners[index], corners[(index + 1) % corners.len()]])
        });
        let borders = sides.filter(|&side| omitted_sides.insert(to_key(side)));
        format_segments(borders, Stroke::new(TEXT_COLOUR, 0.07), "round")
    }

    /// The circles on the cells of `solution`, and on the lone cells that are its components.
    fn draw_markers(&self, solution: &Solution, palette_indices: &HashMap<Cell, usize>) -> String {
        let radius = self.choose_marker_radius(solution);
        let draw = |cell: &Cell, radius| {
            format_circle(self.compute_centre(*cell), radius, PALETTE[palette_indices[cell]], "none")
        };
        let used_cells = solution.cells.iter().filter_map(|cell| Some(draw(cell, radius?)));
        let lone_cells = self.list_unused_components(solution);
        used_cells.chain(lone_cells.iter().map(|cell| draw(cell, radius.unwrap_or(0.16)))).collect()
    }

    fn draw_color_labels(&self, solution: &Solution, size: f64) -> String {
        let draw =
            |(cell, label): (Cell, String)| format_label(self.compute_centre(cell), size, WHITE, &label);
        self.iter_labels(solution).map(draw).collect()
    }

    fn edge_width(&self) -> f64 {
        match self.lattice() {
            _ if self.has_square_tiles() => TILE_CELL_SIDE,
            Lattice::Knight => 0.09,
            lattice if lattice != Lattice::King && self.solution_kind == SolutionKind::Tiles => 0.5,
            _ => 0.22,
        }
    }

    /// The radius of the circle on each cell of `solution`, or `None` if the fill or the edges show the cells.
    fn choose_marker_radius(&self, solution: &Solution) -> Option<f64> {
        match self.cell_marker {
            _ if self.fills_cells() => None,
            CellMarker::LargeDot | CellMarker::Fill => Some(0.34),
            _ if !self.board.cell_weights().is_empty() => Some(0.33),
            _ if solution.edges.is_empty() || self.solution_kind == SolutionKind::Tiles => {
                Some(self.edge_width().max(0.4) / 2.0)
            }
            marker if marker == CellMarker::SmallDot || self.lattice() == Lattice::Knight => Some(0.16),
            _ => None,
        }
    }

    fn draw_tile_cells(&self, solution: &Solution, palette_indices: &HashMap<Cell, usize>) -> String {
        let edges = HashSet::from_iter(solution.edges.iter().copied());
        let draw_cell = |&cell: &Cell| {
            let [right, below, diagonal] =
                [(0, 1), (1, 0), (1, 1)].map(|(down, right)| Cell::from((cell.row + down, cell.col + right)));
            // A 2x2 block of one tile is drawn whole, or its centre would be a hole.
            let starts_block =
                [[cell, right], [cell, below], [right, diagonal]].iter().all(|edge| edges.contains(edge));
            let extension = if starts_block { 1.0 } else { 0.0 };
            format_square(
                self.compute_centre(cell),
                TILE_CELL_SIDE,
                extension,
                PALETTE[palette_indices[&cell]],
            )
        };
        solution.cells.iter().map(draw_cell).collect()
    }

    /// The terminals, the roots and the weights. A weight replaces the name of a terminal or a root.
    fn draw_labels(&self, palette_indices: &HashMap<Cell, usize>) -> String {
        let cell_weights = self.board.cell_weights();
        let mut body = String::new();
        let terminals = self.terminals.iter();
        let terminals =
            terminals.map(|(cell, (name, index))| (cell, &name[..], PALETTE[index % PALETTE.len()], 0.38));
        let roots = self.roots.iter().map(|cell| (cell, "R", TEXT_COLOUR, 0.28));
        for (&cell, name, fill, radius) in terminals.chain(roots) {
            body += &format_circle(self.compute_centre(cell), radius, fill, WHITE);
            if cell_weights.is_empty() {
                body += &format_cell_label(self.compute_centre(cell), WHITE, name);
            }
        }
        for (cell, weight) in cell_weights.iter() {
            let fill = if palette_indices.contains_key(&cell) || self.roots.contains(&cell) {
                WHITE
            } else {
                "#666"
            };
            body += &format_cell_label(self.compute_centre(cell), fill, &weight.to_string());
        }
        for (&edge, weight) in self.board.edge_weights() {
            let [from, to] = self.compute_segments(edge)[0];
            let centre = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
            body += &format_label(centre, 0.22, TEXT_COLOUR, &weight.to_string());
        }
        body
    }

    /// The board: a polygon for each cell, or else the vertices and edges of the lattice.
    pub(super) fn draw_background(&self, get_fill: impl Fn(Cell) -> String) -> String {
        let mut body = String::new();
        for (cell, is_open) in self.iter_cells() {
            body += &if self.has_polygon_cells() {
                let fill = if is_open { get_fill(cell) } else { BLOCKED_COLOUR.into() };
                let points =
                    Vec::from_iter(self.compute_corners(cell).map(|[x, y]| format!("{x:.3},{y:.3}")))
                        .join(" ");
                format!(
                    "<polygon points=\"{points}\" fill=\"{fill}\" stroke=\"{GRID_COLOUR}\" \
                     stroke-width=\"0.025\"/>\n"
                )
            } else if is_open {
                format_circle(self.compute_centre(cell), 0.07, GRID_COLOUR, "none")
            } else {
                format_square(self.compute_centre(cell), 0.3, 0.0, BLOCKED_COLOUR)
            };
        }
        if !self.has_polygon_cells() {
            body += &self.draw_edges(self.get_edges(), Stroke::new(GRID_COLOUR, 0.03), "round");
        }
        body
    }

    pub(super) fn draw_edges(&self, edges: &[[Cell; 2]], stroke: Stroke, line_cap: &str) -> String {
        format_segments(edges.iter().flat_map(|&edge| self.compute_segments(edge)), stroke, line_cap)
    }
}
