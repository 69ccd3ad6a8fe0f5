//! Splits the steps of high-degree vertices, for rules that enumerate the subsets or pairs of a step's edges.

use super::frontier::first_position;
use super::order::Order;
use crate::graph::{Hypergraph, Role, Vertex};

/// The most edges of a step whose subsets a rule enumerates.
pub const MAX_SUBSET_EDGES: usize = 4;

/// Gives each edge of a step with more than `max_edge_count` an [auxiliary vertex](Role::Interlude), which is
/// eliminated just before that step. Edges keep their indices. Returns `None` if no step has that many.
pub fn split_high_degree_steps(
    graph: &Hypergraph,
    order: &Order,
    max_edge_count: usize,
) -> Option<(Hypergraph, Order)> {
    let positions = order.positions();
    let mut edge_counts = vec![0; positions.len()];
    for edge in graph.items() {
        edge_counts[first_position(edge, &positions) as usize] += 1;
    }
    if edge_counts.iter().all(|&edge_count| edge_count <= max_edge_count) {
        return None;
    }

    let mut split_graph = graph.select_vertices(0..graph.roles.len());
    split_graph.constraints = graph.constraints.clone();
    split_graph.tallies = graph.tallies.clone();
    let mut auxiliaries_by_step = vec![Vec::new(); positions.len()];
    // Doubling the keys leaves an unused one after each vertex, for its auxiliary vertices.
    let mut sort_keys: Vec<i64> = order.frontier_sort_keys.iter().map(|key| 2 * key).collect();
    for edge in graph.items() {
        let position = first_position(edge, &positions) as usize;
        if edge_counts[position] <= max_edge_count {
            split_graph.add_item(edge);
            continue;
        }
        let auxiliary = split_graph.roles.len() as Vertex;
        split_graph.roles.push(Role::Interlude);
        split_graph.add_item(&[auxiliary, edge[0], edge[1]]);
        sort_keys.push(sort_keys[order.vertices[position] as usize] + 1);
        auxiliaries_by_step[position].push(auxiliary);
    }
    let mut vertices = Vec::new();
    for (auxiliaries, &vertex) in auxiliaries_by_step.into_iter().zip(&order.vertices) {
        vertices.extend(auxiliaries);
        vertices.push(vertex);
    }
    Some((split_graph, Order { vertices, frontier_sort_keys: sort_keys, line_starts: vec![0] }))
}
