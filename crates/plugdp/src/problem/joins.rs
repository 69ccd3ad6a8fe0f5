//! Decides between one linear sweep and a tree of sweeps with joins.

use plugdp_core::error::{Cause, Error, ErrorKind, Parameter, Result};
use plugdp_core::graph::Hypergraph;
use plugdp_core::order::{StateModel, TreeSearch, list_breadth_first_widths};
use plugdp_core::plan::{MAX_SUBSET_EDGES, Plan};
use plugdp_core::rule::{Join, Rule};
use plugdp_core::runtime::settings::Sweep;
use plugdp_core::{message, sweep};

use super::model::Model;
use crate::board::Lattice;
use crate::statistic::layout::DegreeLayout;

/// The most edges of a step whose pairs a rule enumerates.
const MAX_PAIRED_EDGES: usize = 16;

/// A step with more edges has parallel ones. A tree takes them one at a time.
const MAX_UNSPLIT_EDGES: usize = 128;

/// Costs are in transitions of the hashed sweep, as a [`StateModel`] estimates them. None changes an answer.
struct JoinParameters {
    /// A linear sweep is faster than the search for a tree if it costs at most this for each vertex.
    negligible_vertex_cost: f64,
    /// The same for a tree, and the search for a linear order.
    negligible_tree_vertex_cost: f64,
    /// A board with holes seldom branches, so a tree is tried only if its linear sweep costs more.
    min_board_cost: f64,
    /// The work of the search for a linear order, and for a better tree, for each unit of the tree's cost.
    order_search_rate: f64,
    tree_search_rate: f64,
    /// The work of the search for a better tree while the linear sweep is cheaper, for each unit of the cost of that.
    trailing_search_rate: f64,
    /// The factor by which the search may lower the cost of its first tree.
    max_tree_improvement: f64,
    /// The speed of a linear sweep, which may use blocks, relative to a tree.
    planar_speedup: f64,
    nonplanar_speedup: f64,
    /// The further factor by which a costly tree must win, if the linear sweep can prune by a bound, save a checkpoint,
    /// or use a cluster or a device.
    linear_feature_margin: f64,
    /// A tree up to this cost takes about a second.
    cheap_cost: f64,
    /// The same under a bound, where the values are polynomials and the linear sweep may be far faster.
    cheap_bounded_cost: f64,
    /// With more states in a layer, no tree fits the memory.
    max_states: f64,
}

const PARAMETERS: JoinParameters = JoinParameters {
    negligible_vertex_cost: 300.0,
    negligible_tree_vertex_cost: 50.0,
    min_board_cost: 2e6,
    order_search_rate: 10.0,
    tree_search_rate: 0.7,
    trailing_search_rate: 0.1,
    max_tree_improvement: 10.0,
    planar_speedup: 50.0,
    nonplanar_speedup: 5.0,
    linear_feature_margin: 1000.0,
    cheap_cost: 3e7,
    cheap_bounded_cost: 1e6,
    max_states: 1e10,
};

