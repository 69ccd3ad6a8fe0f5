//! Breadth-first search.

use super::hypergraph::Vertex;
use crate::csr::CsrLists;

/// Each vertex's distance in edges from `source`, or `u32::MAX` if it is unreachable.
pub fn compute_distances(neighbours: &CsrLists, source: Vertex) -> Vec<u32> {
    let mut distances = vec![u32::MAX; neighbours.len()];
    breadth_first_search(neighbours, source, &mut distances);
    distances
}

/// Returns the vertices reachable from `source`, nearest first, and sets their `distances`. A vertex whose entry is
/// not `u32::MAX` counts as already visited.
pub fn breadth_first_search(neighbours: &CsrLists, source: Vertex, distances: &mut [u32]) -> Vec<Vertex> {
    let mut queue = vec![source];
    let mut head = 0;
    distances[source as usize] = 0;
    while let Some(&vertex) = queue.get(head) {
        head += 1;
        for &neighbour in neighbours.get(vertex as usize) {
            if distances[neighbour as usize] == u32::MAX {
                distances[neighbour as usize] = distances[vertex as usize] + 1;
                queue.push(neighbour);
            }
        }
    }
    queue
}
