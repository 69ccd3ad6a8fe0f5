//! Passes, residues, checkpoints and parts: the pieces of a count that can outlive one process.

mod checkpoint;
pub mod combination;
pub mod count_checkpoint;
pub mod fingerprint;
pub mod interpolation;
pub mod part;
pub mod pass;
pub mod request;
pub mod residues;
pub mod sums;
pub mod terms;
