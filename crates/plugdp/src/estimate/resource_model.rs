//! The memory and time of a count in each representation, fitted to probes.

use std::num::NonZeroUsize;
use std::sync::Arc;

use plugdp_core::error::Result;
use plugdp_core::plan::Plan;
use plugdp_core::rule::Rule;
use plugdp_core::runtime::device::MemoryDemand;
use plugdp_core::runtime::settings::{Settings, Sweep};
use plugdp_core::sweep::{DeviceRequest, SweepRequest, WindowStatistics};

use super::forecast::Basis;
use super::parameters::EstimateParameters;
use super::probe::{Probe, ProbeKind, count_arithmetic_work, run_probes};
use super::projection::{GrowthModel, Projection};
use super::subproblem::{Subproblem, build_subproblems, has_regular_growth};
use super::workload::Workload;
use crate::family::rule_spec::VertexTracking;
use crate::long_run::residues::Representation;

/// The bits in one limb of a big integer.
pub const LIMB_BITS: f64 = 63.0;

pub struct ResourceModel {
    pub projection: Projection,
    pub basis: Basis,
    parameters: EstimateParameters,
    backend: Sweep,
    /// The ranks among which each layer is partitioned.
    pub rank_count: f64,
    /// The number of coefficients in each pass.
    coefficient_counts: Vec<f64>,
    /// The mean growth of the largest value.
    bits_per_step: f64,
    seconds_per_work_unit: f64,
}

/// The subproblems of a count, followed by the count itself.
struct ProbeSet<'a> {
    workload: &'a Workload<'a>,
    plan: &'a Plan,
    subproblems: Vec<Subproblem>,
    subproblem_rules: Vec<Arc<dyn Rule>>,
}

impl<'a> ProbeSet<'a> {
    fn new(workload: &'a Workload<'a>, plan: &'a Plan) -> Self {
        let Workload { model, rule, .. } = workload;
        let subproblems = build_subproblems(model, plan, &**rule);
        // Only a pass with a grading prunes, and so needs a rule that knows the subproblem's vertices.
        let subproblem_rules =
            Vec::from_iter(subproblems.iter().map(|subproblem| match workload.largest_pass().layout_code {
                0 => rule.clone(),
                _ => model.build_rule_for_subgraph(&subproblem.graph, VertexTracking::Approximate),
            }));
        Self { workload, plan, subproblems, subproblem_rules }
    }

    fn run(&'a self, settings: &'a Settings, kind: ProbeKind, budget: f64) -> Result<Vec<Probe<'a>>> {
        let Workload { model, rule, parameters, .. } = self.workload;
        let plans = self.subproblems.iter().map(|subproblem| &subproblem.plan).chain([self.plan]);
        let inputs = plans.zip(self.subproblem_rules.iter().chain([rule]));
        let requests = inputs.map(|(plan, rule)| SweepRequest::new(plan, rule, settings, model.bytes));
        run_probes(&Vec::from_iter(requests), kind, budget, &parameters.probe)
    }
}

impl ResourceModel {
    /// `value_budget` is the work of the largest probe with values.
    pub fn fit(workload: &Workload, plan: &Plan, value_budget: f64) -> Result<Self> {
        Self::fit_with_budgets(workload, plan, workload.parameters.probe.sizing_budget, value_budget)
    }

