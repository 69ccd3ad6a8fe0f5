//! The sum, modulo a number, of the product of the factors of each solution's choices.

use plugdp_kernel::{Arithmetic, NumberType, TransitionWeight, encode_residue_factor};

use super::accumulator::Accumulator;
use crate::modulus::Modulus;
use crate::plan::Step;
use crate::rule::Choice;

/// Assigns a residue to each choice along a plan.
pub trait ResidueFactors: Sync {
    /// Whether the factor of `choice` can differ from 1 at any occurrence of `step`.
    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool;

    /// As [`Accumulator::weight_cache_key`]. Each bit must stand for a set of weighted choices, since keys are united.
    fn weight_cache_key(&self) -> u32;

    /// The factor of `choice` at `position` in the plan.
    fn get_factor(&self, position: usize, choice: &Choice) -> u64;

    /// The factor that every solution has.
    fn get_constant(&self) -> u64 {
        1
    }
}

/// A solution counts as the product of all of `factors`.
pub struct WeightedResidue<'a> {
    pub modulus: Modulus,
    pub factors: &'a [&'a dyn ResidueFactors],
}

impl WeightedResidue<'_> {
    fn multiply_factors(&self, get_factor: impl Fn(&dyn ResidueFactors) -> u64) -> u64 {
        self.factors.iter().fold(1, |product, &factors| self.modulus.multiply(product, get_factor(factors)))
            % self.modulus.0
    }
}

impl Accumulator for WeightedResidue<'_> {
    type Output = u64;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::WeightedResidue { modulus: self.modulus.0 }.into()
    }

    fn one(&self) -> Vec<u64> {
        vec![self.multiply_factors(|factors| factors.get_constant())]
    }

    fn branch_one(&self) -> Vec<u64> {
        vec![1 % self.modulus.0]
    }

    fn decode(&self, words: &[u64]) -> u64 {
        words[0]
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.factors.iter().any(|factors| factors.is_weighted(step, choice))
    }

    fn weight_cache_key(&self) -> u32 {
        self.factors.iter().fold(0, |key, factors| key | factors.weight_cache_key())
    }

    fn get_transition_weight(&self, position: usize, _: &Step, choice: &Choice) -> TransitionWeight {
        let residue = self.multiply_factors(|factors| factors.get_factor(position, choice));
        TransitionWeight { factor: encode_residue_factor(residue, self.modulus.0), ..TransitionWeight::UNIT }
    }
}
