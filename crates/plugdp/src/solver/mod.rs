//! Algorithms that answer some queries without a sweep. Each file states when its solver applies.

mod bidirectional;
mod definition;
mod determinant_sum;
mod narrowness;
mod packed_solutions;
mod paths;
mod planar_matchings;
mod selection;
mod shortest_paths;
mod size_limited;
mod spanning_trees;
mod work_budget;

pub use definition::{BestRequest, Ranking};
pub use packed_solutions::PackedSolutions;
pub use paths::EdgeBounds;
pub use selection::try_solvers;
