//! Vertex elimination orders.

use crate::error::Result;
use crate::graph::Vertex;
use crate::record::{RecordDecoder, RecordEncoder, invalid_field};

/// The order in which a sweep eliminates the vertices, and their order along the frontier.
#[derive(Clone, Debug, Default)]
pub struct Order {
    /// Every vertex, in elimination order.
    pub vertices: Vec<Vertex>,
    /// Each vertex's sort key along the frontier. The keys are distinct.
    pub frontier_sort_keys: Vec<i64>,
    /// The positions in `vertices` at which a row or column begins. Steps repeat from line to line.
    pub line_starts: Vec<u32>,
}

impl Order {
    /// The inverse permutation of `vertices`: the position at which each vertex is eliminated.
    pub fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.vertices.len()];
        for (position, &vertex) in (0..).zip(&self.vertices) {
            positions[vertex as usize] = position;
        }
        positions
    }

    pub fn encode(&self, encoder: &mut RecordEncoder) {
        encoder.write_list(self.vertices.iter().copied());
        encoder.write_list(self.frontier_sort_keys.iter().map(|key| key.cast_unsigned()));
        encoder.write_list(self.line_starts.iter().copied());
    }

    /// Fails unless the stored order is a permutation of `vertex_count` vertices.
    pub fn decode(decoder: &mut RecordDecoder, vertex_count: usize) -> Result<Self> {
        let vertices = decoder.read_u32_list()?;
        let sort_keys: Vec<i64> = decoder.read_list()?.iter().map(|key| key.cast_signed()).collect();
        let line_starts = decoder.read_u32_list()?;
        for (field, length) in [("order length", vertices.len()), ("sort key count", sort_keys.len())] {
            if length != vertex_count {
                return Err(invalid_field(field, length, vertex_count));
            }
        }
        let mut sorted = vertices.clone();
        sorted.sort_unstable();
        match sorted.into_iter().zip(0..).find(|(actual, expected)| actual != expected) {
            Some((actual, expected)) => Err(invalid_field("a vertex of the sorted order", actual, expected)),
            None => Ok(Self { vertices, frontier_sort_keys: sort_keys, line_starts }),
        }
    }
}
