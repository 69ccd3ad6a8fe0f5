//! Searches for a cheap order in which to sweep an arbitrary graph.
//!
//! Each biconnected component gets the best of several initial orders and a beam search, improved by sifting with
//! simulated annealing. The components are then nested by their cut vertices. A planar graph also gets a shelling
//! of the resulting order, in which links stay nested.
//!
//! A graph that branches also gets a tree of linear sweeps, from an elimination order of low treewidth.
//!
//! The search is seeded and counts its work, never time, so it finds the same order on every run.

mod beam;
mod branches;
mod elimination;
mod initial_orders;
mod min_fill;
mod parameters;
mod planarity;
mod search;
mod shelling;
mod sifting;
mod subgraph;
mod tree_search;

pub use branches::StateModel;
pub use parameters::OrderSearchParameters;
pub use planarity::find_embedding;
pub use search::OrderSearch;
pub use subgraph::measure_frontier_width;
pub use tree_search::{TreeSearch, list_breadth_first_widths};
