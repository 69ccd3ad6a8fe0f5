//! The hashed sweep: a layer is a set of complete states, each with its value.
//!
//! States are sharded by the marks that the next window does not access, so two states that could merge in that window
//! are in the same shard. One thread takes a shard through the whole window, within its CPU cache.

mod checkpoint;
mod parameters;
mod prune;
mod shard;
mod sweep;
mod tape;
mod worker;

pub use parameters::HashedParameters;
pub use shard::Shard;
pub use sweep::new_backend;
pub use tape::new_tape;
pub use worker::{Worker, with_weights};
