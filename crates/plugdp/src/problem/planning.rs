//! Plans the sweep of a model: presolves its graph, and selects a vertex order.

use std::sync::Arc;

use plugdp_core::constraint::{Constraint, Variable};
use plugdp_core::error::{Error, Result};
use plugdp_core::graph::{Hypergraph, Vertex};
use plugdp_core::order::OrderSearch;
use plugdp_core::plan::{CostedOrder, Order, Plan, Step, has_many_pairs};
use plugdp_core::rule::Rule;
use plugdp_core::runtime::cache::RuleCache;
use plugdp_core::{message, order, sweep};

use super::diagonals::{DiagonalParameters, DiagonalSelector};
use super::model::Model;
use crate::board::Wrap;
use crate::family::descriptor::SolutionKind;

/// If the best lattice order of a board costs less, the sweep is faster than a search for a better order.
const MIN_COST_FOR_ORDER_SEARCH: f64 = 2e9;

/// A constraint with more variables than this spans much of the board in any order.
const MAX_LINKED_VARIABLES: usize = 32;

/// Cells this close together are soon both swept, by rows or by columns.
const MAX_LOCAL_DISTANCE: usize = 8;

struct OrderSelection {
    /// `None` if every candidate is too wide.
    order: Option<CostedOrder>,
    /// The minimum frontier width that an order search found, if one ran.
    min_searched_width: Option<usize>,
}

