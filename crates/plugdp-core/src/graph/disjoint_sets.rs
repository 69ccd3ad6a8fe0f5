//! Disjoint sets, as a forest in which each vertex has a parent, and a root is its own.

use super::hypergraph::Vertex;

/// It halves the path to the root.
#[inline]
pub fn find_root(parents: &mut [Vertex], mut vertex: Vertex) -> Vertex {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}
