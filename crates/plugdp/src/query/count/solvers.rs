//! Offers a count, or its forecast, to the solvers.

use plugdp_core::error::Result;

use crate::estimate::Forecast;
use crate::long_run::request::{Counts, Sums};
use crate::long_run::sums::{check_modulus, reduce_sums, to_counts};
use crate::problem::Model;
use crate::solver::try_solvers;

const METHOD: &str = "needs no sweep";

/// The exact sums, if a solver applies.
pub fn sum_by_solver(model: &Model) -> Result<Option<Sums>> {
    Ok(call_solver(model, None)?.inspect(|_| warn_unused_settings(model)))
}

/// The counts modulo each of `moduli`, where `None` stands for the exact counts, if a solver applies to all.
pub fn count_by_solver(
    model: &Model,
    moduli: impl IntoIterator<Item = Option<u64>>,
) -> Result<Option<Vec<Counts>>> {
    let mut results = Vec::new();
    for modulus in moduli {
        let Some(sums) = call_solver(model, modulus)? else { return Ok(None) };
        results.push(match modulus {
            Some(modulus) => reduce_sums(&sums, modulus)?,
            None => to_counts(sums)?,
        });
    }
    warn_unused_settings(model);
    Ok(Some(results))
}

pub fn forecast_solver(model: &Model, modulus: Option<u64>, baseline: &Forecast) -> Result<Option<Forecast>> {
    if has_saved_sweep(model) {
        return Ok(None);
    }
    try_solvers(model, |solver| solver.forecast(model, modulus, baseline))
}

fn call_solver(model: &Model, modulus: Option<u64>) -> Result<Option<Sums>> {
    if has_saved_sweep(model) {
        return Ok(None);
    }
    check_modulus(model.factors.as_ref(), modulus)?;
    try_solvers(model, |solver| solver.count(model, modulus))
}

/// Only a sweep writes a checkpoint, and only a sweep can validate and resume one.
fn has_saved_sweep(model: &Model) -> bool {
    model.settings.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.path.exists())
}

fn warn_unused_settings(model: &Model) {
    model.settings.warn_no_checkpoint(METHOD);
    model.settings.warn_cpu_fallback(METHOD);
}
