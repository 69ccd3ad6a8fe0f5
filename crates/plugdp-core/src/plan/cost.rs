//! Estimates the cost of sweeping in a given order.

use std::ops::ControlFlow;

use super::checks::find_lifetime;
use super::cost_model::{CostModel, has_many_pairs};
use super::frontier::for_each_step;
use super::order::Order;
use crate::graph::{Hypergraph, Role};

/// A later order must cost less than this fraction of the best so far, so that rounding never breaks a tie.
const MAX_COST_RATIO: f64 = 0.999;

/// Keeps sums and powers of step costs finite.
const MAX_STEP_COST: f64 = 1e100;

/// The most frontier vertices that an edge of a king's board passes.
const MAX_LOCAL_CROSSINGS: usize = 2;

const MAX_LOG_CONSTRAINT_FACTOR: f64 = 300.0;

/// How far along the frontier a link can pass other links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crossings {
    /// Links stay nested.
    None,
    /// Each step passes only adjacent vertices, as on a king's board.
    Local,
    #[default]
    Distant,
}

/// The estimated cost of one order.
#[derive(Clone, Debug)]
pub struct OrderCost {
    /// The estimated state count after each step.
    pub step_costs: Vec<f64>,
    /// Crossings in the last `frontier_width` steps cannot compound, and are ignored.
    pub crossings: Crossings,
    /// The maximum number of frontier vertices.
    pub frontier_width: usize,
    /// The sum of `step_costs`, times the crossing penalty if links cross.
    pub total: f64,
}

/// Estimates orders of one graph.
#[derive(Clone, Copy)]
pub struct CostEstimator<'a> {
    pub graph: &'a Hypergraph,
    pub model: &'a CostModel,
    /// An order with more live vertices at any step is rejected.
    pub max_live_vertices: usize,
}

impl CostEstimator<'_> {
    /// Returns `None` if each of `orders` exceeds `max_live_vertices`.
    pub fn select_cheapest_order(self, orders: impl Iterator<Item = Order>) -> Option<(Order, OrderCost)> {
        let mut best = None;
        let mut cost_limit = f64::INFINITY;
        for order in orders {
            let Some(cost) = self.estimate_order_cost(&order, cost_limit) else { continue };
            if cost.total < self.model.early_exit_cost {
                return Some((order, cost));
            }
            cost_limit = cost.total * MAX_COST_RATIO;
            best = Some((order, cost));
        }
        best
    }

    /// Returns `None` as soon as `order` exceeds `max_live_vertices` or its cost reaches `cost_limit`.
    pub fn estimate_order_cost(self, order: &Order, cost_limit: f64) -> Option<OrderCost> {
        let Self { graph, model, max_live_vertices } = self;
        let step_count = order.vertices.len();
        let step_costs = Vec::with_capacity(step_count);
        let mut cost = OrderCost { step_costs, crossings: Crossings::None, frontier_width: 0, total: 0.0 };
        let mut terminals = EliminatedTerminals::default();
        let has_many_pairs = has_many_pairs(graph);
        let constraint_factors = self.list_constraint_factors(order);
        let mut state_count = 1.0;
        let outcome = for_each_step(graph, order, |snapshot| {
            state_count /= model.vertex_factor(snapshot.touches[snapshot.eliminated as usize].into());
            for &vertex in snapshot.later_neighbours {
                let touches = usize::from(snapshot.touches[vertex as usize]);
                state_count *= model.vertex_factor(touches + 1) / model.vertex_factor(touches);
            }
            state_count *= constraint_factors.get(cost.step_costs.len()).map_or(1.0, |factor| *factor);
            let role = graph.roles[snapshot.eliminated as usize];
            state_count *= if has_many_pairs {
                terminals.apply_step(role, snapshot.frontier.len(), model)
            } else {
                model.terminal_factor(matches!(role, Role::Terminal(_)))
            };
            cost.frontier_width = cost.frontier_width.max(snapshot.frontier.len());
            if cost.crossings != Crossings::Distant
                && step_count - cost.step_costs.len() > cost.frontier_width
            {
                cost.crossings =
                    cost.crossings.max(match snapshot.count_crossed(&order.frontier_sort_keys) {
                        0 => Crossings::None,
                        1..=MAX_LOCAL_CROSSINGS => Crossings::Local,
                        _ => Crossings::Distant,
                    });
            }
            cost.total += state_count;
            cost.step_costs.push(state_count.min(MAX_STEP_COST));
            if snapshot.live_vertex_count() <= max_live_vertices && cost.total < cost_limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        if cost.crossings != Crossings::None {
            cost.total *= model.crossing_penalty;
        }
        (outcome.is_continue() && cost.total < cost_limit).then_some(cost)
    }

    /// For each step, the factor by which the constraints that start or end at it change the state count. It is empty if
    /// there is no constraint.
    fn list_constraint_factors(self, order: &Order) -> Vec<f64> {
        if self.graph.constraints.is_empty() {
            return Vec::new();
        }
        let positions = order.positions();
        let exponent = self.model.constraint_exponent / self.model.exponent;
        let mut log_changes = vec![0.0; positions.len().max(1)];
        for constraint in &self.graph.constraints {
            let [first, last] = find_lifetime(self.graph, constraint, &positions);
            let log_factor = (constraint.estimate_state_count() as f64).ln() * exponent;
            log_changes[first] += log_factor;
            log_changes[last] -= log_factor;
        }
        // The total is capped, so that an order with very many constraints in progress still has a finite cost.
        let mut log_total = 0.0_f64;
        let to_factor = |log_change: f64| {
            let previous = log_total.min(MAX_LOG_CONSTRAINT_FACTOR);
            log_total += log_change;
            (log_total.min(MAX_LOG_CONSTRAINT_FACTOR) - previous).exp()
        };
        log_changes.into_iter().map(to_factor).collect()
    }
}

/// The effect of the eliminated terminals on the state count, in a graph with many pairs.
#[derive(Default)]
struct EliminatedTerminals {
    /// One bit for each pair that has an eliminated terminal.
    started_pairs: u128,
    log_discount: f64,
}

impl EliminatedTerminals {
    /// Returns the factor by which eliminating a vertex with `role` changes the state count.
    fn apply_step(&mut self, role: Role, frontier_width: usize, model: &CostModel) -> f64 {
        let previous_log_discount = self.log_discount;
        let mut log_growth = 0.0;
        self.log_discount *= (-1.0 / (model.discount_decay_lines * frontier_width.max(1) as f64)).exp();
        if let Role::Terminal(pair) = role {
            if self.started_pairs >> pair & 1 == 1 {
                self.log_discount += model.second_terminal_log_discount;
            } else {
                self.log_discount += model.first_terminal_log_discount;
                log_growth = model.pair_log_growth;
            }
            self.started_pairs |= 1 << pair;
        }
        (log_growth + previous_log_discount - self.log_discount).exp()
    }
}

/// The largest of `costs`, and at least 1.
pub fn find_max_cost(costs: &[f64]) -> f64 {
    costs.iter().copied().fold(1.0, f64::max)
}
