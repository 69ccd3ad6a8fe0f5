//! The value of a generating polynomial at one point, which takes one residue per state whatever its degree.

use super::grading::PlanGrading;
use super::weighted_residue::ResidueFactors;
use crate::modulus::Modulus;
use crate::plan::Step;
use crate::rule::Choice;

/// Gives each solution the factor `point` to the power of its degree.
pub struct PointPowers<'a> {
    pub grading: PlanGrading<'a>,
    pub point: u64,
    pub modulus: Modulus,
}

impl ResidueFactors for PointPowers<'_> {
    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.grading.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.grading.cache_key()
    }

    fn get_factor(&self, position: usize, choice: &Choice) -> u64 {
        self.modulus.power(self.point, self.grading.get_degree(position, choice) as u64)
    }
}
