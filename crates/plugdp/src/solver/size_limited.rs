//! Paths and cycles under a tight `max_size`, by depth-first search, at any width.
//!
//! It applies to `path` and `cycle` with any weights. The other options may set the ends, the directions and `min_size`,
//! forbid cells and edges, and require one cell of a cycle. It declines if a sweep is likely to be faster.

use num_bigint::BigUint;
use plugdp_core::error::Result;
use plugdp_core::solutions::VisitSolution;

use super::bidirectional::count_paths_of_size;
use super::definition::{BestRequest, Ranking, Solver};
use super::paths::{
    Partition, count_solutions, list_solutions, prepare_count, rank_solutions, sample_paths, sample_solutions,
};
use super::work_budget::{SearchResult, WorkBudget, to_answer};
use crate::estimate::{Basis, Forecast};
use crate::family::registry::Family;
use crate::family::spec::ResolvedSpec;
use crate::long_run::request::{Counts, Sums};
use crate::long_run::sums::to_sums;
use crate::problem::Model;
use crate::statistic::Statistic;

/// About an hour of work.
const MAX_WORK: f64 = 1e12;

/// A few seconds of work, for a search that only pruning or luck can finish.
const MAX_SPECULATIVE_WORK: f64 = 1e8;

const SECONDS_PER_WORK: f64 = 4e-9;

pub struct SizeLimited;

impl Solver for SizeLimited {
    fn count(&self, model: &Model, _modulus: Option<u64>) -> Result<Option<Sums>> {
        solve(model, |partition, budget| {
            let by_size = count_solutions(partition, budget)?.by_size;
            let mut counts = Counts::new();
            for (size, count) in by_size.into_iter().enumerate().filter(|&(_, count)| count > 0) {
                *counts.entry(if model.statistics.is_empty() { 0 } else { size }).or_default() +=
                    BigUint::from(count);
            }
            Ok(to_sums(counts))
        })
    }

    fn forecast(
        &self,
        model: &Model,
        _modulus: Option<u64>,
        baseline: &Forecast,
    ) -> Result<Option<Forecast>> {
        solve(model, |partition, budget| {
            let (_, work) = prepare_count(partition, budget)?;
            Ok(Forecast {
                solver: Some("depth-first search"),
                memory_bytes: baseline.memory_bytes + Partition::estimate_bytes(model) as f64,
                seconds: baseline.seconds + SECONDS_PER_WORK * work,
                basis: Basis::Estimate,
                ..*baseline
            })
        })
    }

    fn find_best(&self, model: &Model, request: BestRequest) -> Result<Option<Ranking>> {
        solve(model, |partition, budget| {
            if estimate_enumeration_work(partition) > MAX_WORK {
                budget.limit_work(MAX_SPECULATIVE_WORK);
            }
            if request.counts_ties && !model.board.is_weighted() && model.family == Family::Path {
                // The ties are then all paths of one size, which may be too many to enumerate.
                let ranking =
                    rank_solutions(partition, BestRequest { counts_ties: false, ..request }, budget)?;
                let Some(best) = ranking.solutions.iter().next() else { return Ok(ranking) };
                if let Some(ties) = count_paths_of_size(model, best.items.len())? {
                    return Ok(Ranking { ties, ..ranking });
                }
            }
            rank_solutions(partition, request, budget)
        })
    }

    fn sample(&self, model: &Model, count: usize, seed: u64, visit: VisitSolution) -> Result<Option<()>> {
        solve(model, |partition, budget| {
            let result = if model.family == Family::Cycle {
                sample_solutions(partition, count, seed, budget, visit)
            } else {
                budget.limit_work(MAX_SPECULATIVE_WORK);
                sample_paths(partition, count, seed, budget, visit)
            };
            budget.conclude(result)
        })
    }

    fn list(&self, model: &Model, visit: VisitSolution) -> Result<Option<()>> {
        solve(model, |partition, budget| {
            let work = estimate_enumeration_work(partition);
            budget.check_work(work.min(MAX_WORK))?;
            // The first solutions of an endless list are still useful, if they come soon.
            if work > MAX_WORK {
                budget.limit_work(MAX_SPECULATIVE_WORK);
            }
            let result = list_solutions(partition, budget, visit);
            budget.conclude(result)
        })
    }
}

/// The answer of `search`, if the solver applies.
fn solve<T>(
    model: &Model,
    search: impl FnOnce(&mut Partition, &mut WorkBudget) -> SearchResult<T>,
) -> Result<Option<T>> {
    let options = model.options;
    let Some(max_size) = options.max_size.filter(|&size| (1..model.graph.roles.len()).contains(&size)) else {
        return Ok(None);
    };
    let has_one_root = model.family == Family::Cycle && options.require.len() == 1;
    let honoured = ResolvedSpec {
        min_size: options.min_size,
        max_size: options.max_size,
        require: if has_one_root { options.require.clone() } else { Vec::new() },
        ..ResolvedSpec::EMPTY
    };
    if !model.is_plain_path_or_cycle(honoured)
        || model.allows_single_vertex
        || !matches!(model.statistics, [] | [Statistic::Size])
    {
        return Ok(None);
    }
    let budget = &mut WorkBudget::new(model, Partition::estimate_bytes(model), MAX_WORK)?;
    let partition = &mut Partition::new(model, options.min_size.unwrap_or(0).max(1)..=max_size);
    to_answer(search(partition, budget))
}

fn estimate_enumeration_work(partition: &mut Partition) -> f64 {
    let part_count = partition.part_count();
    let mean_work = partition.estimate_mean_work(0..part_count);
    (mean_work.build + mean_work.search) * f64::from(part_count)
}
