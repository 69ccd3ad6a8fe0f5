//! The problems that a graph search can solve, and where their paths start and end.

use plugdp_core::graph::Vertex;

use super::arc_graph::is_forbidding;
use crate::family::registry::Family;
use crate::family::spec::ResolvedSpec;
use crate::problem::Model;

impl Model<'_> {
    /// Whether the solutions are all the paths or cycles of [`ArcGraph::from_model`](super::ArcGraph::from_model) that
    /// have the right ends and meet the options of `honoured`.
    pub(in crate::solver) fn is_plain_path_or_cycle(&self, honoured: ResolvedSpec) -> bool {
        let options = self.options;
        let allowed = ResolvedSpec {
            start: options.start.clone(),
            end: options.end.clone(),
            directed: options.directed,
            forbid: options.forbid.clone(),
            forbid_edge: options.forbid_edge.clone(),
            ..honoured
        };
        matches!(self.family, Family::Path | Family::Cycle)
            && *options == allowed
            && self.factors.is_none()
            && self.graph.constraints.iter().all(is_forbidding)
            // Removing the edges of a forbidden vertex does not exclude that vertex alone.
            && (options.forbid.is_empty() || !self.allows_single_vertex)
    }

    /// Whether a path from `start`, which is one of the starts, may end at `end`. If its reverse is the same solution,
    /// only the one from the lower vertex may.
    pub(super) fn is_canonical_path(&self, start: Vertex, end: Vertex) -> bool {
        let route = &self.route;
        let is_reversible = || !self.graph.is_directed && route.can_start_at(end) && route.can_end_at(start);
        route.can_end_at(end)
            && if start == end { self.allows_single_vertex } else { start < end || !is_reversible() }
    }
}

/// The vertices of a set of starts or ends, where the empty `set` stands for all.
pub fn list_endpoints(set: &[Vertex], vertex_count: usize) -> impl Iterator<Item = Vertex> + Clone {
    let default_count = if set.is_empty() { vertex_count } else { 0 };
    set.iter().copied().chain(0..default_count as Vertex)
}
