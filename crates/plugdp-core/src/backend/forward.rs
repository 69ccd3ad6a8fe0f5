//! The operations that the driver loop needs from a back end.

use std::ops::Range;

use super::checkpoint::RecordSink;
use super::schedule::WindowPair;
use crate::error::Result;
use crate::runtime::statistics::WindowStatistics;

/// The counters and the value of each state after the last step.
pub type FinalStates = Vec<(u32, Vec<u64>)>;

/// A layer of states and values that advances one window at a time.
///
/// A back end is constructed with its first layer, which is the initial state or comes from a checkpoint.
/// `sweep::driver` then calls these methods in the order of the [schedule](super::schedule), on every rank.
pub trait Backend {
    /// The windows from the first layer to the end of the plan.
    fn windows(&self) -> &[Range<usize>];

    /// The number of states in the current layer. It is only called if the sweep has a state limit.
    fn state_count(&self) -> usize;

    /// Advances the layer through `pair.window`, partitioned for `pair.next`, and reports progress.
    fn run_window(&mut self, pair: WindowPair) -> Result<()>;

    /// The statistics of `window`, which has just run, or `None` if it was skipped because the layer was empty.
    /// It is only called if the sweep has an observer.
    fn collect_statistics(&self, window: Range<usize>) -> Option<WindowStatistics>;

    /// Stores a copy of the layer, where a strip branches into a tail.
    fn save_layer(&mut self) -> Result<()>;

    /// Returns the states of the current layer, which is a final one, and replaces it by the saved copy, if any.
    fn take_final_states(&mut self) -> Result<FinalStates>;

    /// Emits the records from which the constructor restores the current layer. Only the root rank's `sink` stores them.
    fn write_checkpoint(&mut self, sink: RecordSink) -> Result<()>;

    /// Called after a successful sweep, to return reusable data to the cache.
    fn close(self: Box<Self>) {}
}
