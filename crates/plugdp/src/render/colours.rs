//! Assigns colours to the cells and edges of a solution.

use foldhash::HashMap;

use super::markup::PALETTE;
use super::picture::Picture;
use crate::board::Cell;
use crate::family::descriptor::SolutionKind;
use crate::solution::Solution;

/// The SVG colours of a solution's edges, by ID, and of its cells.
pub struct SolutionColours {
    pub edges: HashMap<usize, &'static str>,
    pub cells: HashMap<Cell, &'static str>,
    /// The text of each of [`Solution::colors`].
    pub labels: HashMap<Cell, String>,
}

impl Picture {
    /// A palette index for each cell of `solution`, or of its components if they are shown. Each path has its own,
    /// and other adjacent components differ if possible.
    pub(super) fn assign_palette_indices(&self, solution: &Solution) -> HashMap<Cell, usize> {
        if self.solution_kind == SolutionKind::DisjointPaths {
            let paths = self.find_components(solution).into_iter().zip((0..PALETTE.len()).cycle());
            return paths.flat_map(|(path, index)| path.into_iter().map(move |cell| (cell, index))).collect();
        }
        if self.solution_kind == SolutionKind::Tiles || (self.shows_components && solution.colors.is_empty())
        {
            return self.colour_greedily(&self.find_components(solution));
        }
        let colored_cells = solution.iter_colored_cells();
        let colored_cells = colored_cells.map(|(cell, color)| (cell, (color as usize - 1) % PALETTE.len()));
        solution.cells.iter().map(|&cell| (cell, 0)).chain(colored_cells).collect()
    }

    fn colour_greedily(&self, components: &[Vec<Cell>]) -> HashMap<Cell, usize> {
        let mut neighbours: HashMap<Cell, Vec<Cell>> = HashMap::default();
        for &[a, b] in self.get_edges() {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        let mut indices = HashMap::default();
        for (component_index, component) in components.iter().enumerate() {
            let adjacent_cells = component.iter().filter_map(|cell| neighbours.get(cell)).flatten();
            let used_indices: Vec<usize> =
                adjacent_cells.filter_map(|cell| indices.get(cell).copied()).collect();
            let mut candidates = (0..PALETTE.len()).map(|offset| (component_index + offset) % PALETTE.len());
            let index = candidates.find(|index| !used_indices.contains(index)).unwrap_or(0);
            indices.extend(component.iter().map(|&cell| (cell, index)));
        }
        indices
    }

    pub(super) fn assign_colours(&self, solution: &Solution) -> SolutionColours {
        let indices = self.assign_palette_indices(solution);
        let cells: HashMap<Cell, _> =
            indices.into_iter().map(|(cell, index)| (cell, PALETTE[index])).collect();
        let edges = solution.edges.iter().enumerate().filter_map(|(index, &[a, b])| {
            let search_id = || self.get_edges().binary_search(&[a.min(b), a.max(b)]).ok();
            let id = solution.edge_ids.get(index).copied().or_else(search_id)?;
            Some((id, *cells.get(&a)?))
        });
        SolutionColours { edges: edges.collect(), cells, labels: self.iter_labels(solution).collect() }
    }
}
