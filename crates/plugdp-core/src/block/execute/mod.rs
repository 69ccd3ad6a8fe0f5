//! Runs compiled windows on the values of a layer.

mod batch;
mod cpu;
mod device;
mod executor;
mod prepare;

pub use batch::{run_batch, split_into_batches};
pub use cpu::CpuExecutor;
pub use device::DeviceExecutor;
pub use executor::{PeakMemory, WindowExecutor};
pub use prepare::PreparedWindow;
