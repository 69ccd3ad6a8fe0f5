//! The queries that need no sweep.

use plugdp_core::error::Result;

use crate::board::Cell;
use crate::family::rule_spec::VertexTracking;
use crate::problem::{Model, Problem};

impl Problem {
    /// The reason why there is no solution, if a linear-time check finds one: colour balance, area, a
    /// disconnected cell, or a bound on the size. A board of more than
    /// [`Board::MAX_CELLS`](crate::Board::MAX_CELLS) cells is not checked.
    ///
    /// ```
    /// let reason = plugdp::cycle(plugdp::Board::new(5, 5)).cover().obstacle()?;
    /// assert!(reason.unwrap().starts_with("colour balance"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board and options are incompatible.
    pub fn obstacle(&self) -> Result<Option<String>> {
        let problem = self.for_count(&[]);
        if !problem.can_sweep_directly() {
            return Ok(None);
        }
        Ok(Model::new(&problem)?.find_infeasibility_reason())
    }

    /// The open cells in the order in which a count sweeps them. On a graph, that is the result of the order search.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).order()?.len(), 9);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board and options are incompatible, or if every order is too wide.
    pub fn order(&self) -> Result<Vec<Cell>> {
        let model = Model::new(self)?;
        let plan = model.plan(&*model.build_rule(VertexTracking::Approximate), None)?;
        let cells = Vec::from_iter(model.vertex_index.cells());
        Ok((0..plan.sequence.len())
            .filter_map(|position| cells.get(plan.vertices(position)[0] as usize).copied())
            .collect())
    }
}
