//! Whether a device runs a count, how many residues it takes at a time, and how fast.

use std::sync::Arc;

use plugdp_core::error::{Error, Result};
use plugdp_core::plan::Plan;
use plugdp_core::runtime::device::{Device, DeviceFormat, MemoryDemand, device_limit_error};
use plugdp_core::sweep::DeviceRequest;

use super::forecast::Forecast;
use super::precheck::overestimate_states;
use super::rejection::Predictability;
use super::resource_model::ResourceModel;
use super::workload::Workload;
use crate::long_run::request::NARROW_RESIDUE_BITS;
use crate::long_run::residues::{Representation, generate_moduli};

/// More moduli would save little more of the host's work.
const MAX_MODULI_PER_SWEEP: usize = 32;

/// The memory of a device, for the sweeps of one count.
pub struct DeviceBudget<'a> {
    pub device: &'a Arc<dyn Device>,
    workload: &'a Workload<'a>,
    plan: &'a Plan,
    limit_bytes: u64,
}

impl<'a> DeviceBudget<'a> {
    /// Returns `None` if the settings have no device, or with a warning if the CPU must or should run the count.
    pub fn new(workload: &'a Workload<'a>, plan: &'a Plan) -> Result<Option<Self>> {
        let user_settings = workload.model.settings;
        let Some(device) = &user_settings.device else { return Ok(None) };
        let budget = Self { device, workload, plan, limit_bytes: device.query_memory_limit() };
        if let Some(reason) = budget.find_cpu_fallback_reason()? {
            user_settings.warn_cpu_fallback(reason);
            return Ok(None);
        }
        if device.is_software() {
            user_settings.warn(&format!(
                "{} is a software driver, which is far slower than counting on the CPU",
                device.name()
            ));
        }
        Ok(Some(budget))
    }

    fn find_cpu_fallback_reason(&self) -> Result<Option<&'static str>> {
        let Self { workload, plan, .. } = *self;
        if workload.model.factors.is_some() {
            return Ok(Some("multiplies by factors"));
        }
        let settings = workload.resolve_settings().for_subquery();
        let request = workload.build_sweep_request(plan, &settings);
        if let Some(reason) = request.find_cpu_fallback_reason() {
            return Ok(Some(reason));
        }
        if !workload.model.is_bounded() || settings.sweep.is_some() {
            return Ok(None);
        }
        let pass = workload.largest_pass();
        if pass.is_pruning_faster_than_device(request, &workload.find_grading(pass))? {
            return Ok(Some("prunes most states by their size"));
        }
        let moduli = &[2];
        let fits = self.fits(moduli, self.overestimate_demand())
            || self.fits(moduli, self.fit_resources()?.estimate_demand());
        Ok((!fits).then_some("fits the device only if it prunes states by their size"))
    }

    /// How many of `moduli` one sweep can take. Fails if even one is certain not to fit.
    pub fn select_modulus_count(&self, moduli: &[u64]) -> Result<usize> {
        let moduli = self.limit_moduli(moduli);
        if self.fits(moduli, self.overestimate_demand()) {
            return Ok(moduli.len());
        }
        let resources = self.fit_resources()?;
        let required_bytes = self.estimate_bytes(&moduli[..1], resources.estimate_demand());
        let margin = Predictability::classify(self.workload, self.plan).find_rejection_margin(
            self.workload,
            self.plan,
            &resources,
            required_bytes,
        );
        if margin.is_some_and(|margin| required_bytes / margin > self.limit_bytes as f64) {
            return Err(self.format_rejection(required_bytes as u64, moduli[0]));
        }
        Ok(self.count_fitting_moduli(moduli, resources.estimate_demand()).max(1))
    }

    /// Adds the cost of the sweeps to `baseline`.
    pub fn forecast(&self, modulus: Option<u64>, baseline: Forecast) -> Result<Forecast> {
        let Self { device, workload, plan, .. } = *self;
        let parameters = &workload.parameters.resources;
        let moduli = modulus.map_or_else(
            || generate_moduli(workload.bit_bound(), NARROW_RESIDUE_BITS),
            |modulus| vec![modulus],
        );
        let representation = Representation::for_modulus(Some(moduli[0]));
        let mut resources = self.fit_resources()?;
        let demand = resources.estimate_demand();
        let fitting_count = self.count_fitting_moduli(self.limit_moduli(&moduli), demand);
        let sweep_moduli = &moduli[..divide_evenly(moduli.len(), fitting_count.max(1))];
        resources.measure_device(workload, plan, DeviceRequest { device, moduli: sweep_moduli })?;

        let host_bytes = parameters.allocator_overhead * demand.index_bytes + parameters.driver_bytes;
        let sweep_count = moduli.len().div_ceil(sweep_moduli.len());
        Ok(Forecast {
            states: resources.projection.max_states.round(),
            memory_bytes: (baseline.memory_bytes + host_bytes).round(),
            seconds: baseline.seconds + sweep_count as f64 * resources.estimate_seconds(representation),
            basis: resources.get_reported_basis(self.workload),
            residue_bits: representation.residue_bits(),
            passes: moduli.len(),
            fits: fitting_count > 0 && workload.budget.fits(demand.index_bytes as usize),
            device_memory_bytes: Some(self.estimate_bytes(sweep_moduli, demand).round()),
            residues_per_sweep: sweep_moduli.len(),
            ..baseline
        })
    }

    /// A checkpoint has the layer of one residue, so that the CPU can resume it.
    fn limit_moduli<'b>(&self, moduli: &'b [u64]) -> &'b [u64] {
        let max_count =
            if self.workload.model.settings.checkpoint.is_some() { 1 } else { MAX_MODULI_PER_SWEEP };
        &moduli[..moduli.len().min(max_count)]
    }

    fn count_fitting_moduli(&self, moduli: &[u64], demand: MemoryDemand) -> usize {
        (1..=moduli.len()).take_while(|&count| self.fits(&moduli[..count], demand)).count()
    }

    fn fit_resources(&self) -> Result<ResourceModel> {
        ResourceModel::fit(self.workload, self.plan, self.workload.parameters.probe.precheck_budget)
    }

    /// It takes no sweep.
    fn overestimate_demand(&self) -> MemoryDemand {
        MemoryDemand {
            value_count: overestimate_states(self.workload.rule.shape(), self.plan),
            index_bytes: 0.0,
        }
    }

    fn fits(&self, moduli: &[u64], demand: MemoryDemand) -> bool {
        self.estimate_bytes(moduli, demand) <= self.limit_bytes as f64
    }

    fn estimate_bytes(&self, moduli: &[u64], demand: MemoryDemand) -> f64 {
        let coefficient_count = self.workload.largest_pass().coefficient_count();
        let format = DeviceFormat { moduli, coefficient_count, is_linked: self.workload.rule.shape().linked };
        self.device.estimate_memory(format, demand, self.limit_bytes)
    }

    fn format_rejection(&self, required_bytes: u64, modulus: u64) -> Error {
        let qualifier = if required_bytes == u64::MAX { "upwards of" } else { "about" };
        device_limit_error(self.device.name(), self.limit_bytes, qualifier, required_bytes)
            .with_value_bits(Representation::for_modulus(Some(modulus)).stored_bits())
    }
}

/// The size of the largest part, if `total` is divided evenly into the fewest parts of at most `max_size`.
pub fn divide_evenly(total: usize, max_size: usize) -> usize {
    total.div_ceil(total.div_ceil(max_size))
}
