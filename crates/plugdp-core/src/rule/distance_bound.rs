//! A lower bound on the edges that unfinished paths still need.

use smallvec::SmallVec;

use super::definition::Outlook;
use crate::graph::Vertex;

/// A bound from each vertex's distance to one landmark vertex.
///
/// The remaining edges must join the endpoints and the uneliminated terminals in pairs. An edge changes the distance
/// by at most its length, so their total length is at least the cost of a minimum matching of those distances on a line, which
/// pairs them in sorted order.
#[derive(Clone, Debug, Default)]
pub struct DistanceLowerBound {
    /// Empty if the solution size is unbounded, so that nothing can be pruned.
    pub distances: Vec<u32>,
    pub terminals: Vec<Vertex>,
}

impl DistanceLowerBound {
    /// The bound, given that paths may still end at `free_end_count` vertices other than the terminals.
    pub(super) fn min_remaining_edges(&self, state: &Outlook, free_end_count: u32) -> u32 {
        let pending_terminals = self.terminals.iter().filter(|&&terminal| !(state.has_left)(terminal));
        // A terminal that is an endpoint already has its one edge.
        let reached_count =
            pending_terminals.clone().filter(|terminal| state.ends.contains(terminal)).count();
        let unmatched_count = state.ends.len() + pending_terminals.clone().count() - 2 * reached_count;
        let degree_bound = (unmatched_count as u32).saturating_sub(free_end_count).div_ceil(2);
        if free_end_count > 0 || self.distances.is_empty() {
            return degree_bound;
        }
        self.min_remaining_length(state).max(degree_bound)
    }

    /// The bound in the unit of the distances, given that no path may end at a vertex other than a terminal.
    pub(crate) fn min_remaining_length(&self, state: &Outlook) -> u32 {
        let pending_terminals = self.terminals.iter().filter(|&&terminal| !(state.has_left)(terminal));
        let mut distances: SmallVec<u32, 32> = state
            .ends
            .iter()
            .chain(pending_terminals)
            .map(|&vertex| self.distances[vertex as usize])
            .collect();
        distances.sort_unstable();
        let (pairs, _) = distances.as_chunks();
        pairs.iter().map(|[near, far]| far - near).fold(0, u32::saturating_add)
    }
}
