//! The encoding of a state, and its transitions under a rule.

pub mod bits;
mod checks;
mod component_update;
mod districts;
mod measures;
pub mod packing;
pub mod pattern_update;
mod separation;
mod slot_relation;
pub mod transitions;
