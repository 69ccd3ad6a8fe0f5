//! The statistics of a solution, their ranges, and how several of them share one polynomial degree.

pub mod axis;
pub mod column;
mod definition;
pub mod layout;

pub use definition::{CountTable, Statistic};
