//! Selects solutions with a [`BackwardTable`](crate::backward::BackwardTable): the best, random samples, or all.
//! A depth-first search and bounds on scores avoid most of that table.

mod best;
mod depth_first;
mod list;
mod sample;
mod score_bounds;
mod step_bounds;
mod ties;
mod visit;

pub use best::find_top_k;
pub use depth_first::search_depth_first;
pub use list::enumerate_solutions;
pub use sample::sample_solutions;
pub use score_bounds::{BoundRequest, ScoreBounds, find_score_bounds};
pub use visit::VisitSolution;
