//! The form in which the planner receives every input: vertices, and the items that a solution may choose.

mod biconnected;
mod direction;
mod disjoint_sets;
mod hypergraph;
mod measure;
mod strongly_connected;
mod traversal;

pub use biconnected::find_biconnected_components;
pub use direction::Direction;
pub use disjoint_sets::find_root;
pub use hypergraph::{Hypergraph, Role, Vertex};
pub use measure::{Measure, MeasureBound};
pub use strongly_connected::{label_strongly_connected_components, list_strongly_connected_components};
pub use traversal::{breadth_first_search, compute_distances};
