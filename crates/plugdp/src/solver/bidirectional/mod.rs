//! Counts length-limited paths by a bidirectional search, if that is likely to be faster than a sweep.
//!
//! It applies to an undirected `path` with at most one start and one end, and no other option than the sizes.

mod budgeted_search;
mod parameters;

use num_bigint::BigUint;
use plugdp_core::bidirectional::{BidirectionalParameters, PathCounter};
use plugdp_core::error::{Message, Result};
use plugdp_core::graph::Hypergraph;
use plugdp_core::runtime::Runtime;
use plugdp_core::runtime::memory::MemoryBudget;

use super::definition::Solver;
use crate::estimate::{Basis, Forecast};
use crate::family::registry::Family;
use crate::family::rule_spec::VertexTracking;
use crate::family::spec::ResolvedSpec;
use crate::long_run::request::{Counts, Sums};
use crate::long_run::sums::to_sums;
use crate::problem::Model;
use crate::statistic::Statistic;
use budgeted_search::BudgetedSearch;
use parameters::PARAMETERS;

/// Typical costs of a unit of work.
const SECONDS_PER_WORK: f64 = 1e-7;
const BYTES_PER_WORK: f64 = 8.0;

pub struct BidirectionalSearch;

impl Solver for BidirectionalSearch {
    fn count(&self, model: &Model, _modulus: Option<u64>) -> Result<Option<Sums>> {
        let counts = with_search(model, |search| {
            let sizes = model.compute_size_bounds().allowed;
            if model.statistics.is_empty() {
                return Ok(search.count_in_range(sizes)?.map(|count| Counts::from([(0, count)])));
            }
            let limits = sizes.start().saturating_sub(1)..=*sizes.end();
            Ok(search.count_paths(limits)?.map(|cumulative| {
                let counts = cumulative.array_windows().map(|[lower, upper]| upper - lower);
                sizes.zip(counts).filter(|(_, count)| *count != BigUint::ZERO).collect()
            }))
        })?;
        Ok(counts.map(to_sums))
    }

    fn forecast(
        &self,
        model: &Model,
        _modulus: Option<u64>,
        baseline: &Forecast,
    ) -> Result<Option<Forecast>> {
        let work =
            with_search(model, |search| search.estimate_work(*model.compute_size_bounds().allowed.end()))?;
        Ok(work.map(|work| {
            let search_bytes = BYTES_PER_WORK * work;
            Forecast {
                solver: Some("bidirectional search"),
                memory_bytes: baseline.memory_bytes + search_bytes,
                seconds: baseline.seconds + SECONDS_PER_WORK * work,
                basis: Basis::Estimate,
                fits: MemoryBudget::new(model.settings.memory, model.bytes).fits(search_bytes as usize),
                ..*baseline
            }
        }))
    }
}

/// The number of paths that have exactly `size` edges, if the solver applies.
pub fn count_paths_of_size(model: &Model, size: usize) -> Result<Option<BigUint>> {
    with_search(model, |search| search.count_in_range(size..=size))
}

/// The answer of `query`, if the solver applies.
fn with_search<T>(
    model: &Model,
    query: impl FnOnce(BudgetedSearch) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let ResolvedSpec { min_size, max_size, .. } = *model.options;
    let vertex_count = model.graph.roles.len();
    let is_limited = max_size.is_some_and(|size| size < vertex_count.saturating_sub(1));
    let is_dense = 2 * model.graph.items().len() >= PARAMETERS.min_unlimited_degree * vertex_count;
    let is_applicable = model.family == Family::Path
        && (is_limited || is_dense)
        && model.is_plain_path_or_cycle(ResolvedSpec { min_size, max_size, ..ResolvedSpec::EMPTY })
        && matches!(model.statistics, [] | [Statistic::Size])
        && !model.allows_single_vertex
        && model.graph.constraints.is_empty()
        // Directions and sets of ends need labels.
        && model.graph.labels.is_empty()
        && model.find_infeasibility_reason().is_none();
    if !is_applicable {
        return Ok(None);
    }
    let presolved = model.find_usable_edges().map(|edges| model.graph.select_items(&edges));
    let graph = presolved.as_ref().unwrap_or(&model.graph);
    let runtime = Runtime::new(model.settings, model.bytes, &Message::default);
    let parameters = BidirectionalParameters::default();
    let Some(counter) = PathCounter::new(graph, &model.terminals, &runtime, parameters) else {
        return Ok(None);
    };
    if !is_limited && !suits_unlimited_search(graph, counter.count_vertex_sets()) {
        return Ok(None);
    }
    let rule = model.build_rule(VertexTracking::Approximate);
    query(BudgetedSearch::new(model, &*rule, counter, graph.items().len()))
}

/// Without a length limit, the search visits most of the `vertex_set_count` vertex sets of `graph`. That beats a sweep
/// only if nearly all vertices are adjacent, or if twins make the sets few.
fn suits_unlimited_search(graph: &Hypergraph, vertex_set_count: f64) -> bool {
    let vertex_count = graph.roles.len() as f64;
    let density = 2.0 * graph.items().len() as f64 / (vertex_count * (vertex_count - 1.0));
    vertex_set_count <= PARAMETERS.max_unlimited_vertex_sets
        && (density >= PARAMETERS.min_unlimited_density
            || vertex_set_count.log2() <= PARAMETERS.max_unlimited_bits_per_vertex * vertex_count)
}