    /// `sizing_budget` is the work of the largest probe that measures layer sizes.
    pub fn fit_with_budgets(
        workload: &Workload,
        plan: &Plan,
        sizing_budget: f64,
        value_budget: f64,
    ) -> Result<Self> {
        let Workload { model, rule, parameters, .. } = workload;
        let mut settings = workload.resolve_settings().for_subquery();
        let request = SweepRequest::new(plan, rule, &settings, 0);
        let backend = request.predict_backend();
        let min_states = if model.is_bounded() { 1.0 } else { request.estimate_min_states() };
        settings.sweep = Some(backend);
        settings.memory = Some(workload.budget.limit_bytes().min(parameters.probe.max_bytes));
        // Threads gain little on a small layer, so the speed of one thread is measured.
        let serial_settings = Settings { threads: Some(NonZeroUsize::MIN), ..settings.clone() };

        let pass = workload.largest_pass();
        let grading = workload.find_grading(pass);
        let probe_set = ProbeSet::new(workload, plan);
        let probe_with = |settings, kind, budget| probe_set.run(settings, kind, budget);
        let has_component_data = model.has_component_data();
        // The hashed sweep has no dry run, so its probes with values get both budgets.
        let (dry_runs, value_budget) = match backend {
            Sweep::Block => (Some(probe_with(&settings, ProbeKind::DryRun, sizing_budget)?), value_budget),
            _ if has_component_data || rule.shape().enumerates_edge_subsets => {
                (None, (sizing_budget + value_budget) / parameters.probe.branching_slowdown)
            }
            Sweep::Hashed | Sweep::Joined => (None, sizing_budget + value_budget),
        };
        let value_probes =
            probe_with(&serial_settings, ProbeKind::Count(backend, pass, &grading), value_budget)?;

        let is_block = backend == Sweep::Block;
        // A rule that enumerates edge subsets has a single group in each block layer.
        let has_many_groups = is_block && !rule.shape().enumerates_edge_subsets;
        let growth_model = GrowthModel {
            parameters: &parameters.growth,
            default_exponent: rule.shape().cost_exponent(),
            excess_exponent: rule.shape().excess_exponent(),
            has_many_groups,
            has_component_data,
            min_states,
        };
        let projection = growth_model.project(dry_runs.as_ref().unwrap_or(&value_probes), plan);
        let basis = if is_block && model.is_bounded() && model.settings.sweep != Some(Sweep::Block) {
            Basis::Bound
        } else if projection.is_from_complete_runs
            && !has_component_data
            && projection.error_factor <= parameters.growth.max_close_error
            && (projection.extrapolation_factor == 1.0
                || (is_block && has_regular_growth(model, &**rule, plan)))
        {
            Basis::Close
        } else {
            Basis::Estimate
        };

        let mut resources = Self {
            projection,
            basis,
            parameters: *parameters,
            backend,
            rank_count: if is_block { workload.communicator.size() as f64 } else { 1.0 },
            coefficient_counts: workload.passes().map(|pass| pass.coefficient_count() as f64).collect(),
            bits_per_step: estimate_final_bits(workload, &probe_set.subproblems, &value_probes)
                / plan.sequence.len().max(1) as f64,
            seconds_per_work_unit: 0.0,
        };
        let timed_probe = &value_probes[value_probes.len() - 1];
        resources.seconds_per_work_unit = resources.measure_seconds_per_work_unit(timed_probe)
            / resources.estimate_speedup(timed_probe, has_many_groups, settings.most_threads());
        Ok(resources)
    }

    /// Replaces the speed of the CPU by that of `device`, so that [`Self::estimate_seconds`] gives the time of one sweep
    /// with all its moduli.
    pub fn measure_device(&mut self, workload: &Workload, plan: &Plan, device: DeviceRequest) -> Result<()> {
        let settings = workload.resolve_settings().for_subquery();
        let probe_set = ProbeSet::new(workload, plan);
        let pass = workload.largest_pass();
        let grading = workload.find_grading(pass);
        let kind = ProbeKind::DeviceCount(device, pass, &grading);
        let mut probes = probe_set.run(&settings, kind, self.parameters.probe.timing_budget)?;
        let probe = probes.last_mut().expect("there is at least one probe");
        probe.windows.iter_mut().for_each(|window| window.value_width /= device.moduli.len());
        self.seconds_per_work_unit = self.measure_seconds_per_work_unit(probe);
        Ok(())
    }

    /// The basis to report. A subproblem may omit the terminals of a second pair, so the layers may be larger than projected.
    pub fn get_reported_basis(&self, workload: &Workload) -> Basis {
        let may_be_larger = workload.model.terminals.len() > 2 && self.projection.extrapolation_factor != 1.0;
        if self.basis == Basis::Close && may_be_larger { Basis::Estimate } else { self.basis }
    }

    /// The peak memory of each rank, excluding its model.
    pub fn estimate_bytes(&self, representation: Representation) -> f64 {
        self.find_peak(|window| self.estimate_window_value_bytes(representation, window) + window.other_bytes)
    }

    /// What a device must hold.
    pub fn estimate_demand(&self) -> MemoryDemand {
        MemoryDemand {
            value_count: self.find_peak(|window| window.word_bytes) / size_of::<u64>() as f64,
            index_bytes: self.find_peak(|window| window.other_bytes),
        }
    }

    /// The arithmetic work of the exact count, or of one residue.
    pub fn estimate_work(&self, representation: Representation) -> f64 {
        let mut work = 0.0;
        for coefficient_count in &self.coefficient_counts {
            for window in &self.projection.windows {
                let words_per_value = coefficient_count * self.estimate_words(representation, window);
                work += count_arithmetic_work(self.backend, window, words_per_value, &self.parameters.probe);
            }
        }
        work
    }

    /// The time of the exact count, or of one residue.
    pub fn estimate_seconds(&self, representation: Representation) -> f64 {
        self.coefficient_counts.len() as f64 * self.projection.setup_seconds
            + self.seconds_per_work_unit * self.estimate_work(representation) / self.rank_count
    }

    /// The first of `candidates` that fits the workload's memory limit.
    pub fn find_fitting(&self, workload: &Workload, candidates: &[Representation]) -> Option<Representation> {
        candidates
            .iter()
            .copied()
            .find(|&candidate| workload.budget.fits(self.estimate_bytes(candidate) as usize))
    }

    fn find_peak(&self, measure: impl Fn(&WindowStatistics) -> f64) -> f64 {
        self.projection.windows.iter().map(measure).fold(0.0, f64::max)
    }

