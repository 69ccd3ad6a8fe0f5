//! The families of solutions. Each has one rule in `plugdp_core::rule` and one [`descriptor::Descriptor`] here.
//!
//! To add a family, write its descriptor in a file of its own, and list it below and in `registry.rs`.

pub mod bit_bound;
pub mod descriptor;
pub mod infeasibility;
pub mod presolve;
pub mod registry;
pub mod route;
pub mod rule_spec;
pub mod sizes;
pub mod spec;
pub mod view;

mod cells;
mod coloring;
mod connected;
mod custom;
mod cycle;
mod edges;
mod forest;
mod independent;
mod links;
mod loops;
mod matching;
mod partition;
mod path;
mod plugs;
mod region;
mod tiling;
mod tree;
