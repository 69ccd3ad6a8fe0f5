//! Constraints: conditions on some vertices and items, which filter the moves of any rule.
//!
//! A plan compiles each constraint into an automaton, whose state lives in *auxiliary bits* of the sweep's states from
//! the constraint's first variable to its last.

mod automaton;
mod counter;
mod definition;
mod range;

pub(crate) use automaton::{Automaton, AutomatonLayer, AutomatonShape};
pub use counter::RangeCounter;
pub use definition::{Condition, Constraint, Variable, check_single_vertices};
pub use range::CountRange;
