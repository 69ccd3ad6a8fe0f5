//! Determinants and Pfaffians of sparse integer matrices, modulo any number, by multifrontal elimination.
//!
//! A minimum degree order groups the rows into a tree of *fronts*. Each front is a small dense matrix: it adds up
//! some entries and the Schur complements of its children, and eliminates the rows that are then complete. A row with
//! no invertible pivot is *delayed* to the parent, and Euclid's algorithm finishes those that pass the root.

mod euclid;
mod front;
mod kasteleyn;
mod matrix;
mod minimum_degree;
mod multifrontal;
mod plan;
mod residues;
mod ring;
#[cfg(test)]
mod tests;

pub use kasteleyn::build_kasteleyn_matrix;
pub use matrix::{CountingMatrix, SparseMatrix, Symmetry, get_edge_weight};
pub use plan::EliminationPlan;
pub use plugdp_kernel::PrimeLanes;
pub use residues::Evaluator;
