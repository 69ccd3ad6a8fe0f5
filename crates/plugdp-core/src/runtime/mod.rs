//! The resources of a sweep: settings, memory, threads, cancellation, statistics, ranks and devices.

pub mod cache;
pub mod cluster;
pub mod device;
pub mod memory;
mod reservation;
pub mod run;
pub mod settings;
pub mod statistics;
#[cfg_attr(not(feature = "system"), path = "no_system.rs")]
mod system_memory;
mod units;

pub use reservation::Reservation;
pub use run::{MemoryHint, Runtime};
