//! Runs the passes of a count, on the CPU or a device, and saves each in the checkpoint.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use plugdp_core::error::{Error, Result};
use plugdp_core::modulus::Modulus;
use plugdp_core::plan::Plan;
use plugdp_core::runtime::cache::{Cache, RuleCache};
use plugdp_core::sweep::{self, SweepRequest};

use super::collective::encode_start_message;
use super::device::DevicePasses;
use crate::estimate::{Workload, is_forecast_too_large, precheck_weight_table};
use crate::family::rule_spec::VertexTracking;
use crate::long_run::count_checkpoint::CountCheckpoint;
use crate::long_run::fingerprint::hash_request;
use crate::long_run::interpolation::interpolate_coefficients;
use crate::long_run::pass::CountPass;
use crate::long_run::request::{CountRequest, Counts};
use crate::long_run::residues::{Representation, get_low_word};
use crate::long_run::sums::check_modulus;
use crate::problem::Problem;
use crate::problem::model::Model;

pub struct PassRunner<'a> {
    pub workload: Workload<'a>,
    /// `None` if the count runs on the CPU.
    pub device_passes: Option<DevicePasses>,
    request: CountRequest,
    cache: Option<RuleCache>,
    checkpoint: Option<CountCheckpoint>,
    has_started_sweep: bool,
}

impl<'a> PassRunner<'a> {
    /// Opens the checkpoint, if there is one. `model` must be that of `problem`.
    pub fn new(problem: &Problem, model: &'a Model, request: CountRequest) -> Result<Self> {
        check_modulus(model.factors.as_ref(), request.modulus)?;
        let mut workload = Workload::for_count(model);
        // All ranks must intern their patterns in the same order, so none may start with cached patterns.
        let cache = problem
            .get_rule_cache(model, VertexTracking::Approximate)
            .filter(|_| workload.communicator.is_single_process());
        let mut checkpoint = None;
        if let Some(options) = &model.settings.checkpoint {
            if model.custom_rule.as_ref().is_some_and(|rule| rule.key().is_none()) {
                return Err(Error::input(
                    "a checkpoint cannot tell one custom rule from another; give it a `key`",
                ));
            }
            let fingerprint = hash_request(model, request);
            checkpoint =
                Some(CountCheckpoint::open(options, fingerprint, model.graph.roles.len(), model.settings)?);
        }
        let saved_pass = checkpoint.as_ref().and_then(CountCheckpoint::last_started_pass);
        if saved_pass.is_some_and(|pass| pass.point.is_some()) {
            workload.switch_to_interpolation();
        }
        Ok(Self { workload, device_passes: None, request, cache, checkpoint, has_started_sweep: false })
    }

