//! Generating polynomials, which separate the solutions by a statistic such as their size.

use plugdp_kernel::{Arithmetic, TransitionWeight};

use super::accumulator::Accumulator;
use super::grading::PlanGrading;
use crate::plan::Step;
use crate::rule::{Choice, Outlook, Rule};

/// One coefficient of type `inner` for each degree up to a maximum. Solutions of a higher degree are dropped.
pub struct TruncatedPolynomial<'a, V> {
    pub inner: &'a V,
    pub grading: PlanGrading<'a>,
    pub max_degree: usize,
}

impl<V> TruncatedPolynomial<'_, V> {
    fn to_constant(&self, mut words: Vec<u64>) -> Vec<u64> {
        words.resize(words.len() * (self.max_degree + 1), 0);
        words
    }
}

impl<V: Accumulator> Accumulator for TruncatedPolynomial<'_, V> {
    type Output = Vec<V::Output>;

    fn arithmetic(&self) -> Arithmetic {
        Arithmetic { coefficient_count: self.max_degree + 1, ..self.inner.arithmetic() }
    }

    fn one(&self) -> Vec<u64> {
        self.to_constant(self.inner.one())
    }

    fn branch_one(&self) -> Vec<u64> {
        self.to_constant(self.inner.branch_one())
    }

    fn decode(&self, words: &[u64]) -> Self::Output {
        words
            .chunks(words.len() / self.coefficient_count())
            .map(|coefficient| self.inner.decode(coefficient))
            .collect()
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.grading.is_weighted(step, choice) || self.inner.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.grading.cache_key() | self.inner.weight_cache_key()
    }

    fn get_transition_weight(&self, position: usize, step: &Step, choice: &Choice) -> TransitionWeight {
        TransitionWeight {
            degree_shift: self.grading.get_degree(position, choice).min(self.coefficient_count()),
            ..self.inner.get_transition_weight(position, step, choice)
        }
    }

    fn has_degree_bound(&self) -> bool {
        true
    }

    fn is_prunable(&self, _: usize, words: &[u64], rule: &dyn Rule, state: &Outlook) -> bool {
        let Some(index) = words.iter().position(|&word| word != 0) else { return true };
        let min_degree = index / (words.len() / self.coefficient_count());
        min_degree + self.grading.bound_remaining_degree(rule, state) > self.max_degree
    }
}
