//! The engine of plugdp: plans, rules, values and sweeps. It has no boards and no clock, and it accesses no
//! file, except that the `system` feature reads the operating system's memory limits.
//!
//! The modules of a sweep import in one direction:
//!
//! ```text
//! runtime < state < backend < block, hashed < joined < sweep < backward < solutions, recurrence
//! ```
//!
//! Use the `plugdp` crate instead, which re-exports the stable items. Everything else here may change in any release.

// The public API is documented where `plugdp` re-exports it.
#![allow(missing_docs)]

mod backend;
pub mod backward;
pub mod bidirectional;
mod block;
pub mod cell;
pub mod constraint;
pub mod csr;
pub mod decimal;
pub mod decimal_text;
pub mod elimination;
pub mod error;
pub mod graph;
mod hashed;
pub mod interner;
mod joined;
pub mod modulus;
pub mod order;
pub mod plan;
pub mod probability;
pub mod propagation;
pub mod record;
pub mod recurrence;
pub mod rule;
pub mod runtime;
pub mod solutions;
pub mod spanning;
mod state;
pub mod sweep;
pub mod value;
pub mod wide_float;
