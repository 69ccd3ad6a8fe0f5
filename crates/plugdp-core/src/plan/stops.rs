//! Adapts an order to the rule for paths with stops.

use super::order::Order;
use crate::graph::{Hypergraph, Role, Vertex};

impl Order {
    /// Moves each [stop](Role::Stop) behind its neighbours that are not stops. It is idempotent.
    #[must_use]
    pub fn postpone_stops(mut self, graph: &Hypergraph) -> Self {
        let is_stop = |vertex: Vertex| matches!(graph.roles[vertex as usize], Role::Stop(_));
        if !(0..graph.roles.len() as Vertex).any(is_stop) {
            return self;
        }
        let positions = self.positions();
        let neighbours = graph.neighbours();
        self.vertices.sort_by_cached_key(|&vertex| {
            let position = positions[vertex as usize];
            let predecessors =
                neighbours.get(vertex as usize).iter().filter(|&&other| is_stop(vertex) && !is_stop(other));
            let last_position = predecessors.map(|&other| positions[other as usize]).fold(position, u32::max);
            (last_position, last_position != position)
        });
        self
    }
}
