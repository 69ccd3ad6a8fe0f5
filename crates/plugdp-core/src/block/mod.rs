//! The block sweep. Only marks are keys, and each key has a dense *block* of values, one for each link pattern.
//!
//! For a *window* of steps, the states with equal marks outside it form a *group*, which is independent of all other
//! groups. Groups that need the same work form a *class*.
//!
//! - [`compile`] traces the rule once for each class, into a program of block additions. It uses no values.
//! - [`storage`] holds the groups of a layer.
//! - [`execute`] runs the programs on batches of groups, one group in each SIMD lane.
//! - [`sweep`] combines these into a back end, and [`tape`] records a sweep to run it backwards.

mod compile;
mod execute;
mod parameters;
mod storage;
mod sweep;
mod tape;

pub use parameters::BlockParameters;
pub use sweep::{dry_run, new_backend};
pub use tape::BlockTape;
