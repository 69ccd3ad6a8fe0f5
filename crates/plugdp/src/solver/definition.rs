//! The `Solver` trait.

use num_bigint::BigUint;
use plugdp_core::error::Result;
use plugdp_core::solutions::VisitSolution;

use super::packed_solutions::PackedSolutions;
use crate::estimate::Forecast;
use crate::long_run::request::Sums;
use crate::problem::Model;
use crate::problem::weights::Weights;

/// An algorithm for the problems of some kind. Its answers are those of the sweep, except for the order of a list or
/// of ties, and for the samples that a seed draws.
///
/// A method returns `None` if the solver does not apply, or if the sweep is faster. It has then visited no solution.
pub trait Solver: Sync {
    /// The sum for each key of the model's statistics, or for the key 0 if it has none. A table has exactly the keys
    /// that have a solution. The caller reduces the sums modulo `modulus`, so they need only be congruent.
    fn count(&self, _model: &Model, _modulus: Option<u64>) -> Result<Option<Sums>> {
        Ok(None)
    }

    /// `baseline` with the solver's name and the cost of [`Self::count`], if that applies.
    fn forecast(
        &self,
        _model: &Model,
        _modulus: Option<u64>,
        _baseline: &Forecast,
    ) -> Result<Option<Forecast>> {
        Ok(None)
    }

    fn find_best(&self, _model: &Model, _request: BestRequest) -> Result<Option<Ranking>> {
        Ok(None)
    }

    /// Visits `count` samples, until `visit` breaks. Those for a smaller `count` are a prefix.
    fn sample(&self, _model: &Model, _count: usize, _seed: u64, _visit: VisitSolution) -> Result<Option<()>> {
        Ok(None)
    }

    /// Visits every solution, until `visit` breaks.
    fn list(&self, _model: &Model, _visit: VisitSolution) -> Result<Option<()>> {
        Ok(None)
    }
}

#[derive(Clone, Copy)]
pub struct BestRequest<'a> {
    /// Signed so that the best solutions score highest.
    pub weights: &'a Weights,
    /// At least 1.
    pub top: usize,
    pub counts_ties: bool,
}

pub struct Ranking {
    /// The `top` best, best first, or all if there are fewer.
    pub solutions: PackedSolutions,
    /// The number of optimal solutions, if the request `counts_ties`.
    pub ties: BigUint,
}
