//! Estimates of the memory and time of a count, and the pre-check that rejects one that cannot fit.
//!
//! A *probe* is a sweep that records the statistics of its windows. Probes run on [`subproblem`]s of increasing
//! width, and the [`projection`] extrapolates their layer sizes to the whole board. A dry run of the block sweep
//! gives those sizes without computing values. A probe with values gives their bit length and the machine's speed.
//!
//! Probes stop on a budget of work, never on a clock, so only `Forecast::seconds` depends on the machine's load.

mod device;
mod forecast;
mod joined;
mod parameters;
mod precheck;
mod predict;
mod probe;
mod projection;
mod rejection;
mod resource_model;
mod subproblem;
mod weight_table;
mod workload;

pub use device::{DeviceBudget, divide_evenly};
pub use forecast::{Basis, Forecast};
pub use precheck::{MemoryPrecheck, estimate_total_states, is_forecast_too_large, precheck_memory};
pub use predict::{build_timed_model, estimate_recurrence_order, forecast_recurrence, forecast_sweep};
pub use weight_table::precheck_weight_table;
pub use workload::Workload;
