//! The search loop, which divides a work budget among the heuristics.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::beam::run_beam_search;
use super::elimination::nest_subtrees;
use super::initial_orders::generate_initial_orders;
use super::parameters::OrderSearchParameters;
use super::planarity::find_embedding;
use super::shelling::find_shelling_order;
use super::sifting::{anneal_order, estimate_pass_work};
use super::subgraph::{ScoredOrder, Subgraph};
use crate::error::Result;
use crate::graph::{Hypergraph, Role, Vertex, find_biconnected_components};
use crate::plan::{CostModel, Order, has_many_pairs};
use crate::runtime::settings::Settings;

/// A subgraph with fewer vertices may stop after one initial order.
const MIN_VERTICES_FOR_SECOND_ORDER: usize = 5;

pub struct OrderSearch<'a> {
    pub cost_model: CostModel,
    /// The work limit, in edges visited. A very large graph may exceed it by a few passes.
    pub max_work: f64,
    pub parameters: OrderSearchParameters,
    pub settings: &'a Settings,
}

impl<'a> OrderSearch<'a> {
    /// The usual `max_work`, which takes about a second.
    pub const DEFAULT_MAX_WORK: f64 = 3e8;

    /// A search with the default parameters.
    pub fn new(cost_model: CostModel, max_work: f64, settings: &'a Settings) -> Self {
        Self { cost_model, max_work, parameters: OrderSearchParameters::default(), settings }
    }

    /// Returns the best order found, preceded by its shelling if it has one. The items of `graph` must be edges.
    pub fn find_orders(&self, graph: &Hypergraph) -> Result<Vec<Order>> {
        // To postpone many terminals, the search would widen the frontier by far more than they cost.
        let charges_terminals = !has_many_pairs(graph);
        let is_terminal =
            graph.roles.iter().map(|role| charges_terminals && matches!(role, Role::Terminal(_)));
        let whole_graph = Subgraph {
            neighbours: graph.neighbours().to_deduplicated(),
            is_terminal: is_terminal.collect(),
            pinned_count: 0,
            cost_model: self.cost_model,
        };
        let embedding = find_embedding(&whole_graph.neighbours);
        let mut state = SearchState {
            search: self,
            is_planar: embedding.is_some(),
            remaining_work: self.max_work,
            rng: ChaCha8Rng::seed_from_u64(0),
        };
        let best = state.order_by_components(&whole_graph)?;

        let mut orders = Vec::new();
        if let Some(embedding) = embedding
            && best.frontier_width >= self.parameters.min_shelling_width
        {
            orders.extend(find_shelling_order(&embedding, &best.vertices));
        }
        let mut order =
            Order { vertices: best.vertices, frontier_sort_keys: Vec::new(), line_starts: vec![0] };
        order.frontier_sort_keys = order.positions().into_iter().map(i64::from).collect();
        orders.push(order);
        Ok(orders)
    }
}

struct SearchState<'a> {
    search: &'a OrderSearch<'a>,
    is_planar: bool,
    remaining_work: f64,
    rng: ChaCha8Rng,
}

