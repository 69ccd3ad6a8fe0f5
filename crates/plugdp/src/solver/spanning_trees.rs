//! Counts spanning trees by Kirchhoff's determinant, ranks them by Kruskal's algorithm, and samples them by Wilson's.
//!
//! It applies to `tree` with `cover`, and to `forest` with `root`, with no other option than factors, unless the graph
//! is narrow. The rooted forests are the spanning trees of the graph in which the roots are one vertex.

use std::ops::ControlFlow;

use ethnum::I256;
use num_bigint::BigUint;
use plugdp_core::backward::{Selection, too_many_solutions_hint};
use plugdp_core::elimination::get_edge_weight;
use plugdp_core::error::Result;
use plugdp_core::graph::{Role, Vertex};
use plugdp_core::solutions::VisitSolution;
use plugdp_core::spanning::{
    Multigraph, TreeSampler, build_laplacians, find_heaviest_tree, rank_trees, sort_edges,
};

use super::definition::{BestRequest, Ranking, Solver};
use super::determinant_sum::{DeterminantSum, IntegerFactors, create_runtime, estimate_setup_bytes};
use super::narrowness::is_narrow;
use super::packed_solutions::PackedSolutions;
use super::work_budget::{WorkBudget, to_answer};
use crate::estimate::Forecast;
use crate::family::registry::Family;
use crate::family::spec::ResolvedSpec;
use crate::long_run::request::Sums;
use crate::long_run::sums::to_count;
use crate::problem::Model;

/// Up to this width, a sweep has at most a few hundred states.
const MAX_SWEPT_WIDTH: usize = 6;

/// Uneven factors can confine a walk to part of the graph for exponentially long, so the first sample has a limit on
/// its steps: a constant, plus an amount for each vertex.
const MAX_WEIGHTED_STEPS: f64 = 6e7;
const MAX_WEIGHTED_STEPS_PER_VERTEX: f64 = 4e3;

/// The sum of fewer than 2^32 factors of this length fits in a `u128`.
const MAX_SAMPLED_FACTOR_BITS: u64 = 96;

pub struct SpanningTrees;

/// A problem as the spanning trees of `graph`, whose edges are the items of the model.
struct TreeProblem<'a> {
    model: &'a Model<'a>,
    graph: Multigraph,
    /// A solution may leave these vertices of the model without an edge, and then omits their weights.
    roots: Vec<Vertex>,
}

impl Solver for SpanningTrees {
    fn count(&self, model: &Model, modulus: Option<u64>) -> Result<Option<Sums>> {
        build_sum(model)?.map(|sum| Ok(Sums::from([(0, sum.compute(modulus)?)]))).transpose()
    }

    fn forecast(&self, model: &Model, modulus: Option<u64>, baseline: &Forecast) -> Result<Option<Forecast>> {
        build_sum(model)?.map(|sum| sum.forecast("Kirchhoff determinant", modulus, baseline)).transpose()
    }

    fn find_best(&self, model: &Model, request: BestRequest) -> Result<Option<Ranking>> {
        let Some(problem) = TreeProblem::new(model)? else { return Ok(None) };
        let has_weight =
            |&root: &Vertex| request.weights.vertices.get(root as usize).is_some_and(|&weight| weight != 0);
        if problem.roots.iter().any(has_weight) { Ok(None) } else { problem.rank(request).map(Some) }
    }

    fn sample(&self, model: &Model, count: usize, seed: u64, visit: VisitSolution) -> Result<Option<()>> {
        TreeProblem::new(model)?.map_or(Ok(None), |problem| problem.sample(count, seed, visit))
    }
}

fn build_sum<'a>(model: &'a Model<'a>) -> Result<Option<DeterminantSum<'a>>> {
    let Some(problem) = TreeProblem::new(model)? else { return Ok(None) };
    let Some(factors) = problem.to_integer_factors() else { return Ok(None) };
    if !problem.graph.is_connected() {
        return Ok(Some(DeterminantSum::new(model, Vec::new(), IntegerFactors::zero())));
    }
    let laplacians = build_laplacians(&problem.graph, &factors.items);
    Ok(Some(DeterminantSum::new(model, laplacians, factors)))
}