    /// The plan of all passes, or `None` if a quick check shows that there is no solution.
    pub fn plan_sweep(&mut self) -> Result<Option<Arc<Plan>>> {
        let workload = &mut self.workload;
        let model = workload.model;
        if let Some(order) = self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.order.clone()) {
            return Ok(Some(model.plan_from_order(&*workload.rule, order)?.into()));
        }
        if model.find_infeasibility_reason().is_some() {
            return Ok(None);
        }
        workload.check_table_size()?;
        if self.request.modulus.is_none() {
            // The factors alone may have too many digits.
            model.bound_sum(0)?;
        }
        let plan = model.plan(&*workload.rule, self.cache.as_ref())?;
        if plan.tree.is_some() {
            model.settings.warn_no_checkpoint(sweep::JOINED_METHOD);
            // A resumed count would sweep the stored order without the joins.
            self.checkpoint = None;
        }
        // On a cluster or a device, the memory of this process does not limit the layers.
        if workload.communicator.is_single_process() && model.settings.device.is_none() {
            let request = workload.build_sweep_request(&plan, model.settings);
            workload.terms.iter().try_for_each(|term| precheck_weight_table(model, &term.layout, request))?;
        }
        // Ranks cannot retry a failed sweep, so they follow the forecast, unless a bound may prune most states.
        if !workload.communicator.is_single_process()
            && plan.tree.is_none()
            && !model.statistics.is_empty()
            && !model.is_bounded()
        {
            let CountRequest { modulus, share } = self.request;
            let modulus = modulus.or(share.map(|share| 1 << share.residue_bits));
            let smallest =
                modulus.map_or(Representation::Residue32, |_| Representation::for_modulus(modulus));
            if is_forecast_too_large(workload, &plan, smallest)? {
                workload.switch_to_interpolation();
            }
        }
        Ok(Some(plan))
    }

    /// Replaces the polynomials by a pass for each point, on the CPU. Returns whether the workload allows that.
    pub fn switch_to_interpolation(&mut self) -> bool {
        if !self.workload.switch_to_interpolation() {
            return false;
        }
        self.device_passes = None;
        // The sweeps at all points have the same programs.
        if self.cache.is_none() && self.workload.communicator.is_single_process() {
            self.cache = Some(Cache::default().for_rule(Vec::new()));
        }
        true
    }

    /// Whether the count may start again by another method. Ranks cannot recover from a failed sweep.
    pub fn can_restart(&self) -> bool {
        !self.was_saved_with_more_memory()
            && (self.workload.communicator.is_single_process() || !self.has_started_sweep)
    }

    /// A retry discards the saved passes, which is wasteful if the user can restore the higher limit.
    pub fn was_saved_with_more_memory(&self) -> bool {
        self.last_saved_pass().is_some()
            && self.checkpoint.as_ref().is_some_and(|checkpoint| {
                self.workload.budget.limit_bytes() < checkpoint.max_limit_bytes / 10 * 9
            })
    }

    pub fn last_saved_pass(&self) -> Option<CountPass> {
        let pass = self.checkpoint.as_ref()?.last_started_pass()?;
        (pass.point.is_some() == self.workload.interpolated_degree.is_some()).then_some(pass)
    }

    /// The counts modulo `moduli[modulus_index]`, or the exact ones if `moduli` is empty.
    pub fn sum_terms(&mut self, plan: &Plan, moduli: &[u64], modulus_index: usize) -> Result<Counts> {
        let mut sums: BTreeMap<usize, BigInt> = BTreeMap::new();
        for term_index in 0..self.workload.terms.len() {
            let sign = if self.workload.terms[term_index].is_subtracted { -1 } else { 1 };
            for (key, count) in self.count_term(plan, term_index, moduli, modulus_index)? {
                *sums.entry(key).or_default() += sign * BigInt::from(count);
            }
        }
        if let Some(&modulus) = moduli.get(modulus_index) {
            for sum in sums.values_mut() {
                *sum = sum.mod_floor(&modulus.into());
            }
        }
        sums.retain(|_, sum| *sum != BigInt::ZERO);
        Ok(sums.into_iter().map(|(key, sum)| (key, sum.into_parts().1)).collect())
    }

    /// Runs the passes of one term, and returns each key with a count.
    pub fn count_term(
        &mut self,
        plan: &Plan,
        term_index: usize,
        moduli: &[u64],
        modulus_index: usize,
    ) -> Result<Vec<(usize, BigUint)>> {
        let pass = self.workload.terms[term_index].to_pass(moduli.get(modulus_index).copied());
        let coefficients = match (self.workload.interpolated_degree, pass.modulus) {
            (Some(degree), Some(modulus)) if modulus != CountPass::SUPPORT => {
                let evaluate = |point| {
                    let value =
                        self.complete_pass(plan, pass.with_point(point), point, moduli, modulus_index)?;
                    Ok(get_low_word(&value[0]))
                };
                let values = (0..=degree).map(evaluate).collect::<Result<_>>()?;
                interpolate_coefficients(values, Modulus(modulus)).into_iter().map(BigUint::from).collect()
            }
            _ => self.complete_pass(plan, pass, term_index, moduli, modulus_index)?,
        };
        Ok(self.workload.terms[term_index].extract_counts(&coefficients))
    }

    /// Runs `pass`, unless the checkpoint or an earlier sweep has its result. It is at `pass_index` among those of its modulus.
    fn complete_pass(
        &mut self,
        plan: &Plan,
        pass: CountPass,
        pass_index: usize,
        moduli: &[u64],
        modulus_index: usize,
    ) -> Result<Vec<BigUint>> {
        let saved = self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.find_coefficients(pass));
        let mut coefficients =
            saved.map(Vec::from).or_else(|| self.device_passes.as_mut()?.take_finished(pass));
        loop {
            if let Some(coefficients) = coefficients {
                return Ok(coefficients);
            }
            let remaining_moduli = &moduli[modulus_index..];
            let sweep_count = self
                .device_passes
                .as_ref()
                .map_or(1, |passes| passes.count_next_moduli(remaining_moduli.len()));
            // The progress is measured in passes of one modulus each.
            let pass_count = self.workload.count_passes();
            let total = (moduli.len().max(1) * pass_count) as f64;
            let start = (modulus_index * pass_count + pass_index * sweep_count) as f64;
            let progress = start / total..(start + sweep_count as f64) / total;
            coefficients = self.run_pass(
                plan,
                pass,
                &remaining_moduli[..sweep_count.min(remaining_moduli.len())],
                progress,
            )?;
        }
    }

    /// Runs `pass`, whose sweep covers `progress` of the count. A device computes all `moduli`, of which that of `pass`
    /// is the first, or returns `None` if they are too many.
    fn run_pass(
        &mut self,
        plan: &Plan,
        pass: CountPass,
        moduli: &[u64],
        progress: Range<f64>,
    ) -> Result<Option<Vec<BigUint>>> {
        self.has_started_sweep = true;
        let workload = &self.workload;
        let is_support = pass.modulus == Some(CountPass::SUPPORT);
        let checkpoint = self.checkpoint.as_mut().filter(|_| !is_support);
        // The limit is queried before `resolve_settings`, so that the sweep gets the one that is saved.
        let limit_bytes = if checkpoint.is_some() { workload.budget.limit_bytes() } else { 0 };

        let mut settings = workload.resolve_settings();
        if let Some(report_progress) = settings.progress.take()
            && !is_support
        {
            let Range { start, end } = progress;
            settings.progress =
                Some(Arc::new(move |fraction| report_progress(start * (1.0 - fraction) + end * fraction)));
        }
        let start_message = if workload.communicator.is_single_process() {
            Vec::new()
        } else {
            encode_start_message(workload.model, self.request, pass, &plan.order)
        };
        let request =
            SweepRequest { start_message: &start_message, ..workload.build_sweep_request(plan, &settings) };
        let grading = workload.find_grading(pass);
        let mut run_sweep = |request: SweepRequest| match &mut self.device_passes {
            Some(passes) => passes.run(pass, request, &grading, moduli),
            None => pass.run(request, &grading, workload.model.factors.as_ref()).map(Some),
        };

        let Some(checkpoint) = checkpoint else {
            return run_sweep(SweepRequest { cache: self.cache.as_ref(), ..request });
        };
        // The cache is not used: the patterns in a checkpoint must be interned with the indices that they had.
        let context = checkpoint.start_pass(pass, &plan.order, limit_bytes, &settings)?;
        let coefficients = run_sweep(SweepRequest { checkpoint_context: Some(&context), ..request })?;
        drop(context);
        if let Some(coefficients) = &coefficients {
            checkpoint.finish_pass(pass, coefficients, &settings)?;
        }
        Ok(coefficients)
    }
}
