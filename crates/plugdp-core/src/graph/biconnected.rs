//! Biconnected components, by the algorithm of Hopcroft and Tarjan.

use super::hypergraph::Vertex;
use crate::csr::CsrLists;

struct Frame<'a> {
    vertex: Vertex,
    remaining_neighbours: std::slice::Iter<'a, Vertex>,
    /// The index of `vertex` in the vertex stack.
    stack_index: usize,
}

/// The biconnected components that have an edge and are reachable from `roots`, in postorder of the block-cut tree.
/// The last vertex of each is the cut vertex that attaches it to its parent, or a root.
pub fn find_biconnected_components(
    neighbours: &CsrLists,
    roots: impl Iterator<Item = Vertex>,
) -> Vec<Vec<Vertex>> {
    // Times start at 1. `low` is the earliest discovery time to which a vertex's subtree has an edge.
    let mut discovery_times = vec![0_u32; neighbours.len()];
    let mut low = vec![0; neighbours.len()];
    let mut time = 0;
    let mut components = Vec::new();
    let mut frames = Vec::new();
    let mut vertex_stack = Vec::new();
    for root in roots {
        let mut discovered = (discovery_times[root as usize] == 0).then_some(root);
        loop {
            if let Some(vertex) = discovered.take() {
                time += 1;
                discovery_times[vertex as usize] = time;
                low[vertex as usize] = time;
                let remaining_neighbours = neighbours.get(vertex as usize).iter();
                frames.push(Frame { vertex, remaining_neighbours, stack_index: vertex_stack.len() });
                vertex_stack.push(vertex);
            }
            let Some(frame) = frames.last_mut() else { break };
            let vertex = frame.vertex as usize;
            match frame.remaining_neighbours.next() {
                Some(&neighbour) if discovery_times[neighbour as usize] == 0 => discovered = Some(neighbour),
                Some(&neighbour) => low[vertex] = low[vertex].min(discovery_times[neighbour as usize]),
                None => {
                    let stack_index = frame.stack_index;
                    frames.pop();
                    let Some(&Frame { vertex: parent, .. }) = frames.last() else { break };
                    low[parent as usize] = low[parent as usize].min(low[vertex]);
                    if low[vertex] >= discovery_times[parent as usize] {
                        components.push(vertex_stack.drain(stack_index..).chain([parent]).collect());
                    }
                }
            }
        }
    }
    components
}
