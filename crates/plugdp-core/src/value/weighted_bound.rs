//! An upper bound on a weighted count, which guides sampling and gives marginals.

use plugdp_kernel::{Arithmetic, NumberType, RoundUpFactor, RoundUpFloat, TransitionWeight};

use super::accumulator::Accumulator;
use super::factors::Factors;
use crate::decimal::Decimal;
use crate::error::{Error, Result};
use crate::plan::{Plan, Step};
use crate::rule::Choice;

/// Half the exponent range of a [`RoundUpFloat`]. The other half is for the number of partial solutions.
const MAX_RANGE_BITS: u64 = 1 << 23;

/// A [`RoundUpFloat`] that is proportional to the weighted count. No factor may be negative.
///
/// Its exponent cannot be negative, so the empty partial solution has a value that no product takes below 2^39.
pub struct WeightedBound<'a> {
    plan: &'a Plan,
    exact_factors: &'a Factors,
    rounded_factors: Factors<RoundUpFactor>,
    initial_value: u64,
}

impl<'a> WeightedBound<'a> {
    pub fn new(factors: &'a Factors, plan: &'a Plan) -> Result<Self> {
        let round_up = |factor: &Decimal| {
            let (significand, exponent) =
                if factor.is_zero() { (0.0, 0) } else { factor.round_up_to_binary() };
            Some(RoundUpFactor { significand, exponent })
        };
        let rounded_factors = factors.try_map(round_up).expect("`round_up` does not fail");
        let sum_bits = |measure: fn(i64) -> i64| -> u64 {
            let measure = |factor: &RoundUpFactor| measure(factor.exponent).max(0).unsigned_abs();
            (0..plan.sequence.len())
                .map(|position| rounded_factors.sum_possible(plan, position, measure))
                .sum()
        };
        let shrink_bits = sum_bits(|exponent| -exponent);
        let range_bits = shrink_bits + sum_bits(|exponent| exponent + 1);
        if range_bits > MAX_RANGE_BITS {
            return Err(Error::too_large(format!(
                "too large: the products of these factors may span a ratio of 2^{range_bits}, and the limit is \
                 2^{MAX_RANGE_BITS}; use factors closer to 1, or a smaller board"
            )));
        }
        // A constant changes no proportion, unless it is 0.
        let is_zero = factors.constants.iter().any(|(count, factor)| *count > 0 && factor.is_zero());
        let initial_value = if is_zero { 0 } else { RoundUpFloat::from_exponent(shrink_bits + 1) };
        Ok(Self { plan, exact_factors: factors, rounded_factors, initial_value })
    }

    /// The exact product of the factors of `choices`, each of which has its position.
    pub fn multiply_exactly<'c>(&self, choices: impl Iterator<Item = (usize, &'c Choice)>) -> Decimal {
        choices
            .flat_map(|(position, choice)| self.exact_factors.list_chosen(self.plan, position, choice))
            .product()
    }
}

impl Accumulator for WeightedBound<'_> {
    type Output = u64;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::WeightedRoundUpFloat.into()
    }

    fn one(&self) -> Vec<u64> {
        vec![self.initial_value]
    }

    fn decode(&self, words: &[u64]) -> u64 {
        words[0]
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.rounded_factors.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.rounded_factors.cache_key()
    }

    fn get_transition_weight(&self, position: usize, _: &Step, choice: &Choice) -> TransitionWeight {
        let factors = self.rounded_factors.list_chosen(self.plan, position, choice).copied();
        let factor = factors.fold(RoundUpFactor::ONE, RoundUpFactor::multiply).to_words();
        TransitionWeight { factor, ..TransitionWeight::UNIT }
    }
}
