//! Selects the cheapest of several orders, and builds its plan.

use super::cost::{CostEstimator, Crossings, OrderCost, find_max_cost};
use super::cost_model::CostModel;
use super::order::Order;
use super::slots::SlotAllocator;
use super::step_sequence::Plan;
use super::step_splitting::{MAX_SUBSET_EDGES, split_high_degree_steps};
use crate::graph::Hypergraph;

/// An order with its estimated cost.
pub struct CostedOrder {
    pub order: Order,
    cost: OrderCost,
    model: CostModel,
}

impl Plan {
    /// The cheapest of `orders` under `model`, or `None` if each exceeds `max_live_vertices` at some step.
    pub fn select_order(
        graph: &Hypergraph,
        orders: impl Iterator<Item = Order>,
        max_live_vertices: usize,
        model: CostModel,
    ) -> Option<CostedOrder> {
        let estimator = CostEstimator { graph, model: &model, max_live_vertices };
        let (order, cost) =
            estimator.select_cheapest_order(orders.map(|order| order.postpone_stops(graph)))?;
        Some(CostedOrder { order, cost, model })
    }
}

impl CostedOrder {
    /// The sum of the estimated state counts of all steps, before [`CostModel::exponent`] is applied.
    pub fn cost(&self) -> f64 {
        self.cost.total
    }

    /// The estimated state count after each step, before [`CostModel::exponent`] is applied.
    pub fn step_costs(&self) -> &[f64] {
        &self.cost.step_costs
    }

    pub fn find_max_step_cost(&self) -> f64 {
        find_max_cost(&self.cost.step_costs)
    }

    pub fn frontier_width(&self) -> usize {
        self.cost.frontier_width
    }

    pub fn is_planar(&self) -> bool {
        self.cost.crossings == Crossings::None
    }

    pub fn cost_model(&self) -> CostModel {
        self.model
    }

    /// Builds the plan. With `splits_steps`, every step has few enough edges to enumerate their subsets.
    /// Returns `None` if a step is too large, or if splitting exceeds `max_live_vertices`.
    pub fn into_plan(self, graph: &Hypergraph, splits_steps: bool, max_live_vertices: usize) -> Option<Plan> {
        let mut plan = if splits_steps
            && let Some((graph, order)) = split_high_degree_steps(graph, &self.order, MAX_SUBSET_EDGES)
        {
            let estimator = CostEstimator { graph: &graph, model: &self.model, max_live_vertices };
            let mut cost = estimator.estimate_order_cost(&order, f64::INFINITY)?;
            cost.crossings = self.cost.crossings;
            Plan::from_order(&graph, &order, cost, SlotAllocator::new(graph.roles.len()))?
        } else {
            Plan::from_order(graph, &self.order, self.cost, SlotAllocator::new(graph.roles.len()))?
        };
        plan.order = self.order;
        plan.cost_model = self.model;
        Some(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Role, Vertex};

    fn build_graph(vertex_count: usize, edges: impl IntoIterator<Item = [Vertex; 2]>) -> Hypergraph {
        let mut graph = Hypergraph::new(vec![Role::Optional; vertex_count]);
        for edge in edges {
            graph.add_item(&edge);
        }
        graph
    }

    fn build_order(vertices: impl Iterator<Item = Vertex>) -> Order {
        let vertices = Vec::from_iter(vertices);
        Order { frontier_sort_keys: (0..vertices.len() as i64).collect(), vertices, line_starts: vec![0] }
    }

    #[test]
    fn select_order_follows_the_cost_model() {
        let mut path = build_graph(6, (0..5).map(|vertex| [vertex, vertex + 1]));
        path.roles[0] = Role::Terminal(0);
        let select_first_vertex = |terminal_growth| {
            let model = CostModel { terminal_growth, early_exit_cost: 0.0, ..CostModel::default() };
            let orders = [build_order(0..6), build_order((0..6).rev())];
            Plan::select_order(&path, orders.into_iter(), 64, model).unwrap().order.vertices[0]
        };
        assert_eq!(select_first_vertex(2.5), 5);
        assert_eq!(select_first_vertex(0.5), 0);
    }

    #[test]
    fn high_degree_steps_are_split_only_on_request() {
        let star = build_graph(6, (1..6).map(|leaf| [0, leaf]));
        let select = |max_live_vertices| {
            Plan::select_order(
                &star,
                [build_order(0..6)].into_iter(),
                max_live_vertices,
                CostModel::default(),
            )
        };
        assert!(select(5).is_none());
        assert_eq!(select(6).unwrap().into_plan(&star, false, 64).unwrap().items(0), [0, 1, 2, 3, 4]);
        let split = select(6).unwrap().into_plan(&star, true, 64).unwrap();
        assert_eq!(split.sequence.len(), 11);
        assert!((0..5).all(|position| split.items(position) == [position as u32]));
    }
}
