//! The faces, windows and lines of a lattice, as lists of vertices.

use plugdp_core::graph::Vertex;

use super::lattice::Lattice;
use super::vertex_index::{VertexIndex, iter_coordinates};

impl Lattice {
    /// The offsets around each unit face that belongs to a cell in column `col`, or `None` if edges cross.
    fn list_faces(self, col: usize) -> Option<&'static [&'static [[isize; 3]]]> {
        Some(match (self, col % 2) {
            (Self::Square, _) => &[
                &[[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]],
                &[[0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]],
                &[[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]],
            ],
            (Self::Hex, 0) => &[&[[0, 0, 0], [1, 0, 0], [1, 1, 0]], &[[0, 0, 0], [1, 0, 0], [1, -1, 0]]],
            (Self::Hex, _) => &[&[[0, 0, 0], [1, 0, 0], [0, 1, 0]], &[[0, 0, 0], [1, 0, 0], [0, -1, 0]]],
            (Self::Triangular | Self::Triangle, _) => {
                &[&[[0, 0, 0], [0, 1, 0], [1, 1, 0]], &[[0, 0, 0], [1, 0, 0], [1, 1, 0]]]
            }
            (Self::Honeycomb, 0) => &[],
            (Self::Honeycomb, _) => &[&[[0, 0, 0], [0, 1, 0], [0, 2, 0], [1, 1, 0], [1, 0, 0], [1, -1, 0]]],
            (Self::King | Self::Knight, _) => return None,
        })
    }
}

impl VertexIndex<'_> {
    /// The vertices around each unit face whose cells are all open, or `None` if the lattice has no faces.
    pub fn list_faces(&self) -> Option<Vec<Vec<Vertex>>> {
        let mut faces = Vec::new();
        for origin in iter_coordinates(self.sides()) {
            for offsets in self.board.lattice.list_faces(origin[1])? {
                faces.extend(
                    offsets
                        .iter()
                        .map(|&offset| self.find_neighbour(origin, offset))
                        .collect::<Option<Vec<_>>>(),
                );
            }
        }
        Some(faces)
    }

    /// The open cells of each window with `lens` rows and columns that has any. A window may cross a periodic boundary.
    pub fn list_windows(&self, lens: [usize; 2]) -> impl Iterator<Item = Vec<Vertex>> {
        let sides = self.sides();
        let count_origins = |axis: usize| match (sides[axis] + 1).saturating_sub(lens[axis]) {
            2.. if self.is_periodic(axis) => sides[axis],
            origin_count => origin_count,
        };
        let list_cells = move |origin| {
            let offsets =
                iter_coordinates([lens[0], lens[1], 1]).map(|offset| offset.map(usize::cast_signed));
            Vec::from_iter(offsets.filter_map(|offset| self.find_neighbour(origin, offset)))
        };
        iter_coordinates([count_origins(0), count_origins(1), sides[2]])
            .map(list_cells)
            .filter(|cells| !cells.is_empty())
    }
}
