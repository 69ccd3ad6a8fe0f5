//! Validates a board, and references to its cells, in constant time.

use plugdp_core::cell::Cell;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::definition::Board;
use super::graph::Graph;
use super::lattice::{Lattice, Wrap};
use super::place::Place;

/// Row, column and layer.
pub type Coordinates = [usize; 3];

impl Board {
    pub(crate) fn validate(&self) -> Result<()> {
        if self.is_variable_side.contains(&true) {
            return Err(Error::input(
                "a size with `n` is a sequence of boards; replace `n` by a number, or ask for the series",
            ));
        }
        match self.graph() {
            Some(graph) => self.check_graph(graph),
            None => self.check_lattice(),
        }
    }

    fn check_graph(&self, graph: &Graph) -> Result<()> {
        let edge_count = graph.edges().len();
        if edge_count > Graph::MAX_EDGES {
            return Err(Error::too_large(format!(
                "too large: the limit is {} edges, and the graph has {edge_count}",
                Graph::MAX_EDGES
            )));
        }
        let cause = if self.lattice != Lattice::Square {
            Cause::InapplicableOption(Parameter::Lattice)
        } else if self.wrap != Wrap::None {
            Cause::InapplicableOption(Parameter::Wrap)
        } else if !self.edge_weights().is_empty() {
            Cause::Other
        } else {
            return Ok(());
        };
        Err(Error::input(message![
            "a graph has its own edges and their weights; drop ",
            Parameter::Lattice,
            " and ",
            Parameter::Wrap
        ])
        .with_cause(cause))
    }

    fn check_lattice(&self) -> Result<()> {
        let [rows, cols, layers] = self.sides;
        if self.sides.contains(&0) {
            return Err(Error::input("a board cannot have a side of 0; count cells, so the smallest is 1x1"));
        }
        let is_wrapped = self.wrap != Wrap::None;
        let (cause, message) = match self.lattice {
            lattice if layers > 1 && lattice != Lattice::Square => {
                (Cause::InapplicableOption(Parameter::Lattice), message!["a box has only the square lattice; drop ", Parameter::Lattice])
            }
            Lattice::Triangle if rows != cols => (
                Cause::InvalidValue(Parameter::Lattice),
                format!("a triangle needs equal sides, not {rows}x{cols}; try {rows}x{rows}").into(),
            ),
            Lattice::Triangle if is_wrapped => (Cause::InapplicableOption(Parameter::Wrap), message!["a triangle has no opposite sides to wrap; drop ", Parameter::Wrap]),
            Lattice::Hex | Lattice::Honeycomb if is_wrapped && cols % 2 == 1 => (
                Cause::InvalidValue(Parameter::Wrap),
                format!("this lattice repeats every two columns, so {cols} columns cannot wrap; use an even number").into(),
            ),
            _ => return Ok(()),
        };
        Err(Error::input(message).with_cause(cause))
    }

    /// `description` names `place` in an error.
    pub(crate) fn resolve_place(&self, place: Place, description: &str) -> Result<Cell> {
        let [rows, cols, layers] = self.sides;
        Ok(match place {
            Place::At(cell) => cell,
            _ if self.graph().is_some() => {
                return Err(Error::input(format!("a graph has no corners; name {description}")));
            }
            _ if layers > 1 => {
                return Err(Error::input(format!(
                    "a box has eight corners; give {description} as row,col,layer from 0"
                )));
            }
            Place::TopLeft => (0, 0).into(),
            Place::TopRight => (0, cols - 1).into(),
            Place::BottomLeft => (rows - 1, 0).into(),
            Place::BottomRight => (rows - 1, cols - 1).into(),
        })
    }

    pub(crate) fn to_checked_coordinates(&self, cell: Cell, description: &str) -> Result<Coordinates> {
        let [rows, cols, layers] = self.sides;
        if cell.row < rows && cell.col < cols && cell.layer < layers {
            return Ok([cell.row, cell.col, cell.layer]);
        }
        let last_cell = Cell { row: rows.saturating_sub(1), col: cols - 1, layer: layers - 1 };
        Err(Error::input(format!(
            "{description} {cell} is off the board; cells are row,col from 0,0 to {last_cell}"
        )))
    }
}
