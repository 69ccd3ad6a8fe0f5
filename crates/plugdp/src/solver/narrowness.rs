//! Whether a graph is narrow enough that a sweep is faster than an elimination.

use plugdp_core::graph::{Hypergraph, Vertex, breadth_first_search};

/// Whether each component has a breadth-first search with at most `max_width` vertices at each distance.
pub fn is_narrow(graph: &Hypergraph, max_width: usize) -> bool {
    let neighbours = graph.neighbours();
    let mut first_distances = vec![u32::MAX; neighbours.len()];
    let mut distances = first_distances.clone();
    (0..neighbours.len()).all(|vertex| {
        if first_distances[vertex] != u32::MAX {
            return true;
        }
        // A search from a farthest vertex runs along a strip, and not outwards from its middle.
        let reached = breadth_first_search(&neighbours, vertex as Vertex, &mut first_distances);
        let reached = breadth_first_search(&neighbours, reached[reached.len() - 1], &mut distances);
        let mut levels = reached.chunk_by(|&a, &b| distances[a as usize] == distances[b as usize]);
        levels.all(|level| level.len() <= max_width)
    })
}