impl<'a> TreeProblem<'a> {
    fn new(model: &'a Model<'a>) -> Result<Option<Self>> {
        let Model { graph, options, .. } = model;
        let (family_options, role) = match model.family {
            Family::Tree => (ResolvedSpec { cover: true, ..ResolvedSpec::EMPTY }, Role::Required),
            Family::Forest if !options.root.is_empty() => {
                (ResolvedSpec { root: options.root.clone(), ..ResolvedSpec::EMPTY }, Role::Optional)
            }
            _ => return Ok(None),
        };
        let allowed_options =
            ResolvedSpec { weighted: options.weighted, fugacity: options.fugacity.clone(), ..family_options };
        let is_applicable = **options == allowed_options
            && model.statistics.is_empty()
            && model.edge_subset.is_none()
            && graph.constraints.is_empty()
            && !graph.is_directed
            && graph.roles.iter().all(|&other| other == role)
            && !is_narrow(graph, MAX_SWEPT_WIDTH);
        if !is_applicable {
            return Ok(None);
        }
        DeterminantSum::check_memory(model)?;

        let roots = model.vertex_index.resolve_vertex_set(&options.root, "the root")?;
        // The roots become vertex 0, and the others follow in order.
        let renumber = |vertex: Vertex| match roots.binary_search(&vertex) {
            Ok(_) => 0,
            Err(lower_root_count) => vertex + Vertex::from(!roots.is_empty()) - lower_root_count as Vertex,
        };
        let graph = Multigraph {
            vertex_count: graph.roles.len() - roots.len().saturating_sub(1),
            edges: graph.items().map(|edge| [edge[0], edge[1]].map(renumber)).collect(),
        };
        Ok(Some(Self { model, graph, roots }))
    }

    fn to_integer_factors(&self) -> Option<IntegerFactors> {
        let vertex_factors = self.model.factors.as_ref().map_or(&[][..], |factors| &factors.vertices);
        let has_factor =
            |&root: &Vertex| vertex_factors.get(root as usize).is_some_and(|factor| !factor.is_one());
        if self.roots.iter().any(has_factor) {
            None
        } else {
            IntegerFactors::new(self.model, self.graph.vertex_count - 1)
        }
    }

    fn rank(&self, request: BestRequest) -> Result<Ranking> {
        let Self { model, graph, .. } = self;
        let zeros = vec![I256::ZERO; if request.weights.items.is_empty() { graph.edges.len() } else { 0 }];
        let weights = if request.weights.items.is_empty() { &zeros } else { &request.weights.items };
        let mut ranking = Ranking { solutions: PackedSolutions::new(&model.graph), ties: BigUint::ZERO };
        let sorted_edges = sort_edges(graph, weights);
        let Some(tree) = find_heaviest_tree(graph, &sorted_edges, model.settings)? else {
            return Ok(ranking);
        };
        if request.counts_ties {
            let laplacians = build_laplacians(&tree.tie_graph, &[]);
            let sum = DeterminantSum::new(model, laplacians, IntegerFactors::default());
            let hint = ", or give the edges different weights, so that fewer trees tie".into();
            ranking.ties = to_count(&sum.compute_exact(hint)?)?;
        }
        let runtime = create_runtime(model, &too_many_solutions_hint);
        let mut remaining_count = request.top;
        rank_trees(graph, weights, &sorted_edges, &tree.edges, &runtime, &mut |edges| {
            let retained_bytes = ranking.solutions.push(&self.to_selection(edges.to_vec()));
            remaining_count -= 1;
            if remaining_count > 0 { ControlFlow::Continue(retained_bytes) } else { ControlFlow::Break(()) }
        })?;
        Ok(ranking)
    }

    fn sample(&self, count: usize, seed: u64, visit: VisitSolution) -> Result<Option<()>> {
        let Some(factors) = self.to_integer_factors() else { return Ok(None) };
        let to_weight = |edge| {
            let factor = get_edge_weight(&factors.items, edge);
            u128::try_from(factor).ok().filter(|_| factor.bits() <= MAX_SAMPLED_FACTOR_BITS)
        };
        let Some(weights) = (0..self.graph.edges.len()).map(to_weight).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let sampler = TreeSampler::new(&self.graph, &weights);
        if !sampler.has_tree || factors.has_zero_constant() {
            return Ok(Some(()));
        }
        let max_work = if factors.items.is_empty() {
            f64::INFINITY
        } else {
            MAX_WEIGHTED_STEPS + MAX_WEIGHTED_STEPS_PER_VERTEX * self.graph.vertex_count as f64
        };
        // The walks take time quadratic in the length of a strip, so the sweep may be faster even without factors.
        let budget = &mut WorkBudget::new(self.model, estimate_setup_bytes(self.model), max_work)?;
        let result = (0..count).try_for_each(|index| {
            let edges = sampler.sample_tree(seed, index as u64, || budget.spend(1))?;
            budget.report_progress((index + 1) as f64 / count as f64);
            budget.emit(&self.to_selection(edges), visit)
        });
        to_answer(budget.conclude(result))
    }

    fn to_selection(&self, items: Vec<u32>) -> Selection {
        let mut is_used = vec![false; self.model.graph.roles.len()];
        for &vertex in items.iter().flat_map(|&item| self.model.graph.item(item)) {
            is_used[vertex as usize] = true;
        }
        let vertices = (0..).zip(is_used).filter_map(|(vertex, is_used)| is_used.then_some(vertex)).collect();
        Selection { vertices, items, labels: Vec::new() }
    }
}
