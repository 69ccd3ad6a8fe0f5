//! Finds the items of a hypergraph by their vertices.

use foldhash::HashMap;
use plugdp_core::graph::{Hypergraph, Vertex};

use crate::board::Permutation;

pub struct ItemIndex<'a> {
    graph: &'a Hypergraph,
    /// Only the parallel edges of a graph share a key.
    items_by_vertices: HashMap<&'a [Vertex], Vec<u32>>,
}

impl<'a> ItemIndex<'a> {
    pub fn new(graph: &'a Hypergraph) -> Self {
        let mut items_by_vertices = HashMap::<_, Vec<_>>::default();
        for (vertices, item) in graph.items().zip(0..) {
            items_by_vertices.entry(vertices).or_default().push(item);
        }
        Self { graph, items_by_vertices }
    }

    /// The items that consist of the ascending `vertices`.
    pub fn find_items(&self, vertices: &[Vertex]) -> &[u32] {
        self.items_by_vertices.get(vertices).map_or(&[], Vec::as_slice)
    }

    /// The image of each item, if all have one. The graph must have no parallel edges.
    pub fn permute_items(&self, permutation: &Permutation) -> Option<Vec<u32>> {
        self.graph
            .items()
            .map(|item| self.find_items(&permutation.apply_to_set(item)).first().copied())
            .collect()
    }
}