impl SearchState<'_> {
    /// The total work to spend on improving `best`, in proportion to the cost of its sweep.
    fn work_budget(&self, best: &ScoredOrder) -> f64 {
        let OrderSearch { parameters, cost_model, .. } = self.search;
        let step_count = best.vertices.len().max(1) as f64;
        let rate = if self.is_planar { parameters.work_per_planar_state } else { parameters.work_per_state };
        (rate * step_count * (best.cost / step_count).powf(cost_model.exponent)).min(self.remaining_work)
    }

    /// Orders each biconnected component separately, and nests the results.
    fn order_by_components(&mut self, graph: &Subgraph) -> Result<ScoredOrder> {
        // Each connected component is rooted in its largest biconnected one, which then has no pinned vertex.
        let vertex_count = graph.vertex_count();
        let mut largest_first = find_biconnected_components(&graph.neighbours, 0..vertex_count as Vertex);
        largest_first.sort_by_key(|component| Reverse(component.len()));
        let mut membership_counts = vec![0_u32; vertex_count];
        for &vertex in largest_first.iter().flatten() {
            membership_counts[vertex as usize] += 1;
        }
        let roots = largest_first.iter().filter_map(|component| {
            component.iter().copied().min_by_key(|&vertex| membership_counts[vertex as usize])
        });
        let components = find_biconnected_components(&graph.neighbours, roots);

        let mut order = Vec::new();
        let mut widths = vec![0; vertex_count];
        let mut is_ordered = vec![false; vertex_count];
        let mut index_map = vec![None; vertex_count];
        for component in &components {
            let attachment_vertex = component[component.len() - 1] as usize;
            let pinned_count = usize::from(membership_counts[attachment_vertex] > 1);
            let best =
                self.order_subgraph(&graph.induce_subgraph(component, pinned_count, &mut index_map))?;
            for &index in &best.vertices[..component.len() - pinned_count] {
                let vertex = component[index as usize];
                widths[vertex as usize] = best.frontier_width;
                is_ordered[vertex as usize] = true;
                order.push(vertex);
            }
        }
        order.extend((0..vertex_count as Vertex).filter(|&vertex| !is_ordered[vertex as usize]));
        if components.len() <= 1 {
            return Ok(graph.evaluate_order(order));
        }
        let nested = graph.evaluate_order(nest_subtrees(&graph.neighbours, &order, &widths));
        self.improve_candidates(graph, vec![nested], 0.0)
    }

    fn order_subgraph(&mut self, graph: &Subgraph) -> Result<ScoredOrder> {
        let mut candidates = Vec::new();
        let mut spent_work = 0.0;
        for (index, order) in generate_initial_orders(&graph.neighbours).enumerate() {
            self.search.settings.check_cancelled()?;
            candidates.push(graph.evaluate_order(order));
            self.retain_best_candidates(&mut candidates);
            spent_work += self.search.parameters.initial_order_passes * graph.size();
            let may_stop = index > 0 || graph.vertex_count() < MIN_VERTICES_FOR_SECOND_ORDER;
            if may_stop && spent_work > self.work_budget(&candidates[0]) {
                break;
            }
        }
        self.improve_candidates(graph, candidates, spent_work)
    }

    /// Runs rounds of doubling length while the budget allows. Each adds the result of a beam search to
    /// `candidates`, and anneals them all. `candidates` must be sorted by cost.
    fn improve_candidates(
        &mut self,
        graph: &Subgraph,
        mut candidates: Vec<ScoredOrder>,
        mut spent_work: f64,
    ) -> Result<ScoredOrder> {
        let OrderSearch { parameters, max_work, settings, .. } = self.search;
        let initial = candidates[0].clone();
        let mut pass_count = parameters.first_round_passes;
        loop {
            let candidate_work = pass_count as f64 * estimate_pass_work(graph, &candidates[0]);
            // The beam search and the annealing of its result each cost as much as one candidate.
            let round_work = candidate_work * (candidates.len() + 2) as f64;
            if spent_work + round_work > self.work_budget(&candidates[0])
                || candidates[0].frontier_width > parameters.max_search_width
            {
                break;
            }
            let beam_width = (candidate_work / (graph.size() * graph.vertex_count() as f64)) as usize;
            if beam_width > 0 && graph.vertex_count() <= parameters.max_beam_vertices {
                let order =
                    run_beam_search(graph, beam_width, parameters.beam_lookahead_steps, &mut self.rng);
                candidates.push(graph.evaluate_order(order));
            }
            for candidate in &mut candidates {
                *candidate = anneal_order(graph, candidate, pass_count, parameters, &mut self.rng, settings)?;
            }
            self.retain_best_candidates(&mut candidates);
            spent_work += round_work;
            pass_count *= 2;
        }
        // Every later component keeps at least 1% of the limit.
        self.remaining_work = (self.remaining_work - spent_work).max(max_work / 100.0);
        let best = candidates.swap_remove(0);
        let is_improved = !self.is_planar || best.cost * parameters.annealed_order_penalty < initial.cost;
        Ok(if is_improved { best } else { initial })
    }

    fn retain_best_candidates(&self, candidates: &mut Vec<ScoredOrder>) {
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        candidates.dedup_by_key(|candidate| candidate.cost);
        candidates.truncate(self.search.parameters.candidate_count);
    }
}
