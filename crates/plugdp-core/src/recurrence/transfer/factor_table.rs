//! The distinct factors of the arcs of a transfer matrix.

use num_bigint::BigInt;

use crate::decimal::{Decimal, power_of_ten};
use crate::plan::Plan;
use crate::rule::Choice;
use crate::value::Factors;

/// To make them integers, all the factors of a step are multiplied by 10 to the power of the step's *scale*.
pub struct FactorTable<'a> {
    plan: &'a Plan,
    factors: Option<&'a Factors>,
    /// The first is 1.
    pub integers: Vec<BigInt>,
}

impl<'a> FactorTable<'a> {
    pub fn new(plan: &'a Plan, factors: Option<&'a Factors>) -> Self {
        Self { plan, factors, integers: vec![BigInt::ONE] }
    }

    /// The sum of the scales of the steps at `positions`.
    pub fn sum_scales(&self, positions: impl IntoIterator<Item = usize>) -> u64 {
        let Some(factors) = self.factors else { return 0 };
        let get_scale = |position| factors.sum_possible(self.plan, position, |factor| factor.scale().into());
        positions.into_iter().map(get_scale).sum()
    }

    /// The index into `integers` of the factor of `choice` at `position`, or `None` if there are no factors.
    pub fn intern(&mut self, position: usize, choice: &Choice) -> Option<u16> {
        let factor: Decimal = self.factors?.list_chosen(self.plan, position, choice).product();
        let shift = self.sum_scales([position]) as u32 - factor.scale();
        let integer = factor.significand() * BigInt::from(power_of_ten(shift));
        let index = self.integers.iter().position(|known| *known == integer).unwrap_or_else(|| {
            self.integers.push(integer);
            self.integers.len() - 1
        });
        Some(index as u16)
    }
}
