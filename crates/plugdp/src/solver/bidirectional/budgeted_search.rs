//! Runs a bidirectional search for as long as it is likely to be faster than a sweep.
//!
//! The search runs first, on smaller length limits (*probes*), whose work is extrapolated to the real one. It stops
//! when its work exceeds a fraction of the estimated cost of the sweep, or is extrapolated to do so.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use plugdp_core::bidirectional::{PathCounter, StopReason};
use plugdp_core::error::{Error, ErrorKind, Result};
use plugdp_core::order::OrderSearch;
use plugdp_core::rule::Rule;

use super::parameters::PARAMETERS;
use crate::problem::Model;

/// Consecutive probes differ by this many edges, since a bipartite graph has paths of only one parity.
const PROBE_STEP: usize = 2;

/// The steps from the last probe to the real limit. A closer probe would cost a large part of the total.
const FINAL_STEP_COUNT: usize = 2;

/// A forecast runs probes up to about this much work.
const MAX_FORECAST_WORK: f64 = 2e6;

pub struct BudgetedSearch<'a> {
    model: &'a Model<'a>,
    rule: &'a dyn Rule,
    counter: PathCounter<'a>,
    spent_work: f64,
    /// The total work after which the sweep is planned again, with a longer order search.
    allowed_work: f64,
    /// The total work above which the sweep is likely to be faster.
    budget: f64,
    /// The work of each completed probe.
    work_history: Vec<f64>,
    has_warned: bool,
}

impl<'a> BudgetedSearch<'a> {
    /// `counter` searches a graph of `edge_count` edges. `rule` is that of the sweep whose cost sets the budget.
    pub fn new(
        model: &'a Model<'a>,
        rule: &'a dyn Rule,
        counter: PathCounter<'a>,
        edge_count: usize,
    ) -> Self {
        Self {
            model,
            rule,
            counter,
            spent_work: 0.0,
            allowed_work: PARAMETERS.initial_work + PARAMETERS.initial_work_per_edge * edge_count as f64,
            budget: f64::INFINITY,
            work_history: Vec::new(),
            has_warned: false,
        }
    }

    /// Runs the probes for `max_length`, until their work exceeds `max_work`. Returns the steps that remain after the last
    /// one, or `None` if a sweep is likely to be faster.
    fn run_probes(&mut self, max_length: usize, max_work: f64) -> Result<Option<usize>> {
        let probe_limits =
            (self.counter.min_path_length()..=max_length).rev().step_by(PROBE_STEP).skip(FINAL_STEP_COUNT);
        for limit in Vec::from_iter(probe_limits).into_iter().rev() {
            let Some((_, work)) = self.run_search(limit, 1, &|_| {})? else { return Ok(None) };
            self.work_history.push(work);
            let step_count = (max_length - limit) / PROBE_STEP;
            if self.is_extrapolated_over_budget(step_count) {
                return Ok(None);
            }
            if work * self.estimate_growth_rate() > max_work {
                return Ok(Some(step_count));
            }
        }
        Ok(Some(FINAL_STEP_COUNT))
    }

    /// The work of counting the paths of at most `max_length` edges, or `None` if a sweep is likely to be faster.
    pub fn estimate_work(mut self, max_length: usize) -> Result<Option<f64>> {
        let max_length = max_length.min(self.counter.max_path_length());
        let Some(step_count) = self.run_probes(max_length, MAX_FORECAST_WORK)? else { return Ok(None) };
        let work = self.extrapolate_work(step_count);
        if work > self.allowed_work {
            self.start_round(work)?;
        }
        Ok((work <= self.budget).then_some(work))
    }

    pub fn count_in_range(self, sizes: RangeInclusive<usize>) -> Result<Option<BigUint>> {
        let cumulative = self.count_paths([*sizes.end(), sizes.start().saturating_sub(1)].into_iter())?;
        Ok(cumulative.map(|cumulative| &cumulative[0] - &cumulative[1]))
    }

