//! A graph as a list of edges.

use crate::csr::CsrLists;
use crate::graph::Vertex;

/// Edges may be parallel, and may be loops, which no tree contains.
#[derive(Default)]
pub struct Multigraph {
    pub vertex_count: usize,
    pub edges: Vec<[Vertex; 2]>,
}

impl Multigraph {
    /// Those of `edges` at each vertex.
    pub(super) fn list_incident_edges(&self, edges: impl Iterator<Item = u32> + Clone) -> CsrLists {
        let pairs = edges.flat_map(|edge| self.edges[edge as usize].map(|end| [end, edge]));
        CsrLists::from_pairs(self.vertex_count, pairs)
    }

    pub(super) fn get_other_end(&self, edge: u32, end: Vertex) -> Vertex {
        let [a, b] = self.edges[edge as usize];
        a ^ b ^ end
    }

    /// The vertices that the edges in `incident_edges` connect to vertex 0, nearest first, and the edge by which a
    /// breadth-first search reaches each vertex other than 0.
    pub(super) fn search_from_first_vertex(&self, incident_edges: &CsrLists) -> (Vec<Vertex>, Vec<u32>) {
        let mut parent_edges = vec![u32::MAX; self.vertex_count];
        let mut queue = vec![0];
        let mut head = 0;
        while let Some(&vertex) = queue.get(head) {
            head += 1;
            for &edge in incident_edges.get(vertex as usize) {
                let neighbour = self.get_other_end(edge, vertex);
                if neighbour != 0 && parent_edges[neighbour as usize] == u32::MAX {
                    parent_edges[neighbour as usize] = edge;
                    queue.push(neighbour);
                }
            }
        }
        (queue, parent_edges)
    }

    pub fn is_connected(&self) -> bool {
        let incident_edges = self.list_incident_edges(0..self.edges.len() as u32);
        self.search_from_first_vertex(&incident_edges).0.len() == self.vertex_count
    }
}
