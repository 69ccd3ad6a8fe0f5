//! The sweeps of one count, and the resources that they may use.

use std::num::NonZeroUsize;
use std::sync::Arc;

use plugdp_core::error::Result;
use plugdp_core::plan::Plan;
use plugdp_core::rule::Rule;
use plugdp_core::runtime::cluster::Communicator;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::settings::Settings;
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::Grading;

use super::parameters::EstimateParameters;
use crate::family::rule_spec::VertexTracking;
use crate::long_run::pass::CountPass;
use crate::long_run::residues::Representation;
use crate::long_run::terms::CountTerm;
use crate::problem::model::Model;

/// The modulus of a probe at a point. Any other would take as long.
const PROBE_MODULUS: u64 = (1 << 61) - 1;

pub struct Workload<'a> {
    pub model: &'a Model<'a>,
    pub rule: Arc<dyn Rule>,
    /// Each takes one pass for each modulus.
    pub terms: Vec<CountTerm>,
    /// If present, there is one term, which instead takes a pass for each point up to this degree.
    pub interpolated_degree: Option<usize>,
    pub communicator: Communicator<'a>,
    /// For each rank.
    pub budget: MemoryBudget,
    pub(super) parameters: EstimateParameters,
}

impl<'a> Workload<'a> {
    /// For a single process, whatever the model's settings.
    pub(super) fn new_local(model: &'a Model, rule: Arc<dyn Rule>) -> Self {
        Self {
            model,
            rule,
            terms: CountTerm::decompose(&model.list_axes()),
            interpolated_degree: None,
            communicator: Communicator::default(),
            budget: MemoryBudget::new(model.settings.memory, model.bytes),
            parameters: EstimateParameters::default(),
        }
    }

    /// The ranks on a host divide its default memory limit equally.
    pub fn for_count(model: &'a Model) -> Self {
        let mut workload = Self::new_local(model, model.build_rule(VertexTracking::Approximate));
        workload.communicator = Communicator::new(model.settings.cluster.as_deref());
        if model.settings.memory.is_none() && !workload.communicator.is_single_process() {
            let rank_bytes = workload.budget.limit_bytes() / workload.communicator.ranks_on_host() as u64;
            workload.budget = MemoryBudget::new(Some(rank_bytes), model.bytes);
        }
        workload
    }

    /// The settings of each sweep. The default memory limit is queried only once, since the allocator may retain
    /// what an earlier pass freed.
    pub fn resolve_settings(&self) -> Settings {
        let mut settings = Settings { memory: self.budget.cached_limit(), ..self.model.settings.clone() };
        if settings.threads.is_none() && !self.communicator.is_single_process() {
            let rank_threads = self.model.settings.most_threads() / self.communicator.ranks_on_host();
            settings.threads = NonZeroUsize::new(rank_threads.max(1));
        }
        settings
    }

    pub fn build_sweep_request<'b>(&'b self, plan: &'b Plan, settings: &'b Settings) -> SweepRequest<'b> {
        SweepRequest {
            communicator: self.communicator,
            ..SweepRequest::new(plan, &self.rule, settings, self.model.bytes)
        }
    }

    /// A built-in family has at most 2 to this power solutions.
    pub fn bit_bound(&self) -> u64 {
        self.model.compute_bit_bound(&self.model.graph)
    }

    /// Replaces the polynomials by their values at points, which take the memory of a plain count. Returns whether
    /// that is possible.
    pub fn switch_to_interpolation(&mut self) -> bool {
        let terms = CountTerm::list_direct(&self.model.list_axes());
        let Some(term) = terms.first().filter(|term| term.layout.can_interpolate()) else { return false };
        self.interpolated_degree = Some(term.layout.max_feasible_degree);
        self.terms = terms;
        true
    }

    /// The representations of an exact count, from the fastest to the smallest.
    pub fn list_representations(&self) -> &'static [Representation] {
        if self.interpolated_degree.is_some() || self.model.factors.is_some() {
            &[Representation::Residue63, Representation::Residue32]
        } else {
            &Representation::ALL
        }
    }

    /// The number of passes for each modulus.
    pub fn count_passes(&self) -> usize {
        self.interpolated_degree.map_or(self.terms.len(), |degree| degree + 1)
    }

    pub(super) fn passes(&self) -> impl Iterator<Item = CountPass> {
        (0..self.count_passes()).map(|index| match self.interpolated_degree {
            Some(_) => self.terms[0].to_pass(Some(PROBE_MODULUS)).with_point(index),
            None => self.terms[index].to_pass(None),
        })
    }

    /// The pass with the most coefficients.
    pub(super) fn largest_pass(&self) -> CountPass {
        self.passes().max_by_key(|pass| pass.max_degree).unwrap_or_default()
    }

    /// The grading with which `pass` runs.
    pub fn find_grading(&self, pass: CountPass) -> Grading {
        let term = self.terms.iter().find(|term| term.layout.code == pass.layout_code);
        term.map_or_default(|term| term.layout.grading.clone())
    }

    /// Fails if a polynomial has too many coefficients for any sweep.
    pub fn check_table_size(&self) -> Result<()> {
        self.terms.iter().try_for_each(|term| self.model.check_table_size(&term.layout))
    }
}
