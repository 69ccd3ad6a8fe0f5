//! Solutions and marginals in Graphviz's DOT language.

use std::fmt::Write;

use foldhash::HashMap;

use super::heat_scale::to_heat_colour;
use super::markup::{GRID_COLOUR, Stroke, escape_xml};
use super::picture::Picture;
use crate::board::Cell;
use crate::solution::{Heat, Solution};

impl Picture {
    /// Renders each solution as a graph in the DOT language. If the vertices have coordinates, `neato` uses them.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.dot(&tours.list(1)?).contains("0 -- 1"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn dot(&self, solutions: &[Solution]) -> String {
        let format_solution = |solution| {
            let colours = self.assign_colours(solution);
            self.format_dot_graph(
                |id| colours.edges.get(&id).map(|&colour| Stroke::new(colour, 4.0)),
                |cell| colours.cells.get(&cell).map(|&colour| colour.into()),
                &colours.labels,
            )
        };
        solutions.iter().map(format_solution).collect()
    }

    /// Renders the marginals as a graph in the DOT language.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.heat_dot(&tours.heat()?.unwrap()).starts_with("graph {"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn heat_dot(&self, heat: &Heat) -> String {
        let get_stroke = |id: usize| {
            let &(_, marginal) = heat.edges.get(id)?;
            Some(Stroke::new(to_heat_colour(marginal), 1.0 + 5.0 * marginal))
        };
        self.format_dot_graph(
            get_stroke,
            |cell| heat.find_marginal(cell).map(to_heat_colour),
            &HashMap::default(),
        )
    }

    /// `get_stroke` takes an edge ID. Each of `labels` is written beside its vertex.
    fn format_dot_graph(
        &self,
        get_stroke: impl Fn(usize) -> Option<Stroke>,
        get_colour: impl Fn(Cell) -> Option<String>,
        labels: &HashMap<Cell, String>,
    ) -> String {
        let graph = self.board.graph();
        let (keyword, operator) = if self.is_directed { ("digraph", "->") } else { ("graph", "--") };
        let mut output = format!("{keyword} {{\n  edge [color=\"{GRID_COLOUR}\"]\n");
        for (index, &cell) in self.open_cells.iter().enumerate() {
            let name = match graph {
                Some(graph) => escape_label(graph.name(cell)),
                None => cell.to_string(),
            };
            let _ = write!(output, "  {index} [label=\"{name}\"");
            if graph.is_none_or(|graph| graph.points().len() > 0) {
                let [x, y] = self.compute_centre(cell);
                // In DOT, `y` grows upwards. Negation would print `-0.000`.
                let _ = write!(output, ", pos=\"{x:.3},{:.3}!\"", 0.0 - y);
            }
            if let Some(colour) = get_colour(cell) {
                let _ = write!(output, ", color=\"{colour}\", penwidth=4");
            }
            if let Some(label) = labels.get(&cell) {
                let _ = write!(output, ", xlabel=\"{}\"", escape_label(label));
            }
            if self.roots.contains(&cell) {
                output += ", peripheries=2";
            }
            output += "]\n";
        }
        for (id, edge) in self.get_edges().iter().enumerate() {
            let [a, b] = edge.map(|endpoint| self.open_cells.partition_point(|&cell| cell < endpoint));
            let _ = write!(output, "  {a} {operator} {b}");
            if let Some(Stroke { colour, width }) = get_stroke(id) {
                let _ = write!(output, " [color=\"{colour}\", penwidth={width:.1}]");
            }
            output += "\n";
        }
        output + "}\n"
    }
}

/// Graphviz interprets entities and backslashes in a label, so both are escaped.
fn escape_label(text: &str) -> String {
    escape_xml(text).replace('\\', "\\\\")
}
