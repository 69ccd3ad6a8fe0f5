//! The forecast of a plan with joins, from as much of its sweep as a probe may run.

use std::sync::Mutex;
use std::time::Instant;

use plugdp_core::error::{ErrorKind, Result};
use plugdp_core::plan::{JoinTree, Plan};
use plugdp_core::sweep::{SweepRequest, WindowStatistics};

use super::forecast::{Basis, Forecast};
use super::workload::Workload;
use crate::long_run::pass::CountPass;
use crate::long_run::residues::Representation;

#[derive(Default)]
struct Measurements {
    completed_steps: usize,
    work: f64,
    max_states: f64,
    max_bytes: f64,
}

/// Adds the cost of the sweeps to `baseline`.
pub fn forecast_tree(
    workload: &Workload,
    plan: &Plan,
    tree: &JoinTree,
    modulus: Option<u64>,
    baseline: &Forecast,
) -> Result<Forecast> {
    let parameters = &workload.parameters.probe;
    let pass = CountPass { modulus, ..workload.largest_pass() };
    let state_work =
        parameters.hashed_word_work * (parameters.hashed_state_words + pass.coefficient_count() as f64);
    let measurements = Mutex::new(Measurements::default());
    let observe_operation = |operation: WindowStatistics| {
        let mut measurements = measurements.lock().expect("the observer does not panic");
        measurements.completed_steps = operation.position;
        measurements.work += operation.step_count as f64 * state_work;
        measurements.max_states = measurements.max_states.max(operation.state_count);
        measurements.max_bytes = measurements.max_bytes.max(operation.other_bytes);
        measurements.work < parameters.sizing_budget + parameters.timing_budget
    };
    let settings = workload.resolve_settings().for_subquery();
    let request = SweepRequest::new(plan, &workload.rule, &settings, workload.model.bytes);
    let start_time = Instant::now();
    let result = pass.run(
        SweepRequest { observer: Some(&observe_operation), ..request },
        &workload.find_grading(pass),
        None,
    );
    let seconds = start_time.elapsed().as_secs_f64();
    // The observer also stops a sweep with `Cancelled`.
    settings.check_cancelled()?;
    let error_kind = match result {
        Err(error) if !matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::TooLarge) => {
            return Err(error);
        }
        result => result.err().map(|error| error.kind()),
    };

    let Measurements { completed_steps, max_states, max_bytes, .. } =
        measurements.into_inner().expect("the observer does not panic");
    let sum_costs = |costs: &[f64]| costs.iter().sum::<f64>().max(1.0);
    let (states, time_factor) = match error_kind {
        None => (max_states, 1.0),
        Some(_) => (
            max_states.max(tree.max_states),
            sum_costs(&plan.costs) / sum_costs(&plan.costs[..completed_steps]),
        ),
    };
    let sweep_bytes = max_bytes * states / max_states.max(1.0);
    Ok(Forecast {
        joins: tree.count_joins(),
        states: states.round(),
        memory_bytes: (baseline.memory_bytes + sweep_bytes).round(),
        seconds: baseline.seconds + seconds * time_factor * workload.count_passes() as f64,
        basis: if error_kind.is_none() { Basis::Close } else { Basis::Estimate },
        residue_bits: Representation::for_modulus(modulus).residue_bits(),
        fits: error_kind != Some(ErrorKind::TooLarge) && workload.budget.fits(sweep_bytes as usize),
        ..*baseline
    })
}
