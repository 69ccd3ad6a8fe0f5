//! Computes the counts by a problem's `statistics` with the first method that applies: a recurrence, a solver or sweeps.

use plugdp_core::decimal::Decimal;
use plugdp_core::error::Result;
use plugdp_core::value::Residue;

use super::collective::run_collective;
use super::driver::CountDriver;
use super::lazy_model::LazyModel;
use super::solvers::{count_by_solver, sum_by_solver};
use crate::long_run::request::{CountRequest, Counts, Sums};
use crate::long_run::sums::{decode_sums, encode_sums, to_count, to_counts, to_sums};

/// The counts modulo `modulus`, or else the exact ones.
pub fn compute_counts(lazy_model: &LazyModel, modulus: Option<u64>) -> Result<Counts> {
    let problem = lazy_model.problem;
    modulus.map(Residue::new).transpose()?;
    if modulus.is_none() && problem.has_factors() {
        return to_counts(compute_sums(lazy_model, None)?);
    }
    let request = CountRequest { modulus, share: None };
    let mut results = run_collective(lazy_model, request, || {
        if let Some(count) = problem.count_by_recurrence(modulus)? {
            return Ok(vec![Counts::from([(0, to_count(&count)?)])]);
        }
        let model = lazy_model.get()?;
        if let Some(results) = count_by_solver(model, [modulus])? {
            return Ok(results);
        }
        let mut driver = CountDriver::new(problem, model, request)?;
        let mut counts = driver.count(modulus)?;
        if !problem.statistics.is_empty() && modulus.is_some() {
            driver.insert_zero_residues(&mut counts)?;
        }
        Ok(vec![counts])
    })?;
    Ok(results.remove(0))
}

/// As [`compute_counts`], but factors may make an exact count negative or fractional.
pub fn compute_sums(lazy_model: &LazyModel, modulus: Option<u64>) -> Result<Sums> {
    if modulus.is_some() || !lazy_model.problem.has_factors() {
        return compute_counts(lazy_model, modulus).map(to_sums);
    }
    let request = CountRequest { modulus: None, share: None };
    run_collective(lazy_model, request, || Ok(encode_sums(&sum_on_root(lazy_model, request)?)))
        .map(decode_sums)
}

fn sum_on_root(lazy_model: &LazyModel, request: CountRequest) -> Result<Sums> {
    // The sweeps for all the primes share their programs.
    let problem = lazy_model.problem.clone().cache(&lazy_model.problem.cache.clone().unwrap_or_default());
    if let Some(sum) = problem.count_by_recurrence(None)? {
        return Ok(Sums::from([(0, sum)]));
    }
    let model = lazy_model.get()?;
    if let Some(sums) = sum_by_solver(model)? {
        return Ok(sums);
    }
    let mut driver = CountDriver::new(&problem, model, request)?;
    let mut sums = driver.count_exactly()?;
    // The solutions of a row can sum to 0 only if a factor is not positive.
    let is_positive = |factor: &Decimal| (*factor.significand() > 0.into()).then_some(());
    if !problem.statistics.is_empty()
        && model.factors.iter().any(|factors| factors.try_map(is_positive).is_none())
    {
        let mut rows = Counts::from_iter(sums.keys().map(|&key| (key, Default::default())));
        driver.insert_zero_residues(&mut rows)?;
        for key in rows.into_keys() {
            sums.entry(key).or_default();
        }
    }
    Ok(sums)
}
