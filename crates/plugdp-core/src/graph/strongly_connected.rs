//! Strongly connected components, by Kosaraju's algorithm.

use super::hypergraph::Vertex;
use super::traversal::breadth_first_search;
use crate::csr::CsrLists;

/// For each vertex, a representative of its strongly connected component. An arc is a tail and a head.
pub fn label_strongly_connected_components(vertex_count: usize, arcs: &[[Vertex; 2]]) -> Vec<Vertex> {
    let mut labels = vec![0; vertex_count];
    for component in list_strongly_connected_components(vertex_count, arcs).iter() {
        component.iter().for_each(|&vertex| labels[vertex as usize] = component[0]);
    }
    labels
}

/// The vertices of each strongly connected component. No arc leads to an earlier component.
pub fn list_strongly_connected_components(vertex_count: usize, arcs: &[[Vertex; 2]]) -> CsrLists {
    let postorder =
        list_in_postorder(&CsrLists::from_pairs(vertex_count, arcs.iter().copied()), vertex_count);
    let predecessors = CsrLists::from_pairs(vertex_count, arcs.iter().map(|&[tail, head]| [head, tail]));
    let mut depths = vec![u32::MAX; vertex_count];
    let mut components = CsrLists::default();
    for root in postorder.into_iter().rev() {
        if depths[root as usize] == u32::MAX {
            components.push(breadth_first_search(&predecessors, root, &mut depths));
        }
    }
    components
}

fn list_in_postorder(successors: &CsrLists, vertex_count: usize) -> Vec<Vertex> {
    let mut is_visited = vec![false; vertex_count];
    let mut postorder = Vec::with_capacity(vertex_count);
    let mut roots = 0..vertex_count as Vertex;
    // The vertices on the search path, each with its remaining successors.
    let mut stack: Vec<(Vertex, std::slice::Iter<Vertex>)> = Vec::new();
    loop {
        let is_unvisited = |&vertex: &Vertex| !is_visited[vertex as usize];
        let next = match stack.last_mut() {
            Some((_, remaining)) => remaining.copied().find(is_unvisited),
            None => roots.find(is_unvisited),
        };
        if let Some(vertex) = next {
            is_visited[vertex as usize] = true;
            stack.push((vertex, successors.get(vertex as usize).iter()));
        } else if let Some((vertex, _)) = stack.pop() {
            postorder.push(vertex);
        } else {
            return postorder;
        }
    }
}
