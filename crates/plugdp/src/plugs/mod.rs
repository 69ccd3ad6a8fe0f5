//! The textbook form of a rule: a function from the plugs that enter a cell to those that leave it.
//!
//! ```text
//!     function --calls--> memo --tabulate--> a move table for each cell --> Rule --> any sweep
//! ```
//!
//! The function runs only while the tables are built. A table is a relation among the plugs on all sides of a cell, so
//! the sweep may take the cells in any order.

mod cell;
mod connectivity;
mod definition;
mod domains;
mod function;
mod memo;
mod moves;
mod rule;
mod source;
mod table;
mod tabulate;
mod validation;

pub use cell::{CellAttributes, PlugCell};
pub use connectivity::Connectivity;
pub use definition::PlugRule;
pub use function::{PlugFunction, PlugIds, PlugMove, PlugOptions, PlugValue, Reply};
pub use source::PlugSource;
pub use table::Tabulation;
