//! Proven upper bounds on log2 of a solution count, which determine how many residues identify the count.
//!
//! All parts of one count must compute the same bound, so it is a fixed-point number: [`ONE_BIT`] units per bit.

use num_bigint::BigUint;
use plugdp_core::graph::{Hypergraph, Role, Vertex, breadth_first_search};

pub const ONE_BIT: u64 = 16;

/// log2 of `number` in fixed point, rounded up. It is 0 for 0.
pub fn ceil_log2(number: u64) -> u64 {
    (BigUint::from(number.max(1)).pow(ONE_BIT as u32) - 1_u8).bits()
}

/// For solutions that are each an edge set or a single vertex.
pub fn bound_edge_sets(graph: &Hypergraph) -> u64 {
    let vertex_bits = ceil_log2(graph.roles.len() as u64 + 1).div_ceil(ONE_BIT);
    ONE_BIT * (vertex_bits.max(graph.items().len() as u64) + 1)
}

/// For edge sets that all have the same odd-degree vertices, and thus lie in one coset of the cycle space.
pub fn bound_fixed_parity_sets(graph: &Hypergraph) -> u64 {
    let neighbours = graph.neighbours();
    let mut depths = vec![u32::MAX; graph.roles.len()];
    let mut spanning_forest_edge_count = 0;
    for vertex in 0..depths.len() {
        if depths[vertex] == u32::MAX {
            spanning_forest_edge_count +=
                breadth_first_search(&neighbours, vertex as Vertex, &mut depths).len() - 1;
        }
    }
    ONE_BIT * (graph.items().len() - spanning_forest_edge_count) as u64
}

/// For sets of disjoint items. In ascending order, each uncovered vertex is either the first vertex of an item, or
/// stays uncovered. If all vertices are required, only one vertex of each chosen item makes that choice.
pub fn bound_set_packings(graph: &Hypergraph) -> u64 {
    let mut choice_counts = Vec::from_iter(graph.roles.iter().map(|&role| u64::from(role == Role::Optional)));
    for &first_vertex in graph.items().filter_map(|item| item.iter().min()) {
        choice_counts[first_vertex as usize] += 1;
    }
    choice_counts.sort_unstable();
    let is_exact_cover = !graph.roles.contains(&Role::Optional);
    let vertices_per_choice =
        if is_exact_cover { graph.items().map(<[_]>::len).min().unwrap_or(1) } else { 1 };
    let largest_counts = &choice_counts[choice_counts.len() - choice_counts.len() / vertices_per_choice..];
    largest_counts.chunk_by(|a, b| a == b).map(|run| run.len() as u64 * ceil_log2(run[0])).sum()
}
