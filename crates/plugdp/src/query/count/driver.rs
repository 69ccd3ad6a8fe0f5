//! Selects the fastest number representation that fits the memory limit, and retries with a smaller one if it does not.

use std::sync::Arc;

use num_bigint::BigUint;
use plugdp_core::error::{Cause, Error, ErrorKind, Message, Result};
use plugdp_core::message;
use plugdp_core::plan::Plan;
use plugdp_core::runtime::memory::trim_heap;
use plugdp_core::sweep::{self, SweepRequest};
use plugdp_core::value::RoundUpFloat;

use super::device::{DevicePasses, is_device_memory_error};
use super::passes::PassRunner;
use crate::estimate::{MemoryPrecheck, Workload};
use crate::long_run::interpolation::is_modulus_suitable;
use crate::long_run::pass::CountPass;
use crate::long_run::request::{CountRequest, Counts, NARROW_RESIDUE_BITS, Sums};
use crate::long_run::residues::{Representation, generate_moduli, reconstruct_sums};
use crate::long_run::sums::{reduce_sums, to_counts, to_sums};
use crate::long_run::terms::CountTerm;
use crate::problem::Problem;
use crate::problem::model::Model;

pub struct CountDriver<'a> {
    runner: PassRunner<'a>,
    /// `None` if a quick check shows that there is no solution.
    plan: Option<Arc<Plan>>,
}

impl<'a> CountDriver<'a> {
    /// Opens the checkpoint, if there is one, and plans the sweep. `model` must be that of `problem`.
    pub fn new(problem: &Problem, model: &'a Model, request: CountRequest) -> Result<Self> {
        let mut runner = PassRunner::new(problem, model, request)?;
        let plan = runner.plan_sweep()?;
        Ok(Self { runner, plan })
    }

    /// The counts modulo `modulus`, or else the exact ones.
    pub fn count(&mut self, modulus: Option<u64>) -> Result<Counts> {
        let Some(modulus) = modulus else { return to_counts(self.count_exactly()?) };
        Ok(self.count_with_moduli(&[modulus], "count modulo a number below 2^32".into())?.remove(0))
    }

    pub fn count_exactly(&mut self) -> Result<Sums> {
        self.retry_by_interpolation(Self::count_with_fitting_representation)
    }

    /// Calls `count`, and calls it again with a pass for each point if the polynomials exceed the memory limit.
    fn retry_by_interpolation<T>(&mut self, count: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let error = match count(self) {
            Err(error)
                if self.can_retry_after(&error) && self.runner.workload.interpolated_degree.is_none() =>
            {
                error
            }
            result => return result,
        };
        let model = self.runner.workload.model;
        if !self.runner.switch_to_interpolation() {
            let mut layouts = self.runner.workload.terms.iter().map(|term| &term.layout);
            let hint = layouts
                .find_map(|layout| Some(model.find_excessive_scale(layout)?.suggest_resolution(layout)));
            return Err(hint.into_iter().fold(error, Error::with_hint));
        }
        // A bound prunes only polynomials, so their error has the more useful hint.
        count(self).map_err(|other| {
            if other.kind() == ErrorKind::TooLarge && model.is_bounded() { error } else { other }
        })
    }

    /// Whether `error` is for the host's memory, and another method may be tried.
    fn can_retry_after(&self, error: &Error) -> bool {
        matches!(error.cause(), Cause::MemoryLimit { .. })
            && !is_device_memory_error(error)
            && self.runner.can_restart()
    }

    /// Retries with a smaller representation whenever a sweep exceeds the memory limit.
    fn count_with_fitting_representation(&mut self) -> Result<Sums> {
        let Some(plan) = self.plan.clone() else { return Ok(Sums::default()) };
        if let Some(counts) = self.count_exactly_on_device(&plan)? {
            return Ok(counts);
        }
        let mut precheck = MemoryPrecheck::default();
        let mut representation = match self.runner.last_saved_pass() {
            Some(pass) => Representation::for_modulus(pass.modulus),
            None => precheck.select_representation(
                &self.runner.workload,
                &plan,
                self.runner.workload.list_representations(),
            )?,
        };
        let is_single_process = self.runner.workload.communicator.is_single_process();
        loop {
            let error = match self.count_with_representation(&plan, representation) {
                Err(error) if error.kind() == ErrorKind::TooLarge && is_single_process => error,
                result => return result,
            };
            if self.runner.was_saved_with_more_memory() {
                return Err(
                    error.with_hint("name another checkpoint, since this one was saved with more memory")
                );
            }
            let mut candidates = Representation::ALL.to_vec();
            candidates.retain(|other| *other > representation && other.stored_bits() < error.value_bits);
            if candidates.is_empty() {
                return Err(error);
            }
            representation = precheck.select_representation(&self.runner.workload, &plan, &candidates)?;
        }
    }

    /// The counts modulo each of `moduli`, which the user chose. `narrowing_hint` says how to choose 32-bit ones.
    pub fn count_with_moduli(&mut self, moduli: &[u64], narrowing_hint: Message) -> Result<Vec<Counts>> {
        let representation = Representation::for_modulus(moduli.first().copied());
        self.retry_by_interpolation(|driver| driver.check_and_count(moduli, representation)).map_err(
            |error| {
                let can_narrow = error.kind() == ErrorKind::TooLarge
                    && representation == Representation::Residue63
                    && error.value_bits > NARROW_RESIDUE_BITS;
                if can_narrow {
                    error.with_hint(message![narrowing_hint, ", which takes half"])
                } else {
                    error
                }
            },
        )
    }