    /// For each of `length_limits`, the number of paths with at most that many edges. Returns `None` if a sweep is likely
    /// to be faster.
    pub fn count_paths(mut self, length_limits: impl Iterator<Item = usize>) -> Result<Option<Vec<BigUint>>> {
        let length_limits =
            &Vec::from_iter(length_limits.map(|limit| limit.min(self.counter.max_path_length())));
        let max_length = length_limits.iter().copied().max().unwrap_or(0);
        if self.run_probes(max_length, f64::INFINITY)?.is_none() {
            return Ok(None);
        }

        // The progress of each limit is weighted by its extrapolated work.
        let growth_rate = self.estimate_growth_rate().powf(1.0 / PROBE_STEP as f64);
        let min_length = self.counter.min_path_length();
        let get_weight = |&limit: &usize| {
            if limit < min_length { 0.0 } else { growth_rate.powf(limit as f64 - max_length as f64) }
        };
        let total_weight: f64 = length_limits.iter().map(get_weight).sum();
        let mut finished_weight = 0.0;
        // A search that restarts must not lower the progress. Non-negative floats are ordered as their bits are.
        let max_progress_bits = AtomicU64::new(0);
        let on_progress = self.model.settings.progress.as_ref();
        let mut counts = Vec::new();
        for limit in length_limits {
            let report_progress = |fraction: f64| {
                let progress = ((finished_weight + fraction * get_weight(limit)) / total_weight).min(1.0);
                if let Some(on_progress) = on_progress
                    && max_progress_bits.fetch_max(progress.to_bits(), Relaxed) < progress.to_bits()
                {
                    on_progress(progress);
                }
            };
            let Some((count, _)) = self.run_search(*limit, FINAL_STEP_COUNT, &report_progress)? else {
                return Ok(None);
            };
            finished_weight += get_weight(limit);
            counts.push(count);
        }
        Ok(Some(counts))
    }

    /// The number of paths of at most `limit` edges and the work of counting them, or `None` if the search must stop.
    /// `limit` exceeds the last probe by at most `step_count` steps.
    fn run_search(
        &mut self,
        limit: usize,
        step_count: usize,
        on_progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Option<(BigUint, f64)>> {
        let last_work = self.work_history.last().copied().unwrap_or(0.0);
        let expected_work = self.spent_work + last_work * self.estimate_growth_rate().powi(step_count as i32);
        if self.budget.is_finite() && PARAMETERS.work_margin * expected_work > self.allowed_work {
            self.start_round(expected_work)?;
        }
        loop {
            let work_budget = (self.budget.min(self.allowed_work) - self.spent_work).max(0.0);
            let initial_work = self.counter.spent_work();
            match self.counter.count_paths(limit, work_budget as u64, on_progress) {
                Ok(count) => {
                    let work = (self.counter.spent_work() - initial_work).max(1) as f64;
                    self.spent_work += work;
                    return Ok(Some((count, work)));
                }
                Err(StopReason::WorkLimit) if self.allowed_work < self.budget => {
                    self.spent_work += work_budget;
                    self.start_round(self.spent_work.max(expected_work))?;
                }
                Err(StopReason::Cancelled) => return Err(Error::cancelled()),
                Err(_) => return Ok(None),
            }
        }
    }

    /// Sets the budget from the cost of a plan, whose order search takes a fraction of `expected_work`.
    fn start_round(&mut self, expected_work: f64) -> Result<()> {
        let model = self.model;
        let expected_work = expected_work.min(self.budget);
        let order_work = (PARAMETERS.order_search_ratio * expected_work).min(OrderSearch::DEFAULT_MAX_WORK);
        let budget = match model.plan_with_budget(self.rule, order_work) {
            Ok(plan) => {
                let state_count: f64 = plan.costs.iter().sum();
                let backend_factor = if plan.tree.is_some() { PARAMETERS.tree_cost_factor } else { 1.0 };
                backend_factor * state_count * PARAMETERS.work_per_state[model.terminals.len()]
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => f64::INFINITY,
            Err(error) => return Err(error),
        };
        self.budget = self.budget.min(budget).min(PARAMETERS.max_work);
        let warning_work = PARAMETERS.checkpoint_warning_work;
        if expected_work > warning_work && self.budget > expected_work && !self.has_warned {
            self.has_warned = true;
            model.settings.warn_no_checkpoint("uses a bidirectional search");
            model.settings.warn_cpu_fallback("uses a bidirectional search");
        }
        self.allowed_work = if order_work < OrderSearch::DEFAULT_MAX_WORK {
            PARAMETERS.round_growth_factor * expected_work
        } else {
            f64::INFINITY
        };
        Ok(())
    }

    /// Whether a search that exceeds the last probe by `step_count` steps is likely to exceed the budget.
    fn is_extrapolated_over_budget(&self, step_count: usize) -> bool {
        let min_work =
            PARAMETERS.min_extrapolated_work.min(PARAMETERS.min_extrapolated_fraction * self.budget);
        self.spent_work > min_work && self.extrapolate_work(step_count) > self.budget
    }

    /// The total work after a search that exceeds the last probe by `step_count` steps.
    fn extrapolate_work(&self, step_count: usize) -> f64 {
        let exponent = (PARAMETERS.growth_damping_exponent * step_count as f64).max(FINAL_STEP_COUNT as f64);
        let last_work = self.work_history.last().copied().unwrap_or(0.0);
        self.spent_work + last_work * self.estimate_growth_rate().powf(exponent)
    }

    /// The ratio between the work of the last two probes.
    fn estimate_growth_rate(&self) -> f64 {
        self.work_history.last_chunk().map_or(1.0, |[previous, last]| (last / previous).max(1.0))
    }
}
