//! Builds the forecast of a sweep, and scales it to that of a recurrence.

use std::time::Instant;

use plugdp_core::error::Result;
use plugdp_core::plan::Plan;
use plugdp_core::runtime::memory::MemoryBudget;

use super::device::DeviceBudget;
use super::forecast::{Basis, Forecast};
use super::joined::forecast_tree;
use super::parameters::ResourceParameters;
use super::resource_model::{LIMB_BITS, ResourceModel};
use super::workload::Workload;
use crate::long_run::interpolation::is_modulus_suitable;
use crate::long_run::residues::{Representation, generate_moduli};
use crate::problem::Problem;
use crate::problem::model::Model;

pub struct SweepForecast {
    pub forecast: Forecast,
    /// Whether one residue takes less work than a probe may.
    pub is_cheap: bool,
}

/// The model of `problem`, and the forecast of a count that needs nothing more.
pub fn build_timed_model(problem: &Problem) -> Result<(Model<'_>, Forecast)> {
    let start_time = Instant::now();
    let model = Model::new(problem)?;
    let resources = ResourceParameters::default();
    let baseline = Forecast {
        solver: None,
        width: 0,
        joins: 0,
        states: 0.0,
        memory_bytes: resources.idle_bytes + model.bytes as f64,
        seconds: resources.idle_seconds + start_time.elapsed().as_secs_f64(),
        basis: Basis::Close,
        residue_bits: None,
        passes: 1,
        fits: true,
        device_memory_bytes: None,
        residues_per_sweep: 1,
    };
    Ok((model, baseline))
}

/// Adds the cost of planning and sweeping `model` to `baseline`.
pub fn forecast_sweep(model: &Model, modulus: Option<u64>, mut baseline: Forecast) -> Result<SweepForecast> {
    let start_time = Instant::now();
    let mut workload = Workload::for_count(model);
    let plan = match model.find_infeasibility_reason() {
        Some(_) => None,
        None => {
            workload.check_table_size()?;
            Some(model.plan(&*workload.rule, None)?)
        }
    };
    baseline.seconds += start_time.elapsed().as_secs_f64();
    let Some(plan) = plan else { return Ok(SweepForecast { forecast: baseline, is_cheap: true }) };

    let baseline = Forecast { width: plan.frontier_width, ..baseline };
    if let Some(budget) = DeviceBudget::new(&workload, &plan)? {
        return Ok(SweepForecast { forecast: budget.forecast(modulus, baseline)?, is_cheap: false });
    }
    if let Some(tree) = &plan.tree {
        let forecast = forecast_tree(&workload, &plan, tree, modulus, &baseline)?;
        return Ok(SweepForecast { forecast, is_cheap: forecast.basis == Basis::Close });
    }
    let sweep = forecast_on_cpu(&workload, &plan, modulus, &baseline)?;
    if sweep.forecast.fits || !workload.switch_to_interpolation() {
        return Ok(sweep);
    }
    let max_degree = workload.interpolated_degree.unwrap_or(0);
    let modulus = modulus.filter(|&modulus| is_modulus_suitable(modulus, max_degree));
    let interpolated = forecast_on_cpu(&workload, &plan, modulus, &baseline)?;
    Ok(if interpolated.forecast.fits || !model.is_bounded() { interpolated } else { sweep })
}

/// Adds the cost of the sweeps to `baseline`.
fn forecast_on_cpu(
    workload: &Workload,
    plan: &Plan,
    modulus: Option<u64>,
    baseline: &Forecast,
) -> Result<SweepForecast> {
    let parameters = &workload.parameters;
    let resources = ResourceModel::fit(workload, plan, parameters.probe.timing_budget)?;
    let candidates = if modulus.is_some() {
        &[Representation::for_modulus(modulus)][..]
    } else {
        workload.list_representations()
    };
    let fitting = resources.find_fitting(workload, candidates);
    let smallest =
        candidates.iter().copied().min_by_key(|&candidate| resources.estimate_bytes(candidate) as u128);
    let representation = fitting.or(smallest).unwrap_or(candidates[0]);
    let passes = match representation.residue_bits() {
        Some(residue_bits) if modulus.is_none() => {
            generate_moduli(workload.model.bound_sum(workload.bit_bound())?.bit_bound, residue_bits).len()
        }
        _ => 1,
    };
    let sweep_bytes = parameters.resources.allocator_overhead * resources.estimate_bytes(representation);
    let forecast = Forecast {
        states: resources.projection.max_states.round(),
        memory_bytes: (baseline.memory_bytes + sweep_bytes).round(),
        seconds: baseline.seconds + passes as f64 * resources.estimate_seconds(representation),
        basis: resources.get_reported_basis(workload),
        residue_bits: representation.residue_bits(),
        passes: passes * workload.interpolated_degree.map_or(1, |degree| degree + 1),
        fits: fitting.is_some(),
        ..*baseline
    };
    let is_cheap = resources.estimate_work(Representation::Residue63) < parameters.probe.timing_budget;
    Ok(SweepForecast { forecast, is_cheap })
}

/// A strip's recurrence has about a quarter as many terms as its sweep has states.
pub fn estimate_recurrence_order(sweep: &Forecast) -> f64 {
    sweep.states / 4.0 + 1.0
}

/// The forecast of a strip of `length` lines. `short_strip` is the same strip with a few lines, `sweep` the forecast
/// of one residue of it, and `short_count_bits` the bit length of its count, if that is known.
pub fn forecast_recurrence(
    short_strip: &Problem,
    sweep: Forecast,
    short_count_bits: Option<u64>,
    length: usize,
    modulus: Option<u64>,
) -> Forecast {
    let order = estimate_recurrence_order(&sweep);
    let short_length = short_strip.board.sides().into_iter().fold(1, usize::max) as f64;
    let line_cells = short_strip.board.cell_count() as f64 / short_length;
    let line_bits = short_count_bits.map_or(line_cells, |bits| bits.saturating_sub(1) as f64 / short_length);
    // The search applies the transfer matrix about six times per term. An exact count repeats it for as many primes
    // as the coefficients need, and then multiplies polynomials whose coefficients reach half the answer's length.
    let prime_count = if modulus.is_some() { 1.0 } else { 1.0 + order * line_cells / LIMB_BITS };
    let coefficient_words = if modulus.is_some() { 1.0 } else { 1.0 + length as f64 * line_bits / 128.0 };
    let matrix_size = sweep.states * line_cells;
    let polynomial_words = order * coefficient_words;
    let search_seconds = prime_count * 6.0 * order * matrix_size * 1e-9;
    let memory_bytes = (sweep.memory_bytes + 32.0 * (matrix_size + polynomial_words)).round();
    Forecast {
        memory_bytes,
        fits: memory_bytes <= MemoryBudget::new(short_strip.settings.memory, 0).limit_bytes() as f64,
        seconds: sweep.seconds + search_seconds + 2e-8 * polynomial_words.powf(1.45),
        basis: Basis::Estimate,
        residue_bits: Representation::for_modulus(modulus).residue_bits(),
        ..sweep
    }
}
