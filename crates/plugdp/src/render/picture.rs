//! The data that all renderers share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use plugdp_core::error::{Parameter, Result};
use plugdp_core::graph::Vertex;

use super::graph_layout::compute_layout;
use super::markup::Point;
use crate::board::{Board, Cell, Lattice, VertexIndex};
use crate::component_finder::ComponentFinder;
use crate::family::descriptor::{CellMarker, SolutionKind};
use crate::family::route::Route;
use crate::problem::{Model, Problem};
use crate::solution::Solution;

/// Renders the solutions and marginals of one problem. [`Problem::picture`] creates one.
///
/// ```
/// let problem = plugdp::cycle(plugdp::Board::new(2, 3)).cover();
/// let solution = &problem.list(1)?[0];
/// assert_eq!(problem.picture()?.text(solution, false), "┌───────┐\n│       │\n└───────┘\n");
/// # Ok::<(), plugdp::Error>(())
/// ```
pub struct Picture {
    pub(super) solution_kind: SolutionKind,
    pub(super) cell_marker: CellMarker,
    pub(super) board: Board,
    pub(super) is_directed: bool,
    /// The open cells, in reading order.
    pub(super) open_cells: Vec<Cell>,
    /// Most pictures need none of these.
    edges: OnceLock<Vec<[Cell; 2]>>,
    /// The position of each vertex of a graph.
    pub(super) vertex_points: Vec<Point>,
    /// The name of each terminal, stop or possible end of a path, and the index of its pair.
    pub(super) terminals: BTreeMap<Cell, (String, usize)>,
    pub(super) roots: BTreeSet<Cell>,
    /// Whether the family has options on components, so that a picture tells them apart.
    pub(super) shows_components: bool,
    pub(super) finder: ComponentFinder,
    /// The text of each color from 1, unless colors are shown as numbers.
    labels: Vec<String>,
}

impl Problem {
    /// Creates the renderer for this problem's solutions and marginals.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert_eq!(tours.picture()?.text(&tours.list(1)?[0], false).lines().count(), 3);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board or an option is invalid.
    pub fn picture(&self) -> Result<Picture> {
        let model = Model::new(self)?;
        let open_cells = model.vertex_index.list_cells();
        let terminals = list_named_vertices(&model).map(|(vertex, name)| (open_cells[vertex as usize], name));
        let roots = self.options.root.iter().map(|&root| model.board.resolve_place(root, "the root"));
        let descriptor = model.family.descriptor();
        Ok(Picture {
            labels: model.tabulation.as_ref().map_or_default(|tabulation| tabulation.labels.clone()),
            roots: roots.collect::<Result<_>>()?,
            shows_components: descriptor.accepts(Parameter::Components),
            finder: ComponentFinder::new(&model.as_view(), descriptor),
            vertex_points: model.board.graph().map(compute_layout).unwrap_or_default(),
            solution_kind: model.solution_kind(),
            cell_marker: descriptor.cell_marker,
            board: model.board.clone(),
            is_directed: model.graph.is_directed,
            terminals: terminals.collect(),
            edges: OnceLock::new(),
            open_cells,
        })
    }
}

/// The entries of [`Picture::terminals`], by vertex. A later entry for a vertex replaces an earlier one.
fn list_named_vertices<'a>(model: &'a Model) -> impl Iterator<Item = (Vertex, (String, usize))> + 'a {
    let Route { starts, ends, stops } = &model.route;
    let ends = ends.iter().map(|&vertex| (vertex, "E".into()));
    let starts = starts.iter().map(|&vertex| (vertex, "S".into()));
    let stops = stops.iter().zip(1..).map(|(&vertex, number)| (vertex, format!("{number}")));
    let paired = model.terminals[..2 * model.options.pairs.len()].iter().enumerate();
    let paired =
        paired.map(|(index, &vertex)| (vertex, (model.board.format_pair_name(index / 2), index / 2)));
    ends.chain(starts).chain(stops).map(|(vertex, name)| (vertex, (name, 0))).chain(paired)
}

impl Picture {
    /// As [`Solution::components`], also for a solution of this problem that was rebuilt from its fields.
    #[doc(hidden)]
    pub fn find_components(&self, solution: &Solution) -> Vec<Vec<Cell>> {
        solution.collect_components(&self.finder)
    }

    /// A board's edges in ascending order, and a graph's by their IDs.
    pub(super) fn get_edges(&self) -> &[[Cell; 2]] {
        let list_edges =
            || VertexIndex::new(&self.board).expect("`picture` validated the board").list_cell_edges();
        self.edges.get_or_init(list_edges)
    }

    /// The cells that `solution` does not use, if each of them is a component.
    pub(super) fn list_unused_components(&self, solution: &Solution) -> Vec<Cell> {
        if !self.finder.includes_unused_cells {
            return Vec::new();
        }
        let mut used_cells = solution.cells.iter().peekable();
        self.open_cells.iter().filter(|cell| used_cells.next_if_eq(cell).is_none()).copied().collect()
    }

    /// Each cell of `solution` that has a color, with the text that shows it.
    pub(super) fn iter_labels<'a>(
        &'a self,
        solution: &'a Solution,
    ) -> impl Iterator<Item = (Cell, String)> + 'a {
        let format_color =
            |color: u32| self.labels.get(color as usize - 1).cloned().unwrap_or_else(|| color.to_string());
        solution.iter_colored_cells().map(move |(cell, color)| (cell, format_color(color)))
    }

    pub(super) fn lattice(&self) -> Lattice {
        self.board.lattice_kind()
    }

    /// Rows, columns and layers.
    pub(super) fn sides(&self) -> [usize; 3] {
        self.board.sides()
    }

    /// Whether solutions are drawn as polyominoes.
    pub(super) fn has_square_tiles(&self) -> bool {
        self.solution_kind == SolutionKind::Tiles && self.is_square_grid()
    }

    pub(super) fn is_square_grid(&self) -> bool {
        self.lattice() == Lattice::Square && self.sides()[2] == 1 && self.board.graph().is_none()
    }

    /// Every cell that is drawn, and whether it is open.
    pub(super) fn iter_cells(&self) -> impl Iterator<Item = (Cell, bool)> {
        let [rows, cols, layers] = self.sides();
        let all_cells = (0..rows).flat_map(move |row| {
            (0..cols).flat_map(move |col| (0..layers).map(move |layer| Cell { row, col, layer }))
        });
        let drawn_cells =
            all_cells.filter(|cell| self.lattice() != Lattice::Triangle || cell.col <= cell.row);
        let mut open_cells = self.open_cells.iter().peekable();
        drawn_cells.map(move |cell| (cell, open_cells.next_if_eq(&&cell).is_some()))
    }
}
