//! A problem as the user specifies it, and its validated model, which the queries sweep.

pub mod attribute_checks;
mod coloring;
mod component_options;
mod components;
mod constraints;
pub mod constructors;
pub mod crop;
mod custom_rule;
mod definition;
mod diagonals;
mod factor_options;
pub mod factors;
mod fixed_solutions;
mod growth;
mod induced;
mod item_index;
mod joins;
pub mod model;
mod planning;
mod propagation;
mod statistics;
pub mod strip;
mod symmetry;
mod tallies;
mod tile_counts;
mod validation;
mod weight_bounds;
mod weight_distances;
mod weight_scale;
pub mod weights;

pub use definition::Problem;
pub use model::Model;