impl Model<'_> {
    /// The plan for `rule`. Boards that differ only in their weights share one plan through `cache`.
    pub fn plan(&self, rule: &dyn Rule, cache: Option<&RuleCache>) -> Result<Arc<Plan>> {
        let build_plan = || self.plan_with_budget(rule, OrderSearch::DEFAULT_MAX_WORK).map(Arc::new);
        let Some(cache) = cache else { return build_plan() };
        let geometry =
            (self.board.sides(), self.board.wrap_mode(), Vec::from_iter(self.vertex_index.cells()));
        cache.get_or_insert_with(
            (self.graph.clone(), geometry, self.options.max_size, self.get_light_edges().cloned()),
            self.bytes,
            build_plan,
        )
    }

    /// A plan without joins, whose order search does at most `max_work` units of work.
    pub fn plan_linear_sweep(&self, rule: &dyn Rule, max_work: f64) -> Result<Plan> {
        if let Some(Ok(plan)) = self.preferred_order.clone().map(|order| self.plan_from_order(rule, order)) {
            return Ok(plan);
        }
        self.build_plan(rule, |graph, max_span| self.select_order(graph, max_span, rule, max_work))
    }

    /// The plan for an `order` from a checkpoint or from another process.
    pub fn plan_from_order(&self, rule: &dyn Rule, order: Order) -> Result<Plan> {
        self.build_plan(rule, |graph, max_span| {
            // The costs of a diagonal order are measured, and are not stored with it.
            let lattice_order = self.select_lattice_order(graph, max_span, rule);
            let cost_model = lattice_order.map_or(rule.shape().cost_model(), |order| order.cost_model());
            Ok(OrderSelection {
                order: Plan::select_order(graph, [order].into_iter(), max_span, cost_model),
                min_searched_width: None,
            })
        })
    }

    /// The edges that a solution may use, or `None` if presolving removes none.
    pub fn find_usable_edges(&self) -> Option<Vec<u32>> {
        let presolve = self.family.descriptor().presolve?;
        // A full lattice with no size limit rarely has an edge to remove.
        if self.board.graph().is_none()
            && !self.board.has_blocked_cells()
            && self.options.max_size.is_none()
            && self.get_light_edges().is_none()
        {
            return None;
        }
        let edge_count = self.graph.items().len();
        let mut edges =
            self.get_light_edges().cloned().unwrap_or_else(|| Vec::from_iter(0..edge_count as u32));
        presolve(&self.as_view(), &mut edges);
        (edges.len() < edge_count).then_some(edges)
    }

    /// The `edge_subset`, or else the edges within the maximum weight, if that excludes any.
    fn get_light_edges(&self) -> Option<&Vec<u32>> {
        self.edge_subset.as_ref().or_else(|| self.weight_scale.as_ref()?.usable_edges.as_ref())
    }

    /// The graph to sweep and the original index of each of its items, unless that is the model's graph.
    pub(super) fn presolve(&self) -> Option<(Hypergraph, Vec<u32>)> {
        let usable_edges = self.find_usable_edges();
        let Some((graph, mut items)) = self.simplify_graph() else {
            let edges = self.add_potential_chords(usable_edges?);
            return Some((self.graph.select_items(&edges), edges));
        };
        items.retain(|item| usable_edges.as_ref().is_none_or(|edges| edges.binary_search(item).is_ok()));
        let items = self.add_potential_chords(items);
        let mut graph = graph.select_items(&items);
        graph.constraints.retain(|constraint| !constraint.is_trivial());
        Some((graph, items))
    }

    /// `select_order` receives the presolved graph and the maximum number of vertices in a step's state.
    fn build_plan(
        &self,
        rule: &dyn Rule,
        select_order: impl FnOnce(&Hypergraph, usize) -> Result<OrderSelection>,
    ) -> Result<Plan> {
        let presolved = self.presolve();
        let graph = presolved.as_ref().map_or(&self.graph, |(graph, _)| graph);
        let max_span = sweep::max_live_vertices(rule);
        let selection = select_order(graph, max_span)?;
        let selected_width = selection.order.as_ref().map(CostedOrder::frontier_width);
        let plan = selection
            .order
            .and_then(|order| order.into_plan(graph, rule.shape().enumerates_edge_subsets, max_span));
        if plan.is_none() && selected_width.is_some() && self.solution_kind() == SolutionKind::Tiles {
            return Err(Error::too_large(format!(
                "too large: the placements that start at one cell cover more than {} other cells, or number more than \
                 {}; use fewer or smaller tiles",
                Step::MAX_SITES - 1,
                u16::MAX
            )));
        }
        if let Some(plan) = plan.as_ref().filter(|plan| !sweep::fits_auxiliary_bits(rule, plan)) {
            if let Some(cause) = self.describe_component_data().filter(|_| plan.auxiliary_bits.count == 0) {
                let width = plan.frontier_width;
                return Err(Error::too_large(message![
                    format!("too large: a frontier of width {width} has no room for the data that "),
                    cause,
                    " stores with each component; reduce the width",
                ]));
            }
            let name = &self.constraint_names[plan.auxiliary_bits.widest_origin as usize];
            return Err(Error::too_large(format!(
                "too large: {name} makes the frontier too wide, since the constraints in progress need at least {} bits \
                 in each state; keep the cells of each constraint close together, or reduce the width",
                plan.auxiliary_bits.count
            )));
        }
        let mut plan = sweep::validate_plan(rule, plan, selection.min_searched_width.or(selected_width))
            .map_err(|error| match self.options.colors {
                Some(_) => error.with_hint("use fewer colors"),
                None => error,
            })?;
        if let Some((_, items)) = &presolved {
            plan.remap_items(items);
        }
        Ok(plan)
    }

    /// Compares the lattice's orders, and searches for more on a graph or an expensive irregular board.
    fn select_order(
        &self,
        graph: &Hypergraph,
        max_span: usize,
        rule: &dyn Rule,
        max_work: f64,
    ) -> Result<OrderSelection> {
        let lattice_order = self.select_lattice_order(graph, max_span, rule);
        let cost_model = lattice_order.as_ref().map_or(rule.shape().cost_model(), CostedOrder::cost_model);
        if self.board.graph().is_none() {
            // The costs ignore how much local constraints prune, so they would justify too long a search.
            let is_irregular = if graph.constraints.is_empty() {
                self.board.has_blocked_cells() || graph.items().len() < self.graph.items().len()
            } else {
                self.board.has_blocked_cells()
                    || self.edge_subset.is_some()
                    || self.has_distant_constraints(graph)
            };
            let cost = lattice_order
                .as_ref()
                .map_or(f64::INFINITY, |order| order.cost().powf(rule.shape().cost_exponent()));
            // The rule detects nesting from the order of the vertices along a row or column.
            if !is_irregular || self.options.no_nesting || cost <= MIN_COST_FOR_ORDER_SEARCH {
                return Ok(OrderSelection { order: lattice_order, min_searched_width: None });
            }
        }
        let adjacency_graph = graph.items().any(|item| item.len() != 2).then(|| self.build_adjacency_graph());
        let search_graph = adjacency_graph.as_ref().unwrap_or(graph);
        let find_orders = |graph| OrderSearch::new(cost_model, max_work, self.settings).find_orders(graph);
        let mut orders = find_orders(search_graph)?;
        let linked_graph = link_constraints(search_graph, graph);
        if let Some(linked_graph) = &linked_graph {
            orders.extend(find_orders(linked_graph)?);
        }
        let neighbours = search_graph.neighbours();
        let min_searched_width =
            orders.iter().map(|order| order::measure_frontier_width(&neighbours, &order.vertices)).min();
        let candidates = lattice_order.map(|costed| costed.order).into_iter().chain(orders);
        Ok(OrderSelection {
            order: Plan::select_order(graph, candidates, max_span, cost_model),
            min_searched_width,
        })
    }

    /// Whether `graph` is a whole lattice that is so wide that no order is worth building. The sparsest lattice has a frontier
    /// vertex for every two cells of its shorter side.
    fn is_too_wide_for_any_order(&self, graph: &Hypergraph, max_span: usize) -> bool {
        let [row_count, col_count, _] = self.board.sides();
        row_count.min(col_count) > 4 * max_span
            && !self.board.has_blocked_cells()
            && self.solution_kind() != SolutionKind::Tiles
            && graph.items().len() >= self.graph.items().len().max(graph.roles.len())
    }

    /// The best order along lines or diagonals. A general graph has none.
    fn select_lattice_order(
        &self,
        graph: &Hypergraph,
        max_span: usize,
        rule: &dyn Rule,
    ) -> Option<CostedOrder> {
        if self.board.graph().is_some() || self.is_too_wide_for_any_order(graph, max_span) {
            return None;
        }
        let tail_orders = has_many_pairs(graph).then(|| self.vertex_index.diagonal_tail_orders());
        let orders = self.vertex_index.line_orders().chain(tail_orders.into_iter().flatten());
        let lines = Plan::select_order(graph, orders, max_span, rule.shape().cost_model())?;
        let selector =
            DiagonalSelector { model: self, graph, rule, parameters: DiagonalParameters::default() };
        Some(selector.find_better_order(&lines).unwrap_or(lines))
    }

    /// Whether a constraint of `graph` links cells that are far apart on the board.
    fn has_distant_constraints(&self, graph: &Hypergraph) -> bool {
        let cells = Vec::from_iter(self.vertex_index.cells());
        list_constraint_links(graph).any(|link| {
            let [a, b] = link.map(|vertex| cells[vertex as usize]);
            a.row.abs_diff(b.row) + a.col.abs_diff(b.col) > MAX_LOCAL_DISTANCE
        }) && self.board.wrap_mode() == Wrap::None
    }

    /// The board's edges, which replace the tile placements in an order search.
    fn build_adjacency_graph(&self) -> Hypergraph {
        let mut graph = Hypergraph::new(self.graph.roles.clone());
        for edge in self.vertex_index.edges() {
            graph.add_item(&edge);
        }
        graph
    }
}

/// Pairs of vertices that chain the variables of each small constraint of `graph` together.
fn list_constraint_links(graph: &Hypergraph) -> impl Iterator<Item = [Vertex; 2]> {
    let get_vertex = |&variable: &Variable| match variable {
        Variable::Vertex(vertex) => vertex,
        Variable::Item(item) => graph.item(item)[0],
    };
    let is_small = |constraint: &&Constraint| constraint.variables.len() <= MAX_LINKED_VARIABLES;
    let pairs =
        graph.constraints.iter().filter(is_small).flat_map(|constraint| constraint.variables.array_windows());
    pairs.map(move |pair: &[_; 2]| pair.each_ref().map(get_vertex)).filter(|[a, b]| a != b)
}

/// `search_graph` with an edge for each link of the constraints of `graph`, so that an order search keeps them short.
fn link_constraints(search_graph: &Hypergraph, graph: &Hypergraph) -> Option<Hypergraph> {
    let mut links = list_constraint_links(graph).peekable();
    links.peek()?;
    let mut linked_graph = search_graph.clone();
    links.for_each(|link| linked_graph.add_item(&link));
    Some(linked_graph)
}
