//! The support of a generating polynomial: the set of degrees that have a solution.

use plugdp_kernel::{Arithmetic, NumberType, SET_WORD_BITS, TransitionWeight};

use super::accumulator::Accumulator;
use super::grading::PlanGrading;
use crate::plan::Step;
use crate::rule::{Choice, Outlook, Rule};

/// A bitset over the degrees up to a maximum. The last word may also have bits for higher degrees.
pub struct Support<'a> {
    pub grading: PlanGrading<'a>,
    pub max_degree: usize,
}

impl Accumulator for Support<'_> {
    type Output = Vec<bool>;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::DegreeSet { word_count: self.max_degree / SET_WORD_BITS + 1 }.into()
    }

    fn one(&self) -> Vec<u64> {
        let mut words = vec![0; self.get_words_per_value(0)];
        words[0] = 1;
        words
    }

    fn decode(&self, words: &[u64]) -> Vec<bool> {
        let contains = |degree| words[degree / SET_WORD_BITS] >> (degree % SET_WORD_BITS) & 1 == 1;
        (0..=self.max_degree).map(contains).collect()
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.grading.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.grading.cache_key()
    }

    fn get_transition_weight(&self, position: usize, _: &Step, choice: &Choice) -> TransitionWeight {
        TransitionWeight { degree_shift: self.grading.get_degree(position, choice), ..TransitionWeight::UNIT }
    }

    fn has_degree_bound(&self) -> bool {
        self.grading.cache_key() != 0
    }

    fn is_prunable(&self, _: usize, words: &[u64], rule: &dyn Rule, state: &Outlook) -> bool {
        let Some(index) = words.iter().position(|&word| word != 0) else { return true };
        let min_degree = index * SET_WORD_BITS + words[index].trailing_zeros() as usize;
        min_degree + self.grading.bound_remaining_degree(rule, state) > self.max_degree
    }
}
