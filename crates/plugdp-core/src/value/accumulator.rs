//! The interface through which sweeps use a value type.

use plugdp_kernel::{Arithmetic, TransitionWeight};

use crate::plan::Step;
use crate::rule::{Choice, Outlook, Rule};

/// A value type, with the weights that choices apply to it. Sweeps use it as `dyn`, so they are compiled once.
pub trait Accumulator: Sync {
    /// The decoded form of a value.
    type Output
    where
        Self: Sized;

    fn arithmetic(&self) -> Arithmetic;

    /// The value of the empty partial solution.
    fn one(&self) -> Vec<u64>;

    /// As [`Self::one`], without a factor that each solution has only once.
    fn branch_one(&self) -> Vec<u64> {
        self.one()
    }

    fn decode(&self, words: &[u64]) -> Self::Output
    where
        Self: Sized;

    /// Whether `choice` can change a value at any occurrence of `step`.
    fn is_weighted(&self, _step: &Step, _choice: &Choice) -> bool {
        false
    }

    /// A key that two accumulators share only if the same choices are [weighted](Self::is_weighted), and 0 if none is.
    fn weight_cache_key(&self) -> u32 {
        0
    }

    /// The weight of `choice` at `step`, which is at `position` in the plan.
    fn get_transition_weight(&self, _position: usize, _step: &Step, _choice: &Choice) -> TransitionWeight {
        TransitionWeight::UNIT
    }

    /// Whether degrees above a bound are dropped, so that states can be pruned.
    fn has_degree_bound(&self) -> bool {
        false
    }

    /// Whether [`Self::is_prunable`] can hold.
    fn can_prune(&self) -> bool {
        self.has_degree_bound()
    }

    /// Whether no completion of `state` under `rule` can meet the bound, if it has the value `words` after `position`.
    fn is_prunable(&self, _position: usize, _words: &[u64], _rule: &dyn Rule, _state: &Outlook) -> bool {
        false
    }

    /// The number of coefficients in a value.
    fn coefficient_count(&self) -> usize {
        self.arithmetic().coefficient_count
    }

    /// The words per value with which counts of `bit_length` bits do not overflow.
    fn get_words_per_value(&self, bit_length: u32) -> usize {
        self.arithmetic().get_words_per_value(bit_length)
    }

    /// Whether every word of a value is below 2^32.
    fn fits_u32(&self) -> bool {
        self.arithmetic().fits_u32()
    }
}
