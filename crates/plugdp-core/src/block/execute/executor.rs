//! The interface through which the block sweep stores its layers and runs its windows.

use std::ops::Range;

use plugdp_kernel::KernelContext;

use super::prepare::PreparedWindow;
use crate::block::storage::{Layer, LayerStorage, PagePool};
use crate::error::Result;

/// The peak memory of a window.
#[derive(Clone, Copy, Default)]
pub struct PeakMemory {
    pub value_bytes: usize,
    pub other_bytes: usize,
}

/// Runs prepared windows on layers whose memory it owns.
pub trait WindowExecutor<const W: usize>: LayerStorage<W> {
    /// Returns the layer after `window`, which consists of `steps`. A dry run has no `kernel`, and its groups have no
    /// values.
    fn run(
        &mut self,
        window: PreparedWindow<W>,
        steps: &Range<usize>,
        kernel: Option<&KernelContext>,
    ) -> Result<Layer<W>>;

    /// The peak memory of the last window.
    fn last_peak(&self) -> PeakMemory;

    /// The pool of the layers' pages, or `None` if the layers are on a device. Strips and clusters need it.
    fn page_pool(&self) -> Option<&PagePool<'_>>;
}
