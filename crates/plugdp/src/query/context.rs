//! The setup that the queries for solutions, optima and marginals share.

use plugdp_core::error::{ErrorKind, Result};
use plugdp_core::runtime::settings::Sweep;
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::DegreeFilter;

use super::decode::SolutionDecoder;
use crate::estimate::{estimate_total_states, precheck_memory, precheck_weight_table};
use crate::family::rule_spec::VertexTracking;
use crate::problem::{Model, Problem};
use crate::statistic::layout::DegreeLayout;

#[derive(Clone, Copy)]
pub struct QueryContext<'a> {
    pub model: &'a Model<'a>,
    pub decoder: &'a SolutionDecoder<'a>,
    pub request: SweepRequest<'a>,
    /// The degrees of the allowed sizes and weights, or `None` if all are allowed.
    pub degrees: Option<&'a DegreeFilter>,
    layout: Option<&'a DegreeLayout>,
}

/// A search may hash one state for this many estimated states of the block sweep, which adds a few percent to its time.
const BLOCK_STATES_PER_SEARCH_STATE: f64 = 6000.0;

/// If no sweep fits the memory, a search aborts after this many states, or about a second.
const MAX_WORK_WITHOUT_SWEEP: usize = 1 << 22;

impl QueryContext<'_> {
    /// Fails if the sweep is certain to exceed the memory limit.
    pub fn precheck(&self) -> Result<()> {
        precheck_memory(self.model, self.request.rule, self.request.plan)?;
        self.layout.map_or(Ok(()), |layout| precheck_weight_table(self.model, layout, self.request))
    }

    /// The states that a search may visit in an attempt to avoid most of the sweep.
    pub fn select_search_budget(&self) -> Result<usize> {
        self.extend_search_budget(MAX_WORK_WITHOUT_SWEEP)
    }

    /// The same for a search that has visited `spent_work` states. A short search is spared the forecast of the sweep.
    pub fn extend_search_budget(&self, spent_work: usize) -> Result<usize> {
        let SweepRequest { plan, rule, .. } = self.request;
        let mut state_count = estimate_total_states(rule.shape(), plan);
        if !rule.shape().linked {
            // Most marks follow from a bit on each edge across the frontier.
            state_count = state_count.min((plan.frontier_width as f64).exp2() * plan.sequence.len() as f64);
        }
        let is_hashed = self.request.predict_backend() == Sweep::Hashed && self.degrees.is_none();
        let work =
            (if is_hashed { state_count } else { state_count / BLOCK_STATES_PER_SEARCH_STATE }) as usize;
        if work <= MAX_WORK_WITHOUT_SWEEP.max(spent_work) {
            return Ok(work);
        }
        if spent_work < MAX_WORK_WITHOUT_SWEEP {
            return Ok(MAX_WORK_WITHOUT_SWEEP);
        }
        match self.precheck() {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(MAX_WORK_WITHOUT_SWEEP),
            result => result.map(|()| work),
        }
    }
}

impl Problem {
    /// The weight of a solution depends on its exact vertices only if they have weights.
    pub(super) fn select_vertex_tracking(&self) -> VertexTracking {
        if self.board.has_cell_weights() { VertexTracking::Exact } else { VertexTracking::Approximate }
    }

    /// Plans the sweep of `model`, and calls `query`. Returns `None` without either if an infeasibility check fails.
    pub(super) fn with_query_context<T>(
        &self,
        model: &Model,
        tracking: VertexTracking,
        query: impl FnOnce(QueryContext) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(decoder) = SolutionDecoder::new_if_feasible(model)? else { return Ok(None) };
        self.with_sweep_context(model, &decoder, tracking, |context| {
            context.precheck().and_then(|()| query(context))
        })
    }

    /// Plans the sweep of `model`, and calls `query`, which should [check](QueryContext::precheck) it before it runs.
    pub(super) fn with_sweep_context<T>(
        &self,
        model: &Model,
        decoder: &SolutionDecoder,
        tracking: VertexTracking,
        query: impl FnOnce(QueryContext) -> Result<T>,
    ) -> Result<T> {
        let rule = model.build_rule(tracking);
        let layout = model.build_bound_layout()?;
        let cache = self.get_rule_cache(model, tracking);
        let plan = model.plan(&*rule, cache.as_ref())?;
        let request = SweepRequest {
            cache: cache.as_ref(),
            ..SweepRequest::new(&plan, &rule, &self.settings, model.bytes)
        };
        let degrees = layout.clone().map(DegreeLayout::into_filter);
        query(QueryContext { model, decoder, request, degrees: degrees.as_ref(), layout: layout.as_ref() })
    }
}
