//! The back end for a plan with joins. Its steps are those of the hashed sweep.

mod pairs;
mod sweep;
mod table;

pub use sweep::compute_final_states;
pub use table::new_traversal;
