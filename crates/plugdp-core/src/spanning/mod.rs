//! The spanning trees of a multigraph: their Laplacians, the heaviest ones, and samples.

mod kruskal;
mod laplacian;
mod multigraph;
mod ranking;
mod wilson;

pub use kruskal::{HeaviestTree, SortedEdge, find_heaviest_tree, sort_edges};
pub use laplacian::build_laplacians;
pub use multigraph::Multigraph;
pub use ranking::rank_trees;
pub use wilson::TreeSampler;
