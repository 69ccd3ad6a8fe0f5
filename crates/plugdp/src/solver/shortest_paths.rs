//! The cheapest paths or cycles, by Dijkstra's algorithm and A*, at any width.
//!
//! It applies to `path` and `cycle` if no score is positive. The options may set the ends and the directions, forbid cells
//! and edges, and limit the weight from above. It declines if cells of weight 0 hold too many ties to enumerate.

use num_bigint::BigUint;
use plugdp_core::error::Result;

use super::definition::{BestRequest, Ranking, Solver};
use super::packed_solutions::PackedSolutions;
use super::paths::{ArcGraph, Costs, PathRanker, PathSearch, count_ties};
use super::work_budget::{SearchResult, WorkBudget, to_answer};
use crate::family::registry::Family;
use crate::family::spec::ResolvedSpec;
use crate::problem::Model;

pub struct ShortestPaths;

impl Solver for ShortestPaths {
    fn find_best(&self, model: &Model, request: BestRequest) -> Result<Option<Ranking>> {
        let options = model.options;
        // Only a limit that grows with the cost excludes a suffix of the ranking.
        let honoured = ResolvedSpec {
            min_size: options
                .min_size
                .filter(|&size| size == 0 || (size == 1 && !model.allows_single_vertex)),
            max_size: options.max_size.filter(|_| !model.board.is_weighted()),
            max_weight: options.max_weight.clone().filter(|_| has_no_negative_weight(model)),
            ..ResolvedSpec::EMPTY
        };
        if !model.is_plain_path_or_cycle(honoured) || !Costs::can_represent(request.weights) {
            return Ok(None);
        }
        to_answer(rank_solutions(model, request))
    }
}

/// The maximum of negative weights has valid costs too, but its ranking descends in weight.
fn has_no_negative_weight(model: &Model) -> bool {
    model.weight_scale.as_ref().is_some_and(|scale| {
        scale.weights.vertices.iter().chain(&scale.weights.items).all(|&weight| weight >= 0)
    })
}

fn rank_solutions(model: &Model, request: BestRequest) -> SearchResult<Ranking> {
    let budget = &mut WorkBudget::new(model, PathSearch::estimate_bytes(model), f64::INFINITY)?;
    // One path needs no presolve. Otherwise each dead end would cost a search.
    let needs_presolve = model.family == Family::Cycle || request.top > 1;
    let graph = ArcGraph::from_model(model, if needs_presolve { model.find_usable_edges() } else { None });
    let search = &mut PathSearch::new(model, Costs::new(&graph, request.weights))?;
    let mut ranker = PathRanker::new(search);
    let mut ranking = Ranking { solutions: PackedSolutions::new(&model.graph), ties: BigUint::ZERO };
    for index in 0..request.top {
        let Some((cost, selection)) = ranker.find_next(search, budget)? else { break };
        let is_too_large = model.options.max_size.is_some_and(|max_size| selection.items.len() > max_size);
        let is_too_heavy = model
            .weight_scale
            .as_ref()
            .is_some_and(|scale| !scale.allows(scale.weights.sum(&selection.vertices, &selection.items)));
        if is_too_large || is_too_heavy {
            break;
        }
        if index == 0 && request.counts_ties {
            ranking.ties = count_ties(search, ranker.list_optimal_roots(cost), cost, budget)?;
        }
        ranking.solutions.push(&selection);
        budget.check_memory(ranker.bytes + ranking.solutions.bytes())?;
        budget.report_progress((index + 1) as f64 / request.top as f64);
        budget.restart();
    }
    Ok(ranking)
}
