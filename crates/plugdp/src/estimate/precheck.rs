//! Selects the number representation of a count before it starts, and rejects a count that cannot fit.

use std::sync::Arc;

use plugdp_core::error::{Parameter, Result};
use plugdp_core::message;
use plugdp_core::plan::{Plan, find_max_cost};
use plugdp_core::rule::{Rule, Shape};
use plugdp_core::runtime::memory::{format_width_hint, trim_heap};

use super::forecast::Basis;
use super::rejection::Predictability;
use super::resource_model::{LIMB_BITS, ResourceModel};
use super::subproblem::is_diagonal;
use super::workload::Workload;
use crate::long_run::residues::Representation;
use crate::problem::model::Model;

/// Fails if one word for each state of `plan` is certain to exceed the memory limit. No query needs less.
pub fn precheck_memory(model: &Model, rule: &Arc<dyn Rule>, plan: &Plan) -> Result<()> {
    // Under a maximum weight, the plan omits edges that the subproblems would keep.
    if model.edge_subset.is_some() || model.options.max_weight.is_some() {
        return Ok(());
    }
    let workload = Workload::new_local(model, rule.clone());
    let mut precheck = MemoryPrecheck { resources: None, is_lower_bound: true };
    precheck.select_representation(&workload, plan, &[Representation::Residue63]).map(drop)
}

/// Whether the count is forecast to exceed the memory limit even in `representation`, however uncertain that is.
pub fn is_forecast_too_large(
    workload: &Workload,
    plan: &Plan,
    representation: Representation,
) -> Result<bool> {
    let resources = ResourceModel::fit(workload, plan, workload.parameters.probe.precheck_budget)?;
    Ok(resources.find_fitting(workload, &[representation]).is_none())
}

#[derive(Default)]
pub struct MemoryPrecheck {
    /// Fitted only if the count may not fit, and then only once.
    resources: Option<ResourceModel>,
    /// Whether the count is a proxy for a query that needs more memory.
    is_lower_bound: bool,
}

impl MemoryPrecheck {
    /// Which of `candidates`, in decreasing order of size, to try next. Fails if the smallest is certain not to fit.
    pub fn select_representation(
        &mut self,
        workload: &Workload,
        plan: &Plan,
        candidates: &[Representation],
    ) -> Result<Representation> {
        let Workload { model, budget, .. } = workload;
        let largest = candidates[0];
        let smallest = candidates[candidates.len() - 1];
        let state_bytes = overestimate_state_bytes(workload, plan, largest);
        let states_fit = |states: f64| budget.fits((states * state_bytes) as usize);
        let has_costly_data = model.has_component_data()
            && plan.frontier_width >= workload.parameters.rejection.min_component_data_width;
        // A tree runs in one process, which can retry with a smaller representation.
        if plan.tree.is_some()
            || (!has_costly_data && states_fit(overestimate_states(workload.rule.shape(), plan)))
        {
            return Ok(largest);
        }
        let settings = workload.resolve_settings();
        let request = workload.build_sweep_request(plan, &settings);
        // Along diagonals, one line reaches so few of the marks that the lower bound gives no estimate.
        if !model.is_bounded()
            && request.check_minimum_memory()?.is_some_and(states_fit)
            && !is_diagonal(model, plan)
        {
            return Ok(largest);
        }

        // A single process can retry with a smaller representation, which beats an inaccurate forecast.
        let can_retry = workload.communicator.is_single_process();
        let predictability = Predictability::classify(workload, plan);
        let is_forecast_needed = match predictability {
            _ if !can_retry => true,
            Predictability::Regular => true,
            Predictability::Drifting => !is_likely_to_fit(workload, plan, smallest)?,
            Predictability::Unknown => false,
        };
        if !is_forecast_needed {
            return Ok(largest);
        }
        let qualifier = if self.is_lower_bound { "upwards of" } else { "about" };
        let resources = self.fit_resources(workload, plan)?;
        let bytes = resources.estimate_bytes(smallest);
        if predictability
            .find_rejection_margin(workload, plan, resources, bytes)
            .is_some_and(|margin| !budget.fits((bytes / margin) as usize))
        {
            let required_bytes = budget.with_overhead(bytes as usize);
            let qualifier = if required_bytes == u64::MAX { "upwards of" } else { qualifier };
            let hint = message![format_width_hint(plan.frontier_width), ", or raise ", Parameter::Memory];
            return Err(budget
                .limit_error(qualifier, required_bytes, hint)
                .with_value_bits(smallest.stored_bits()));
        }
        if can_retry && (predictability != Predictability::Regular || resources.basis != Basis::Close) {
            return Ok(largest);
        }
        Ok(resources.find_fitting(workload, candidates).unwrap_or(smallest))
    }

    fn fit_resources(&mut self, workload: &Workload, plan: &Plan) -> Result<&ResourceModel> {
        let resources = match self.resources.take() {
            Some(resources) => resources,
            None => ResourceModel::fit(workload, plan, workload.parameters.probe.precheck_budget)?,
        };
        trim_heap();
        Ok(self.resources.insert(resources))
    }
}

/// Whether small probes forecast that the count fits, which spares it the time of the full ones.
fn is_likely_to_fit(workload: &Workload, plan: &Plan, representation: Representation) -> Result<bool> {
    for budget in workload.parameters.rejection.screening_budgets {
        let resources = ResourceModel::fit_with_budgets(workload, plan, budget, 0.0)?;
        if resources.find_fitting(workload, &[representation]).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Rarely fewer states than the largest layer has, and often far more. It takes no sweep.
pub(super) fn overestimate_states(shape: Shape, plan: &Plan) -> f64 {
    match &plan.tree {
        Some(tree) => tree.max_states,
        None => shape.overestimate_states(find_max_cost(&plan.costs)).powf(shape.excess_exponent()),
    }
}

/// About the states of all layers, or more. It takes no sweep.
pub fn estimate_total_states(shape: Shape, plan: &Plan) -> f64 {
    let max_cost = find_max_cost(&plan.costs);
    let full_layer_count: f64 = plan.costs.iter().map(|&cost| cost / max_cost).sum();
    overestimate_states(shape, plan) * full_layer_count
}

/// The bytes of a state's value, if it gains one bit at every step.
fn overestimate_state_bytes(workload: &Workload, plan: &Plan, representation: Representation) -> f64 {
    let extra_limbs = if representation == Representation::BigInteger {
        plan.sequence.len() / LIMB_BITS as usize
    } else {
        0
    };
    (size_of::<u64>() * (1 + extra_limbs) * workload.largest_pass().coefficient_count()) as f64
}
