//! Stops a search that has become slower than a sweep, and enforces the memory limit and cancellation.

use plugdp_core::backward::Selection;
use plugdp_core::error::{Error, ErrorKind, Parameter, Result};
use plugdp_core::message;
use plugdp_core::order::OrderSearch;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::solutions::VisitSolution;

use crate::family::rule_spec::VertexTracking;
use crate::problem::Model;

// The unit of work is the examination of one arc.

/// The work of any step of a sweep, and the additional work for each unit of its estimated cost.
pub const SWEEP_WORK_PER_STEP: f64 = 100.0;
const SWEEP_WORK_PER_COST: f64 = 0.1;

/// A plan with joins has its costs in hashed states.
const JOINED_WORK_PER_COST: f64 = 10.0;

/// The work that any sweep takes to start.
const MIN_SWEEP_WORK: f64 = 1e4;

/// The sweep of a board this narrow is planned sooner: after this much work for each vertex and edge.
const MAX_STRIP_WIDTH: usize = 6;
const STRIP_WORK_PER_ELEMENT: f64 = 20.0;

/// The sweep is planned again, with a longer order search, when the work has grown by this factor.
const REPLANNING_FACTOR: f64 = 8.0;

/// The work of an order search, as a fraction of the work that it may save.
const ORDER_SEARCH_FRACTION: f64 = 0.1;

/// The work between checks for cancellation.
const POLL_INTERVAL_WORK: usize = 1 << 13;

/// Why a search ends early.
pub enum Stop {
    /// The query is left to the sweep, unless the search has [committed](WorkBudget::commit).
    Abandoned,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type SearchResult<T> = Result<T, Stop>;

/// The result of `search` in the form of a [`Solver`](super::definition::Solver) method.
pub fn to_answer<T>(search: SearchResult<T>) -> Result<Option<T>> {
    match search {
        Ok(answer) => Ok(Some(answer)),
        Err(Stop::Abandoned) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

pub struct WorkBudget<'a> {
    model: &'a Model<'a>,
    memory: MemoryBudget,
    /// The memory of the solutions that the caller of the solver retains.
    retained_bytes: usize,
    spent_work: usize,
    /// The value of `spent_work` at which it is next checked and reported.
    next_poll_work: usize,
    /// The sweep is not planned until the work exceeds this.
    allowed_work: f64,
    max_work: f64,
    /// The estimated total, if progress is reported as a fraction of it.
    expected_work: Option<f64>,
    is_committed: bool,
}

impl<'a> WorkBudget<'a> {
    /// For a search that allocates `fixed_bytes` throughout, and stops after `max_work` even if no sweep fits.
    pub fn new(model: &'a Model<'a>, fixed_bytes: usize, max_work: f64) -> Result<Self> {
        let element_count = model.graph.roles.len() + model.graph.items().len();
        let longest_side = model.board.sides().into_iter().fold(1, usize::max);
        let is_strip =
            model.board.graph().is_none() && model.board.cell_count() / longest_side <= MAX_STRIP_WIDTH;
        let work_per_element = if is_strip { STRIP_WORK_PER_ELEMENT } else { SWEEP_WORK_PER_STEP };
        let budget = Self {
            model,
            memory: MemoryBudget::new(model.settings.memory, model.bytes + fixed_bytes),
            retained_bytes: 0,
            spent_work: 0,
            next_poll_work: 0,
            allowed_work: MIN_SWEEP_WORK + work_per_element * element_count as f64,
            max_work,
            expected_work: None,
            is_committed: false,
        };
        model.settings.check_cancelled()?;
        budget.check_memory(0)?;
        Ok(budget)
    }

    pub fn limit_work(&mut self, max_work: f64) {
        self.max_work = max_work;
        self.allowed_work = self.allowed_work.min(max_work);
    }

    pub fn expect_work(&mut self, work: f64) {
        self.expected_work = Some(work);
    }

    /// Disregards the work so far. A sweep also takes longer for each further solution.
    pub fn restart(&mut self) {
        self.spent_work = 0;
        self.next_poll_work = 0;
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> SearchResult<()> {
        self.spent_work += work;
        if self.spent_work < self.next_poll_work { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> SearchResult<()> {
        self.next_poll_work = self.spent_work + POLL_INTERVAL_WORK;
        if let Some(expected_work) = self.expected_work {
            self.report_progress((self.spent_work as f64 / expected_work).min(1.0));
        }
        self.check_work(self.spent_work as f64)
    }

    /// Abandons the search if a sweep is likely to take less than `work`.
    pub fn check_work(&mut self, work: f64) -> SearchResult<()> {
        self.model.settings.check_cancelled()?;
        if self.is_committed {
            return Ok(());
        }
        if work > self.allowed_work && work <= self.max_work {
            let sweep_work = estimate_sweep_work(self.model, ORDER_SEARCH_FRACTION * work)?;
            self.allowed_work = sweep_work.min(REPLANNING_FACTOR * work).min(self.max_work);
        }
        if work <= self.allowed_work { Ok(()) } else { Err(Stop::Abandoned) }
    }

    /// Removes the limits on the work, since the query can no longer go to the sweep.
    pub fn commit(&mut self) {
        self.is_committed = true;
    }

    /// Commits, and passes `selection` to `visit`. Abandons the search if that breaks.
    pub fn emit(&mut self, selection: &Selection, visit: VisitSolution) -> SearchResult<()> {
        self.commit();
        self.retained_bytes += visit(selection).continue_value().ok_or(Stop::Abandoned)?;
        self.model.settings.check_cancelled()?;
        Ok(self.check_memory(0)?)
    }

    /// The `result` of a search that emits solutions. After a commit, only a visitor's break abandons it.
    pub fn conclude(&self, result: SearchResult<()>) -> SearchResult<()> {
        if self.is_committed && matches!(result, Err(Stop::Abandoned)) { Ok(()) } else { result }
    }

    pub fn fits(&self, bytes: usize) -> bool {
        self.memory.fits(self.retained_bytes + bytes)
    }

    /// Fails unless `bytes` fit, in addition to the fixed memory.
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        self.memory.check_memory(self.retained_bytes + bytes, || {
            message!["ask for fewer solutions, use a smaller board, or raise ", Parameter::Memory]
        })
    }

    pub fn report_progress(&self, fraction: f64) {
        if let Some(on_progress) = &self.model.settings.progress {
            on_progress(fraction);
        }
    }
}

/// The work of a sweep of `model`, after an order search of `search_work`. It is infinite if no frontier fits a state.
pub fn estimate_sweep_work(model: &Model, search_work: f64) -> Result<f64> {
    let rule = model.build_rule(VertexTracking::Approximate);
    match model.plan_with_budget(&*rule, search_work.min(OrderSearch::DEFAULT_MAX_WORK)) {
        Ok(plan) => {
            let work_per_cost = if plan.tree.is_some() { JOINED_WORK_PER_COST } else { SWEEP_WORK_PER_COST };
            let step_costs = plan.costs.iter().copied();
            Ok(step_costs.map(|cost| SWEEP_WORK_PER_STEP + work_per_cost * cost).sum())
        }
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(f64::INFINITY),
        Err(error) => Err(error),
    }
}
