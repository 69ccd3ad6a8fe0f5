//! Compact storage for solutions that must wait for the end of a search.

use plugdp_core::backward::Selection;
use plugdp_core::graph::{Hypergraph, Vertex};

/// A list of solutions, each a bitset over the vertices and then the items of one graph, and its labels.
pub struct PackedSolutions {
    vertex_count: usize,
    bytes_per_solution: usize,
    bitsets: Vec<u8>,
    /// The index of a solution and one of its labels, in ascending order of the index.
    labels: Vec<(usize, (Vertex, u32))>,
}

impl PackedSolutions {
    pub fn new(graph: &Hypergraph) -> Self {
        let vertex_count = graph.roles.len();
        let bytes_per_solution = (vertex_count + graph.items().len()).div_ceil(8).max(1);
        Self { vertex_count, bytes_per_solution, bitsets: Vec::new(), labels: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.bitsets.capacity() + self.labels.capacity() * size_of::<(usize, (Vertex, u32))>()
    }

    /// Appends a solution, and returns the increase of [`Self::bytes`].
    pub fn push(&mut self, Selection { vertices, items, labels }: &Selection) -> usize {
        let old_bytes = self.bytes();
        let start = self.bitsets.len();
        self.bitsets.resize(start + self.bytes_per_solution, 0);
        let item_bits = items.iter().map(|&item| self.vertex_count + item as usize);
        for bit in vertices.iter().map(|&vertex| vertex as usize).chain(item_bits) {
            self.bitsets[start + bit / 8] |= 1 << (bit % 8);
        }
        self.labels.extend(labels.iter().map(|&label| (start / self.bytes_per_solution, label)));
        self.bytes() - old_bytes
    }

    /// The solutions, with their vertices and items in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Selection> {
        let mut labels = self.labels.iter().peekable();
        self.bitsets.chunks(self.bytes_per_solution).enumerate().map(move |(index, bitset)| {
            let list_set_bits = |start: usize, end: usize| {
                let bits = (start..end).filter(|bit| bitset[bit / 8] >> (bit % 8) & 1 == 1);
                bits.map(|bit| (bit - start) as u32).collect()
            };
            let own_labels = std::iter::from_fn(|| labels.next_if(|&&(owner, _)| owner == index));
            Selection {
                vertices: list_set_bits(0, self.vertex_count),
                items: list_set_bits(self.vertex_count, bitset.len() * 8),
                labels: own_labels.map(|&(_, label)| label).collect(),
            }
        })
    }
}
