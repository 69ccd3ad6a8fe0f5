//! Kruskal's algorithm, and the choices that it leaves among edges of equal weight.

use ethnum::I256;

use super::multigraph::Multigraph;
use crate::error::Result;
use crate::graph::{Vertex, find_root};
use crate::runtime::settings::Settings;

pub struct HeaviestTree {
    pub edges: Vec<u32>,
    /// The forests that span every component of this graph correspond to the heaviest trees. For each weight, it has
    /// the edges of that weight, with the heavier ones contracted, except for some components that are trees.
    pub tie_graph: Multigraph,
}

/// It has a copy of its ends, so that a scan in order of weight reads memory in sequence.
pub struct SortedEdge {
    pub(super) index: u32,
    pub(super) ends: [Vertex; 2],
    /// Equal exactly for edges of equal weight.
    rank: u32,
}

/// The edges of `graph`, heaviest first, and in ascending order among equals.
pub fn sort_edges(graph: &Multigraph, weights: &[I256]) -> Vec<SortedEdge> {
    let (Some(min_weight), Some(max_weight)) = (weights.iter().min(), weights.iter().max()) else {
        return Vec::new();
    };
    // One word holds the leading 32 bits of a key and its index, which sorts much faster than a pair.
    let shift = (I256::BITS - max_weight.abs_diff(*min_weight).leading_zeros()).saturating_sub(u32::BITS);
    let pack = |(edge, weight): (u64, &I256)| (max_weight.abs_diff(*weight) >> shift).as_u64() << 32 | edge;
    let mut keys = Vec::from_iter((0..).zip(weights).map(pack));
    keys.sort_unstable();
    let get_weight = |key: u64| weights[key as u32 as usize];
    if shift > 0 {
        for run in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            run.sort_by_key(|&key| std::cmp::Reverse(get_weight(key)));
        }
    }
    let classes =
        keys.chunk_by(|&a, &b| a >> 32 == b >> 32 && (shift == 0 || get_weight(a) == get_weight(b)));
    let mut edges = Vec::with_capacity(keys.len());
    for (rank, class) in (0..).zip(classes) {
        edges.extend(class.iter().map(|&key| SortedEdge { index: key as u32, ends: [0; 2], rank }));
    }
    // A separate loop overlaps these cache misses.
    edges.iter_mut().for_each(|edge| edge.ends = graph.edges[edge.index as usize]);
    edges
}

/// `sorted_edges` is from [`sort_edges`]. Returns `None` if `graph` is disconnected.
pub fn find_heaviest_tree(
    graph: &Multigraph,
    sorted_edges: &[SortedEdge],
    settings: &Settings,
) -> Result<Option<HeaviestTree>> {
    let mut parents = Vec::from_iter(0..graph.vertex_count as Vertex);
    let mut edges = Vec::with_capacity(graph.vertex_count);
    let mut tie_graph = Multigraph::default();
    // The last vertex of `tie_graph` that stood for each set.
    let mut tie_vertices = vec![None; graph.vertex_count];
    let mut has_tie = vec![false; graph.vertex_count];
    let mut candidates = Vec::new();
    let mut rejected_ends = Vec::new();
    for class in sorted_edges.chunk_by(|a, b| a.rank == b.rank) {
        settings.check_cancelled()?;
        candidates.clear();
        candidates.extend(class.iter().map(|edge| (edge.index, edge.ends)));
        candidates.retain_mut(|(_, [a, b])| {
            *a = find_root(&mut parents, *a);
            *b = find_root(&mut parents, *b);
            a != b
        });
        for &(edge, ends) in &candidates {
            let [a, b] = ends.map(|end| find_root(&mut parents, end));
            if a == b {
                rejected_ends.push(a);
            } else {
                parents[a.max(b) as usize] = a.min(b);
                edges.push(edge);
            }
        }
        if rejected_ends.is_empty() {
            continue;
        }

        for end in &mut rejected_ends {
            *end = find_root(&mut parents, *end);
            has_tie[*end as usize] = true;
        }
        let first_vertex = tie_graph.vertex_count as Vertex;
        for (_, ends) in candidates.iter().filter(|(_, [a, _])| has_tie[find_root(&mut parents, *a) as usize])
        {
            tie_graph.edges.push(ends.map(|end| {
                let vertex = &mut tie_vertices[end as usize];
                vertex.take_if(|vertex| *vertex < first_vertex);
                *vertex.get_or_insert_with(|| {
                    tie_graph.vertex_count += 1;
                    tie_graph.vertex_count as Vertex - 1
                })
            }));
        }
        rejected_ends.drain(..).for_each(|end| has_tie[end as usize] = false);
    }
    Ok((edges.len() + 1 == graph.vertex_count).then_some(HeaviestTree { edges, tie_graph }))
}
