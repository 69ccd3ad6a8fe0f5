//! The operations that the backward pass needs from a back end.

use std::ops::Range;

use plugdp_kernel::ScaledFloat;

use super::marginals::MarginalAccumulator;
use crate::error::Result;
use crate::rule::Choice;
use crate::state::bits::Bits;
use crate::state::packing::Packing;

/// A state of any width, with its link pattern.
pub type State = Bits<{ Packing::MAX_STATE_WORDS }>;

/// The values of one layer, in a layout that its tape defines.
pub type LayerBuffers = Vec<Box<[u64]>>;

/// Receives the position of a step, a choice there, and a summand of the number of solutions with that choice.
pub type MarginalSink<'a> = &'a mut dyn FnMut(usize, &Choice, ScaledFloat);

/// A sweep that can run backwards. Boundary `i` is the layer before window `i`.
///
/// A tape reserves its own memory, and the caller reserves the layers that it returns.
pub trait Tape {
    fn windows(&self) -> &[Range<usize>];

    /// The peak temporary memory of one window, as a multiple of the largest layer.
    fn working_layer_count(&self) -> usize;

    /// The backward values after the last window: `accepted_value` for each state that the rule accepts.
    fn terminal_layer(&mut self, accepted_value: &[u64]) -> Result<LayerBuffers>;

    /// The backward values before `window`, from those in `next_layer` after it.
    fn step_backward(&mut self, window: usize, next_layer: &LayerBuffers) -> Result<LayerBuffers>;

    /// The backward value of `state` in `layer`, which is at `boundary`.
    fn lookup<'a>(&self, boundary: usize, layer: &'a LayerBuffers, state: State) -> Option<&'a [u64]>;

    /// Emits the number of solutions with each choice of `window`. It is called once for each window, in order.
    fn accumulate_marginals(
        &mut self,
        window: usize,
        next_layer: &LayerBuffers,
        accumulator: &MarginalAccumulator,
        sink: MarginalSink,
    ) -> Result<()>;
}
