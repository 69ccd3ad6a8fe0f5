//! Offers a query to each solver, ahead of the sweep.

use plugdp_core::error::Result;

use super::bidirectional::BidirectionalSearch;
use super::definition::Solver;
use super::planar_matchings::PlanarMatchings;
use super::shortest_paths::ShortestPaths;
use super::size_limited::SizeLimited;
use super::spanning_trees::SpanningTrees;
use crate::problem::Model;

const SOLVERS: &[&dyn Solver] =
    &[&SpanningTrees, &PlanarMatchings, &ShortestPaths, &BidirectionalSearch, &SizeLimited];

/// The first answer that `query` gets from a solver. There is none if the settings force a sweep.
pub fn try_solvers<T>(
    model: &Model,
    mut query: impl FnMut(&dyn Solver) -> Result<Option<T>>,
) -> Result<Option<T>> {
    if model.settings.sweep.is_some() {
        return Ok(None);
    }
    SOLVERS.iter().find_map(|&solver| query(solver).transpose()).transpose()
}