    fn check_and_count(&mut self, moduli: &[u64], representation: Representation) -> Result<Vec<Counts>> {
        let interpolated_degree = self.runner.workload.interpolated_degree;
        if interpolated_degree
            .is_some_and(|degree| moduli.iter().any(|&modulus| !is_modulus_suitable(modulus, degree)))
        {
            let sums = self.count_exactly()?;
            return moduli.iter().map(|&modulus| reduce_sums(&sums, modulus)).collect();
        }
        if let Some(plan) = &self.plan {
            let is_resumed = self.runner.last_saved_pass().is_some();
            if interpolated_degree.is_none() {
                self.runner.device_passes =
                    DevicePasses::select(&self.runner.workload, plan, moduli, is_resumed)?;
            }
            if !is_resumed && self.runner.device_passes.is_none() {
                MemoryPrecheck::default().select_representation(
                    &self.runner.workload,
                    plan,
                    &[representation],
                )?;
            }
        }
        self.count_each_modulus(moduli)
    }

    /// Inserts a 0 into `residues` for each missing key that has a solution. If any allowed key is missing, this takes a
    /// sweep with one bit for each degree.
    pub fn insert_zero_residues(&mut self, residues: &mut Counts) -> Result<()> {
        let is_complete =
            |term: &CountTerm| term.layout.list_entries().iter().all(|(key, _)| residues.contains_key(key));
        let Some(plan) = &self.plan else { return Ok(()) };
        if self.runner.workload.terms.iter().all(is_complete) {
            return Ok(());
        }
        if self.runner.device_passes.take().is_some() {
            self.runner
                .workload
                .model
                .settings
                .warn_cpu_fallback("takes another sweep to find the sizes that occur");
        }
        // A table has one term.
        let counts = match self.runner.count_term(plan, 0, &[CountPass::SUPPORT], 0) {
            Err(error) if self.can_retry_after(&error) => {
                self.count_exactly()?.into_keys().map(|key| (key, BigUint::ONE)).collect()
            }
            counts => counts?,
        };
        for (key, count) in counts {
            if count != BigUint::ZERO {
                residues.entry(key).or_default();
            }
        }
        Ok(())
    }

    /// Returns `None` if the count runs on the CPU.
    fn count_exactly_on_device(&mut self, plan: &Plan) -> Result<Option<Sums>> {
        let settings = self.runner.workload.model.settings;
        if settings.device.is_none() || self.runner.workload.interpolated_degree.is_some() {
            return Ok(None);
        }
        let saved_pass = self.runner.last_saved_pass();
        let representation =
            saved_pass.map_or(Representation::Residue32, |pass| Representation::for_modulus(pass.modulus));
        let Some(residue_bits) = representation.residue_bits() else {
            settings.warn_cpu_fallback("resumes a checkpoint that has whole numbers");
            return Ok(None);
        };
        // The bound of a custom rule takes a sweep, so the selection makes do with an estimate.
        let estimated_moduli = generate_moduli(self.runner.workload.bit_bound(), residue_bits);
        self.runner.device_passes =
            DevicePasses::select(&self.runner.workload, plan, &estimated_moduli, saved_pass.is_some())?;
        self.runner
            .device_passes
            .is_some()
            .then(|| self.count_with_representation(plan, representation))
            .transpose()
    }

    fn count_with_representation(&mut self, plan: &Plan, representation: Representation) -> Result<Sums> {
        let Some(residue_bits) = representation.residue_bits() else {
            return self.runner.sum_terms(plan, &[], 0).map(to_sums);
        };
        let bound = self.runner.workload.model.bound_sum(self.compute_bit_bound(plan)?)?;
        let moduli = generate_moduli(bound.bit_bound, residue_bits);
        if self.runner.device_passes.is_none()
            && self.runner.workload.model.factors.is_none()
            && self.runner.workload.interpolated_degree.is_none()
        {
            let is_resumed = self
                .runner
                .last_saved_pass()
                .is_some_and(|pass| Representation::for_modulus(pass.modulus) == representation);
            let reason = if is_resumed {
                "the checkpoint has residues"
            } else {
                "whole numbers do not fit the memory"
            };
            let prime_count = moduli.len();
            self.runner.workload.model.settings.warn(&format!(
                "{reason}, so this counts modulo {prime_count} primes of {residue_bits} bits in turn"
            ));
        }
        let results = self.count_each_modulus(&moduli)?;
        reconstruct_sums(&Vec::from_iter(moduli.into_iter().zip(results)), bound)
    }

    /// A custom rule has no a priori bound, so its count is rounded up in a sweep of one word per state.
    fn compute_bit_bound(&self, plan: &Plan) -> Result<u64> {
        let Workload { model, rule, .. } = &self.runner.workload;
        if !model.has_custom_rule() {
            return Ok(self.runner.workload.bit_bound());
        }
        let settings = self.runner.workload.resolve_settings().for_subquery();
        sweep::sum_accepted(SweepRequest::new(plan, rule, &settings, model.bytes), &RoundUpFloat)
            .map(RoundUpFloat::get_bit_length)
    }

    fn count_each_modulus(&mut self, moduli: &[u64]) -> Result<Vec<Counts>> {
        if self.runner.workload.interpolated_degree.is_some() {
            let settings = self.runner.workload.model.settings;
            let sweep_count = moduli.len() * self.runner.workload.count_passes();
            settings.warn(&format!(
                "the table does not fit the memory, so this interpolates it from {sweep_count} sweeps"
            ));
            settings.warn_cpu_fallback("interpolates its table");
        }
        let Some(plan) = &self.plan else { return Ok(vec![Counts::new(); moduli.len()]) };
        let mut results = Vec::new();
        for index in 0..moduli.len() {
            if moduli.len() > 1 {
                trim_heap();
            }
            results.push(self.runner.sum_terms(plan, moduli, index)?);
        }
        Ok(results)
    }
}
