//! The inputs that all parts of a running sweep share.

use std::ops::Range;
use std::sync::Arc;

use super::checkpoint::CheckpointContext;
use crate::plan::{Plan, Step};
use crate::rule::{Choice, Rule};
use crate::runtime::Runtime;
use crate::runtime::cache::RuleCache;
use crate::runtime::cluster::Communicator;
use crate::runtime::device::Device;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::{Positions, TransitionCache};

/// The device on which a block sweep runs. Its values have one residue for each of `moduli`, which must be all at most
/// 2^32 or all above it. Only one modulus may be 1, or be saved in a checkpoint.
#[derive(Clone, Copy)]
pub struct DeviceRequest<'a> {
    pub device: &'a Arc<dyn Device>,
    pub moduli: &'a [u64],
}

/// The inputs of a running sweep, except for its arithmetic.
#[derive(Clone, Copy)]
pub struct SweepContext<'a> {
    pub plan: &'a Plan,
    pub rule: &'a Arc<dyn Rule>,
    pub packing: Packing,
    /// Whether a choice at a step can change a value.
    pub is_weighted: &'a (dyn Fn(&Step, &Choice) -> bool + Sync),
    /// Whether each word of a value fits 32 bits.
    pub fits_u32: bool,
    /// Whether the sweep is recorded on a [`Tape`](super::Tape), to be run backwards.
    pub is_reversible: bool,
    /// The cache of compiled windows, and the key of the value's weighted choices, on which they depend.
    pub cache: Option<(&'a RuleCache, u32)>,
    pub communicator: Communicator<'a>,
    pub device: Option<DeviceRequest<'a>>,
    pub checkpoint_context: Option<&'a CheckpointContext<'a>>,
    pub runtime: &'a Runtime<'a>,
}

impl SweepContext<'_> {
    /// The bits that the steps at `positions` read or write.
    pub fn access_mask<const W: usize>(self, positions: Range<usize>) -> Bits<W> {
        positions.fold(Bits::ZERO, |mask, position| mask | self.packing.access_mask(self.plan.step(position)))
    }

    pub fn new_transition_cache<const W: usize>(
        self,
        step: &Arc<Step>,
        positions: Positions,
    ) -> TransitionCache<W> {
        TransitionCache::new(self.rule, self.packing, step, positions)
    }
}