impl Model<'_> {
    /// The cheaper kind of plan. Each search for one does at most `max_work` units of work.
    pub fn plan_with_budget(&self, rule: &dyn Rule, max_work: f64) -> Result<Plan> {
        let join = match (self.settings.sweep, self.find_join(rule)) {
            (Some(Sweep::Joined), join) => return self.force_tree(rule, join, max_work),
            (None, Some(join)) if self.may_branch() => join,
            _ => return self.plan_linear_sweep(rule, max_work),
        };
        let model = self.build_state_model(rule);
        let negligible_cost = PARAMETERS.negligible_vertex_cost * self.graph.roles.len() as f64;
        let is_board = self.board.graph().is_none();
        if is_board {
            let plan = self.plan_linear_sweep(rule, 0.0);
            if self.estimate_linear_cost(&plan, model)? <= negligible_cost.max(PARAMETERS.min_board_cost) {
                return plan;
            }
        }

        let presolved = self.presolve();
        let graph = presolved.as_ref().map_or(&self.graph, |(graph, _)| graph);
        let has_parallel_edges = join.enumerates_edge_pairs() && has_many_parallel_edges(graph);
        let is_narrow = !is_board
            && model.estimate_linear_cost(list_breadth_first_widths(graph).into_iter()) <= negligible_cost;
        let search = if is_narrow && !has_parallel_edges { None } else { TreeSearch::new(graph, model) };
        let Some(mut search) = search else {
            return self.plan_linear_sweep(rule, max_work);
        };
        if search.best.cost() <= PARAMETERS.negligible_tree_vertex_cost * graph.roles.len() as f64
            && let Some(plan) = self.build_tree_plan(rule, join, presolved.as_ref(), &search)
        {
            return Ok(plan);
        }
        let order_work = max_work.min(PARAMETERS.order_search_rate * search.best.cost());
        let linear = self.plan_linear_sweep(rule, order_work);
        let linear_cost =
            if has_parallel_edges { f64::INFINITY } else { self.estimate_linear_cost(&linear, model)? };
        if self.adjust_tree_cost(search.best.cost() / PARAMETERS.max_tree_improvement) < linear_cost {
            let get_budget = |cost: f64| {
                let is_cheaper = self.adjust_tree_cost(cost) < linear_cost;
                max_work.min(if is_cheaper {
                    PARAMETERS.tree_search_rate * cost
                } else {
                    PARAMETERS.trailing_search_rate * linear_cost
                })
            };
            search.improve(get_budget, self.settings)?;
        }
        if self.adjust_tree_cost(search.best.cost()) >= linear_cost
            || search.best.max_states > PARAMETERS.max_states
        {
            return linear;
        }
        self.build_tree_plan(rule, join, presolved.as_ref(), &search).map_or(linear, Ok)
    }

    /// No tree beats the lines of a full lattice, except the knight's, whose cells near the border have few edges.
    fn may_branch(&self) -> bool {
        self.board.graph().is_some()
            || self.board.has_blocked_cells()
            || self.board.lattice_kind() == Lattice::Knight
    }

    fn build_state_model(&self, rule: &dyn Rule) -> StateModel {
        let axes = self.list_axes();
        let is_feasible = axes.iter().all(|axis| !axis.allowed.is_empty());
        let coefficient_count =
            if is_feasible { DegreeLayout::select_smallest(&axes).coefficient_count() } else { 1 };
        StateModel::new(rule.shape(), coefficient_count)
    }

    /// The join of `rule`, if the problem allows a tree.
    fn find_join<'r>(&self, rule: &'r dyn Rule) -> Option<&'r dyn Join> {
        let has_only_edges = || self.graph.items().all(|item| item.len() == 2);
        rule.as_join().filter(|_| !self.has_component_data() && has_only_edges())
    }

    fn force_tree(&self, rule: &dyn Rule, join: Option<&dyn Join>, max_work: f64) -> Result<Plan> {
        let Some(join) = join else {
            let message = message![
                "the joined sweep cannot combine the branches of this problem; remove ",
                Parameter::Sweep
            ];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Sweep)));
        };
        if self.graph.roles.is_empty() {
            return self.plan_linear_sweep(rule, max_work);
        }
        let presolved = self.presolve();
        let graph = presolved.as_ref().map_or(&self.graph, |(graph, _)| graph);
        let too_wide_error = || {
            Error::too_large(message![
                "too large: the treewidth of this graph and its constraints is too high for the joined sweep; remove ",
                Parameter::Sweep,
            ])
        };
        let mut search = TreeSearch::new(graph, self.build_state_model(rule)).ok_or_else(too_wide_error)?;
        search.improve(|cost| max_work.min(PARAMETERS.tree_search_rate * cost), self.settings)?;
        self.build_tree_plan(rule, join, presolved.as_ref(), &search).ok_or_else(too_wide_error)
    }

    /// Returns `None` if the states cannot be packed.
    fn build_tree_plan(
        &self,
        rule: &dyn Rule,
        join: &dyn Join,
        presolved: Option<&(Hypergraph, Vec<u32>)>,
        search: &TreeSearch,
    ) -> Option<Plan> {
        let max_step_edges = if rule.shape().enumerates_edge_subsets {
            MAX_SUBSET_EDGES
        } else if join.enumerates_edge_pairs() {
            MAX_PAIRED_EDGES
        } else {
            usize::MAX
        };
        let graph = presolved.map_or(&self.graph, |(graph, _)| graph);
        let plan = Plan::from_tree(graph, &search.best, max_step_edges, sweep::max_live_vertices(rule));
        let mut plan = sweep::validate_plan(rule, plan, None).ok()?;
        if let Some((_, items)) = presolved {
            plan.remap_items(items);
        }
        Some(plan)
    }

    /// The cost of `plan` on the scale of a tree's. It is infinite if the plan is too wide.
    fn estimate_linear_cost(&self, plan: &Result<Plan>, model: StateModel) -> Result<f64> {
        match plan {
            Ok(plan) if plan.is_planar() => {
                Ok(model.to_planar().estimate_linear_cost(plan.list_frontier_widths())
                    / PARAMETERS.planar_speedup)
            }
            Ok(plan) => {
                Ok(model.estimate_linear_cost(plan.list_frontier_widths()) / PARAMETERS.nonplanar_speedup)
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(f64::INFINITY),
            Err(error) => Err(error.clone()),
        }
    }

    fn adjust_tree_cost(&self, cost: f64) -> f64 {
        let settings = self.settings;
        let has_linear_feature = self.is_bounded()
            || settings.checkpoint.is_some()
            || settings.cluster.is_some()
            || settings.device.is_some();
        let cheap_cost =
            if self.is_bounded() { PARAMETERS.cheap_bounded_cost } else { PARAMETERS.cheap_cost };
        if has_linear_feature && cost > cheap_cost { cost * PARAMETERS.linear_feature_margin } else { cost }
    }
}

/// Whether some vertex has too many edges for a step, although it has few neighbours.
fn has_many_parallel_edges(graph: &Hypergraph) -> bool {
    if graph.degrees().iter().all(|&degree| degree as usize <= MAX_UNSPLIT_EDGES) {
        return false;
    }
    let neighbours = graph.neighbours();
    let distinct_neighbours = neighbours.to_deduplicated();
    neighbours
        .iter()
        .zip(distinct_neighbours.iter())
        .any(|(all, distinct)| all.len() - distinct.len() > MAX_UNSPLIT_EDGES)
}
