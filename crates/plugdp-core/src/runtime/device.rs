//! The interface of an accelerator that stores the layers of the block sweep and runs its programs.
//!
//! A device sees programs, index maps and addresses, but no plan, rule or marks. It counts in residues only.

use std::ops::Range;
use std::sync::Arc;

use plugdp_kernel::{BlockLayout, BoundProgram, GatherIndices, KernelContext};

use super::units::format_bytes;
use crate::error::{Cause, Error, Parameter, Result};
use crate::message;

/// A GPU that counts can run on. It may serve several counts, and is selected by
/// [`Settings::device`](super::settings::Settings::device).
pub trait Device: Send + Sync {
    /// The name of the adapter.
    fn name(&self) -> &str;

    /// The device memory that a count may use now, in bytes.
    fn query_memory_limit(&self) -> u64;

    /// Whether the device has failed, so that it must be opened again.
    fn is_lost(&self) -> bool;

    /// Whether the driver emulates a GPU on the CPU.
    fn is_software(&self) -> bool;

    /// The peak device memory of a sweep, under `limit_bytes`.
    #[doc(hidden)]
    fn estimate_memory(&self, format: DeviceFormat, demand: MemoryDemand, limit_bytes: u64) -> f64;

    #[doc(hidden)]
    fn start_sweep(self: Arc<Self>, format: DeviceFormat) -> Result<Box<dyn DeviceSweep>>;
}

/// The error for a sweep that needs `required_bytes` on the device `name`. `qualifier` says how exact that is.
pub fn device_limit_error(name: &str, limit_bytes: u64, qualifier: &str, required_bytes: u64) -> Error {
    let text = format!(
        "device memory limit exceeded on {name}: limit {}, {qualifier} {} required; reduce the frontier width, raise any ",
        format_bytes(limit_bytes),
        format_bytes(required_bytes)
    );
    Error::too_large(message![text, Parameter::DeviceMemory, ", or use ", Parameter::Device.with_text("cpu")])
        .with_cause(Cause::MemoryLimit { limit_bytes, required_bytes })
}

/// What a sweep holds at its peak.
#[derive(Clone, Copy)]
pub struct MemoryDemand {
    pub value_count: f64,
    /// The host memory of its programs, index maps and lists of groups. A device has them in a form of similar size.
    pub index_bytes: f64,
}

/// The values of a sweep: one polynomial for each modulus.
#[derive(Clone, Copy)]
pub struct DeviceFormat<'a> {
    pub moduli: &'a [u64],
    pub coefficient_count: usize,
    /// Whether a block can have more than one value.
    pub is_linked: bool,
}

/// The location of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeviceAddress {
    pub buffer: u32,
    /// In values.
    pub offset: u32,
}

/// `len` consecutive values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub start: DeviceAddress,
    pub len: usize,
}

/// Calls a function on each index below a count, on the threads of the sweep.
pub type ParallelFor<'a> = &'a dyn Fn(usize, &(dyn Fn(usize) + Sync)) -> Result<()>;

/// The program of a class of groups.
pub struct DeviceClass<'a> {
    pub program: BoundProgram<'a>,
    /// The largest number of new groups in a [`DeviceJob`] of this class.
    pub max_group_count: usize,
}

/// New groups of one class, whose inputs come from the old groups of one partition.
pub struct DeviceJob<'a> {
    pub class_index: usize,
    pub indices: &'a GatherIndices,
    /// The index in the batch of the partition's first old group.
    pub first_old_group: usize,
    pub new_groups: Range<usize>,
}

/// Some partitions of a window.
#[derive(Default)]
pub struct DeviceBatch<'a> {
    pub jobs: Vec<DeviceJob<'a>>,
    pub old_groups: Vec<DeviceAddress>,
    pub new_groups: Vec<DeviceAddress>,
    /// For each of `old_groups`, an index into `old_layouts`.
    pub old_class_indices: Vec<u32>,
    pub old_layouts: &'a [BlockLayout<'a>],
}

/// The device memory and the command queue of one sweep.
///
/// Commands take effect in the order of the calls, so an extent may be reused as soon as its last reader is submitted.
/// In `words`, each value has its coefficients for the first modulus, then for the second, and so on.
pub trait DeviceSweep {
    /// The number of new values from which a batch keeps the device busy.
    fn min_batch_len(&self) -> usize;

    fn allocate(&mut self, len: usize) -> Result<Extent>;

    fn release(&mut self, extent: Extent);

    /// Fills `extent`, which consists of blocks of `block_lens` values.
    fn write(&mut self, extent: Extent, block_lens: &[u32], words: &[u64]) -> Result<()>;

    /// Waits for all submitted batches, and returns the words of `extent`.
    fn read(&mut self, extent: Extent, block_lens: &[u32]) -> Result<Vec<u64>>;

    /// Loads the programs and index maps to which the following batches refer.
    fn load_window(
        &mut self,
        classes: &[DeviceClass],
        kernel: &KernelContext,
        parallel_for: ParallelFor,
    ) -> Result<()>;

    /// Enqueues `batch`, and returns without waiting for it.
    fn submit(&mut self, batch: &DeviceBatch) -> Result<()>;

    /// The number of batches that are submitted but not complete. It first waits a few milliseconds for them, if
    /// there are more than `max_count`.
    fn poll(&mut self, max_count: usize) -> Result<usize>;
}
