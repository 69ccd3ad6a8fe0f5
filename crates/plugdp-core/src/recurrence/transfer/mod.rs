//! The transfer matrix of a strip, stored as the additions that apply it.
//!
//! The strip of `shortest + period * k + r` lines has `tails[r](body^k(head(1)))` solutions.

mod addition_program;
mod build;
mod explore;
mod factor_table;
mod layered_arcs;
mod semiring;

pub use addition_program::AdditionProgram;
pub use build::{TransferMatrix, with_transfer_matrix};
pub use semiring::{Magnitudes, Residues, Semiring};
