//! Tracks the undecided edges of a directed graph, so that a rule can detect a path that cannot continue.

use super::frontier::FrontierSnapshot;
use crate::graph::{Direction, Hypergraph, Vertex};

pub struct ArcTracker<'a> {
    graph: &'a Hypergraph,
    /// The number of undecided edges of each vertex, indexed by their direction at it.
    remaining_counts: Vec<[u32; 2]>,
}

impl<'a> ArcTracker<'a> {
    /// Returns `None` if `graph` is undirected.
    pub fn new(graph: &'a Hypergraph) -> Option<Self> {
        if !graph.is_directed {
            return None;
        }
        let mut remaining_counts = vec![[0; 2]; graph.roles.len()];
        for (vertex, direction) in graph.items().flat_map(list_endpoints) {
            remaining_counts[vertex as usize][direction as usize] += 1;
        }
        Some(Self { graph, remaining_counts })
    }

    /// Removes the edges of a step, and returns their directions at its eliminated vertex.
    pub fn apply_step(&mut self, snapshot: &FrontierSnapshot) -> Vec<Direction> {
        let mut directions = Vec::with_capacity(snapshot.items.len());
        for (vertex, direction) in
            snapshot.items.iter().flat_map(|&item| list_endpoints(self.graph.item(item)))
        {
            self.remaining_counts[vertex as usize][direction as usize] -= 1;
            if vertex == snapshot.eliminated {
                directions.push(direction);
            }
        }
        directions
    }

    /// The mask of the directions of the undecided edges of `vertex`.
    pub fn get_remaining_directions(&self, vertex: Vertex) -> u8 {
        let is_remaining =
            |&direction: &Direction| self.remaining_counts[vertex as usize][direction as usize] > 0;
        Direction::ALL.into_iter().filter(is_remaining).map(|direction| direction.to_mask() as u8).sum()
    }
}

fn list_endpoints(arc: &[Vertex]) -> [(Vertex, Direction); 2] {
    [(arc[0], Direction::Outgoing), (arc[1], Direction::Incoming)]
}
