//! The constraints that users state, and their translation into those of the engine.
//!
//! Every option is shorthand for count and table constraints on vertices and items.

mod definition;
mod file;
mod scope;
mod weight_range;

pub use definition::Constraint;
pub use scope::Scope;
pub(crate) use scope::parse_each;
pub use weight_range::WeightRange;
