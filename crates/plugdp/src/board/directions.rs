//! The directions of a board's edges, which tell a turn from a straight line.

use foldhash::HashMap;
use plugdp_core::graph::Vertex;

use super::lattice::Lattice;
use super::vertex_index::{VertexIndex, iter_coordinates};

impl VertexIndex<'_> {
    /// Maps each edge of a board, lower endpoint first, to a value that exactly the parallel edges share.
    pub fn map_edges_to_directions(&self, lattice: Lattice) -> HashMap<[Vertex; 2], [isize; 3]> {
        let mut directions = HashMap::default();
        for coordinates in iter_coordinates(self.sides()) {
            let Some(vertex) = self.find_vertex(coordinates) else { continue };
            let col = coordinates[1];
            for &offset in lattice.offsets(col) {
                if let Some(other) = self.find_neighbour(coordinates, offset) {
                    let edge = [vertex.min(other), vertex.max(other)];
                    directions.entry(edge).or_insert_with(|| to_direction(lattice, col, offset));
                }
            }
        }
        directions
    }
}

/// The direction of `offset` from a cell in column `col`.
fn to_direction(lattice: Lattice, col: usize, offset: [isize; 3]) -> [isize; 3] {
    match (lattice, col % 2, offset) {
        // Odd columns are half a cell higher. So `[0, 1]` and `[1, 1]` from an even column are the two diagonals.
        (Lattice::Hex, 1, [0, 1, 0]) => [1, 1, 0],
        (Lattice::Hex, 0, [1, -1, 0]) => [0, 1, 0],
        // The edges along a row zigzag.
        (Lattice::Honeycomb, 1, [0, 1, 0]) => [1, 1, 0],
        _ => offset,
    }
}
