//! The backward pass, for any rule and on any back end.
//!
//! It computes, for each state, the sum of the values of all its accepted suffixes. Reconstruction then follows only
//! transitions whose target has a non-zero backward value, so no partial solution is a dead end. The value determines
//! the query: maximum scores yield optima, and counts yield samples, lists and marginals.

mod conditional;
mod linear;
mod reconstruct;
mod selection;
mod table;

pub use conditional::sum_by_edge_outcome;
pub use reconstruct::too_many_solutions_hint;
pub(crate) use reconstruct::{PartialSolution, Reconstructor, WindowExpander};
pub use selection::Selection;
pub use table::{BackwardTable, with_backward_table};
