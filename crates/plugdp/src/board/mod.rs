//! Boards and graphs: their cells, their adjacency, the tiles that cover them, and their sweep orders.

mod cell_weights;
mod definition;
mod directions;
pub(crate) mod graph;
mod isometry;
mod lattice;
mod orders;
mod permutation;
mod place;
mod scopes;
mod sides;
mod strip;
mod symmetry;
pub(crate) mod tiles;
mod validation;
mod vertex_index;

pub use plugdp_core::cell::Cell;

pub(crate) use cell_weights::{CellWeights, WeightGrid};
pub use definition::Board;
pub(crate) use definition::{Feature, Symbol};
pub use graph::Graph;
pub use lattice::{Lattice, Wrap};
pub(crate) use permutation::{ConjugacyClass, Permutation, list_conjugacy_classes};
pub use place::Place;
pub use sides::Side;
pub(crate) use symmetry::Embedding;
pub use tiles::Tiles;
pub(crate) use vertex_index::{VertexIndex, cell_limit_error};