    fn estimate_window_value_bytes(&self, representation: Representation, window: &WindowStatistics) -> f64 {
        let is_packed = representation == Representation::Residue32 && self.backend == Sweep::Block;
        let max_coefficient_count = self.coefficient_counts.iter().copied().fold(1.0, f64::max);
        let scale = if is_packed { 0.5 } else { 1.0 } * max_coefficient_count / self.rank_count;
        window.word_bytes * self.estimate_words(representation, window) * scale
    }

    /// The words of one coefficient in `window`. Near a limb boundary, it is the mean of the two possible widths.
    fn estimate_words(&self, representation: Representation, window: &WindowStatistics) -> f64 {
        if representation != Representation::BigInteger {
            return 1.0;
        }
        let parameters = &self.parameters.resources;
        let bits =
            self.bits_per_step * (window.position - window.step_count) as f64 + f64::from(window.bit_growth);
        let uncertainty = parameters.uncertain_bits + parameters.uncertain_bit_fraction * bits;
        f64::midpoint(((bits - uncertainty) / LIMB_BITS).ceil(), ((bits + uncertainty) / LIMB_BITS).ceil())
            .max(1.0)
    }

    /// Only the windows with at least half of the probe's peak count, since small ones are dominated by overhead.
    fn measure_seconds_per_work_unit(&self, probe: &Probe) -> f64 {
        let min_states = probe.max_states() / 2.0;
        let mut seconds = 0.0;
        let mut work = 1.0;
        for window in probe.windows.iter().filter(|window| window.state_count >= min_states) {
            seconds += window.seconds;
            work += count_arithmetic_work(
                self.backend,
                window,
                window.value_width as f64,
                &self.parameters.probe,
            );
        }
        seconds / work
    }

    /// The ratio of the count's throughput to that of the single-threaded `probe`.
    fn estimate_speedup(&self, probe: &Probe, has_many_groups: bool, thread_count: usize) -> f64 {
        let parameters = &self.parameters.resources;
        let states = self.projection.max_states;
        let size_ratio = (states.min(parameters.saturation_states) / probe.max_states()).max(1.0);
        let size_speedup = size_ratio.powf(parameters.size_speedup_exponent);
        let busy_threads = (states / parameters.states_per_thread).clamp(1.0, thread_count as f64);
        let thread_speedup = busy_threads.powf(parameters.thread_speedup_exponent);
        match self.backend {
            Sweep::Block if has_many_groups => thread_speedup * size_speedup,
            // Threads that share a group read the same operands.
            Sweep::Block => thread_speedup.sqrt() / size_speedup,
            Sweep::Hashed | Sweep::Joined => thread_speedup,
        }
    }
}

/// The bit length of a count is nearly linear in its bit bound, so the last two probes determine it.
fn estimate_final_bits(workload: &Workload, subproblems: &[Subproblem], probes: &[Probe]) -> f64 {
    let measure_bound_and_bits = |probe: &Probe| {
        let subproblem = subproblems.iter().find(|subproblem| std::ptr::eq(&subproblem.plan, probe.plan));
        let graph = subproblem.map_or(&workload.model.graph, |subproblem| &subproblem.graph);
        let max_bits = probe.windows.iter().map(|window| window.max_bit_length).max().unwrap_or(0);
        let length_ratio = probe.plan.sequence.len() as f64 / probe.completed_steps().max(1) as f64;
        (workload.model.compute_bit_bound(graph) as f64, f64::from(max_bits) * length_ratio)
    };
    let mut points = probes.iter().rev().map(measure_bound_and_bits);
    let (last_bound, last_bits) = points.next().unwrap_or_default();
    let (previous_bound, previous_bits) = points.next().unwrap_or_default();
    let slope = (last_bits - previous_bits).max(0.0) / (last_bound - previous_bound).max(1.0);
    last_bits + slope * (workload.bit_bound() as f64 - last_bound)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::model::Model;
    use crate::{Board, loops};

    /// The measured peak of this count is 720 MB.
    #[test]
    fn fit_to_tiny_probes_is_not_close_and_has_the_right_magnitude() {
        let problem = loops(Board::new(26, 26)).cover();
        let model = Model::new(&problem).unwrap();
        let workload = Workload::for_count(&model);
        let plan = model.plan(&*workload.rule, None).unwrap();
        // The largest probes are 8 to 16 wide.
        for budget in [1e6, 2e6, 4e6, 1e7, 2e7] {
            let resources = ResourceModel::fit_with_budgets(&workload, &plan, budget, budget).unwrap();
            let ratio = resources.estimate_bytes(Representation::BigInteger) / 720e6;
            let tolerance = if resources.basis == Basis::Close { 1.25 } else { 4.0 };
            assert!(ratio.max(ratio.recip()) < tolerance, "budget {budget}: {ratio}, {}", resources.basis);
            assert!(budget > 4e6 || resources.basis == Basis::Estimate, "budget {budget}");
        }
    }
}
