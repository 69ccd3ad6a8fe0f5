//! A max-plus value whose states are dropped below a minimum score for each position.

use plugdp_kernel::{Arithmetic, TransitionWeight};

use super::accumulator::Accumulator;
use super::max_plus::MaxPlus;
use crate::plan::Step;
use crate::rule::{Choice, Outlook, Rule};

/// Each value of `inner` must start with a score of one limb. Only the hashed sweep drops states.
pub struct ScoreFloor<'a, V> {
    pub inner: V,
    /// The minimum after the step at each position. If it is empty, no state is dropped.
    pub min_scores: &'a [i64],
}

impl<V: Accumulator> Accumulator for ScoreFloor<'_, V> {
    type Output = V::Output;

    fn arithmetic(&self) -> Arithmetic {
        self.inner.arithmetic()
    }

    fn one(&self) -> Vec<u64> {
        self.inner.one()
    }

    fn decode(&self, words: &[u64]) -> V::Output {
        self.inner.decode(words)
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.inner.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.inner.weight_cache_key()
    }

    fn get_transition_weight(&self, position: usize, step: &Step, choice: &Choice) -> TransitionWeight {
        self.inner.get_transition_weight(position, step, choice)
    }

    fn can_prune(&self) -> bool {
        !self.min_scores.is_empty()
    }

    fn is_prunable(&self, position: usize, words: &[u64], _: &dyn Rule, _: &Outlook) -> bool {
        MaxPlus::decode_limb(words[0]) < self.min_scores[position]
    }
}
