//! Forward sweeps: selects a back end for a request, and drives it through the plan.

mod backend_selection;
mod checkpoint;
mod driver;
mod inspect;
mod layer_probe;
mod precheck;
mod request;
mod run;
mod state_lower_bound;
#[cfg(test)]
mod tests;

pub(crate) use backend_selection::BackendSelector;
pub use backend_selection::JOINED_METHOD;
pub(crate) use driver::SweepOutcome;
pub use inspect::{UnpackedState, for_each_layer};
pub use layer_probe::{LayerProbe, probe_layers};
pub use request::{SweepRequest, fits_auxiliary_bits, max_live_vertices, validate_plan};
pub(crate) use run::run_hashed_sweep;
pub use run::{
    is_pruning_faster_than_device, sum_accepted, sum_accepted_per_length, sum_accepted_per_modulus,
    sum_by_acceptance,
};

pub use crate::backend::DeviceRequest;
pub use crate::backend::checkpoint::{
    CheckpointContext, CheckpointStore, RecordReader, RecordSink, RecordSource,
};
pub use crate::runtime::statistics::WindowStatistics;
