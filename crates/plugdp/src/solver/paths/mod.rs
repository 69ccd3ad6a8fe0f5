//! The graph searches of the solvers for paths and cycles.

mod a_star;
mod arc_graph;
mod balls;
mod branch_and_bound;
mod costs;
mod edge_bounds;
mod endpoints;
mod enumeration;
mod partition;
mod ranking;
mod subgraph;
mod ties;
mod walks;

pub use a_star::PathSearch;
pub use arc_graph::ArcGraph;
pub use branch_and_bound::rank_solutions;
pub use costs::Costs;
pub use edge_bounds::EdgeBounds;
pub use enumeration::{count_solutions, list_solutions, prepare_count, sample_solutions};
pub use partition::Partition;
pub use ranking::PathRanker;
pub use ties::count_ties;
pub use walks::sample_paths;
